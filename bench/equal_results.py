"""Gives OpenTuner some seconds, and tune a third of them. A referee measures both winners.

    python3 bench/equal_results.py build/release zstd FILE    the fastest that is as small as -9's
    python3 bench/equal_results.py build/release size FILE.c  gcc's flags, for the smallest code
    python3 bench/equal_results.py build/release time FILE.c  gcc's flags, for the fastest program

Needs opentuner. Both tools run the same commands over the same space. The flags are all those of
`gcc --help=optimizers` that are on or off, and that keep a program's meaning.

The published runs have --seconds 15 on libsqlite3.so, and 18 on results/formats/slice_scan.c and on
commands/multiply.c. The model's settings were chosen on the size of another file. The last runs had
other tolerances for pruning than today's, and six seconds seldom let that finish.
"""

import argparse
import json
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
UNSAFE = re.compile(
    "math|short-|pack-struct|single-precision|cx-|data-races|wrapv|trapv|signed-zeros|exceptions"
    "|rtti|threadsafe|live-patching|var-tracking|opt-info|save-optimization|nothrow|strict-enums"
    "|unwind|finite-loops|branch-probabilities|profile|stack-|harden"
)
Spec = dict[str, Any]


def output(*argv: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(argv, cwd=folder, capture_output=True, check=True, text=True).stdout


def zstd_spec(folder: Path, data: Path) -> Spec:
    shutil.copy(data, folder / "data")
    options = "strat={STRATEGY},wlog={WINDOW},hlog={HASH},clog={CHAIN},slog={SEARCH},mml={MATCH}"
    script = 'echo "size: $(zstd --single-thread "$@" -c ' + f'{folder}/data | wc -c)"'
    (folder / "pack.sh").write_text(script)
    most = output("sh", "pack.sh", "-9", folder=folder).split()[-1]
    knobs = {
        "STRATEGY": range(1, 10),
        "WINDOW": range(12, 25),
        "HASH": range(8, 25),
        "CHAIN": range(8, 25),
        "SEARCH": range(1, 9),
        "MATCH": range(3, 8),
        "TARGET": [0, 4, 8, 16, 32, 64, 128, 256],
    }
    return {
        "knobs": {name: list(values) for name, values in knobs.items()},
        "run": ["sh", "pack.sh", f"--zstd={options},tlen={{TARGET}}"],
        "metrics": ["size"],
        "limits": [f"size <= {most}"],
    }


def flag_knobs(level: str) -> dict[str, list[str]]:
    """Each leaves its flag as the level has it, or turns it the other way."""
    listing = output("gcc", level, "-Q", "--help=optimizers")
    knobs = {}
    for name, state in re.findall(r"-f([a-z0-9-]+)\s+\[(enabled|disabled)\]", listing):
        flag = f"-fno-{name}" if state == "enabled" else f"-f{name}"
        probe = ["gcc", level, flag, "-Werror", "-fsyntax-only", "-xc", "/dev/null"]
        if not UNSAFE.search(name) and subprocess.run(probe, capture_output=True).returncode == 0:
            knobs[name.upper().replace("-", "_")] = ["", flag]
    return knobs


def flags_spec(folder: Path, source: Path, for_size: bool, options: list[str]) -> Spec:
    shutil.copy(source, folder / "program.c")
    level = "-Os" if for_size else "-O2"
    knobs = flag_knobs(level)
    build = ["gcc", level, *options, *(f"{{{name}}}" for name in knobs), "program.c"]
    if not for_size:
        return {"knobs": knobs, "build": [*build, "-o", "program", "-lm"], "run": ["./program"]}
    (folder / "size.sh").write_text("size program.o | awk 'END { print $1 }'")
    run = ["sh", "size.sh"]
    return {"knobs": knobs, "build": [*build, "-c"], "run": run, "objective": "size"}


def tune_with(command: list[str | Path]) -> tuple[float, dict[str, Any] | None]:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds = time.perf_counter() - start
    if not done.stdout:
        sys.exit(done.stderr)
    best = json.loads(done.stdout)["best"]
    return seconds, best and best["config"]


def referee(spec: Spec, folder: Path, configs: list[dict[str, Any]]) -> list[float]:
    """Runs the winners in turns: each one's size, or its quickest time in milliseconds."""

    def step(name: str, config: dict[str, Any], place: Path) -> str:
        return output(*filter(None, (word.format(**config) for word in spec[name])), folder=place)

    places = [folder.parent / f"winner{index}" for index in range(len(configs))]
    for config, place in zip(configs, places, strict=True):
        shutil.copytree(folder, place)
        if "build" in spec:
            step("build", config, place)
    costs = [float("inf")] * len(configs)
    for _ in range(1 if "objective" in spec else 11):
        for index, (config, place) in enumerate(zip(configs, places, strict=True)):
            start = time.perf_counter()
            printed = step("run", config, place)
            cost = float(printed) if "objective" in spec else 1e3 * (time.perf_counter() - start)
            if "limits" not in spec or int(printed.split()[-1]) <= int(spec["limits"][0][7:]):
                costs[index] = min(costs[index], cost)
    return costs


def race(arguments: argparse.Namespace, folder: Path) -> None:
    options = shlex.split(arguments.cflags)
    spec = (
        zstd_spec(folder, arguments.file)
        if arguments.problem == "zstd"
        else flags_spec(folder, arguments.file, arguments.problem == "size", options)
    )
    path = folder / "spec.json"
    path.write_text(json.dumps({"language": "command", **spec}))
    default = {name: values[0] for name, values in spec["knobs"].items()}
    runs = [("default", 0.0, default)]
    for seed in range(arguments.runs):
        ours = [arguments.build.resolve() / "bin/tune", "run", path, "--json", "--seed", str(seed)]
        peer = [sys.executable, BENCH / "commands_opentuner.py", path]
        for name, command in [
            ("tune", [*ours, "--time", str(arguments.seconds / 3)]),
            ("OpenTuner", [*peer, f"--stop-after={arguments.seconds}"]),
        ]:
            seconds, config = tune_with(command)
            runs.append((name, seconds, config or default))
    costs = referee(spec, folder, [config for _, _, config in runs])
    print(f"{len(default)} knobs")
    for (name, seconds, config), cost in zip(runs, costs, strict=True):
        changed = sum(config[knob] != default[knob] for knob in default)
        print(f"{name:10} {seconds:5.1f} s  {cost:9.1f}  {changed} knobs changed")
    for first, name in enumerate(["tune", "OpenTuner"], 1):
        print(f"{name}: a median of {statistics.median(costs[first::2]):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("problem", choices=["zstd", "size", "time"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--cflags", default="", help="what the program needs, such as -I")
    parser.add_argument("--seconds", type=float, default=24)
    parser.add_argument("--runs", type=int, default=3)
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent) / "problem"
        folder.mkdir()
        race(parser.parse_args(), folder)


if __name__ == "__main__":
    main()
