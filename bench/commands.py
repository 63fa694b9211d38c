"""Tunes a command with `tune` and with OpenTuner, on equal budgets, from command to answer.

    python3 bench/commands.py build/release bowl       a printed number, whose least is 0
    python3 bench/commands.py build/release multiply   a C program's wall time, with a build

Needs opentuner. `tune try` measures both tools' winners again.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

BENCH = Path(__file__).resolve().parent


def time_tuner(tune: Path, spec: Path, command: Sequence[str | Path]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        seconds = time.perf_counter() - start
    config = json.loads(done.stdout)["best"]["config"]
    words = [f"{name}={value}" for name, value in config.items()]
    tried = subprocess.run([tune, "try", spec, *words], capture_output=True, check=True, text=True)
    return f"{seconds:5.2f} s  {tried.stdout.splitlines()[-1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("problem", choices=["bowl", "multiply"])
    parser.add_argument("--trials", default="100")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    tune = arguments.build.resolve() / "bin/tune"
    spec = BENCH / f"commands/{arguments.problem}.json"
    for seed in range(arguments.runs):
        options = ["--json", "--trials", arguments.trials, "--seed", str(seed)]
        print("tune     ", time_tuner(tune, spec, [tune, "run", spec, *options]))
        limit = f"--test-limit={arguments.trials}"
        peer = [sys.executable, f"{BENCH}/commands_opentuner.py", str(spec), limit]
        print("OpenTuner", time_tuner(tune, spec, peer), flush=True)


if __name__ == "__main__":
    main()
