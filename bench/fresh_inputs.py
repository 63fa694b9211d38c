"""Is the winner of a data-dependent kernel also the best on inputs that it has never seen?

    python3 bench/fresh_inputs.py build/release [OTHER_BUILD...] [--seeds N]

A referee times every configuration of each kernel in fresh_inputs/, with new inputs for each call.
Each cell has the times of a build's winners, one a seed, over the best configuration's.
"""

import argparse
import array
import itertools
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tune_run import tune

KERNELS = Path(__file__).resolve().parent / "fresh_inputs"
NEAR = 1.05

Times = dict[str, float]  # Nanoseconds, by configuration.


def name_of(config: dict[str, int]) -> str:
    return " ".join(f"{knob}={value}" for knob, value in sorted(config.items()))


def evaluate(expression: str | int, **names: int) -> int:
    return int(eval(str(expression), names))


def table_of(spec: dict[str, Any]) -> bytes:
    """The arg that has a `fill`, if there is one."""
    values = [
        evaluate(arg["fill"], i=i, **spec["shape"])
        for arg in spec["args"]
        if "fill" in arg
        for i in range(evaluate(arg["size"], **spec["shape"]))
    ]
    return array.array("i", values).tobytes()


def compile_config(spec: dict[str, Any], config: dict[str, int], folder: Path) -> Path:
    library = folder / f"{spec['source']} {name_of(config)}.so"
    macros = [f"-D{name}={value}" for name, value in (spec["shape"] | config).items()]
    command = ["gcc", *spec["flags"], *macros, "-fPIC", "-shared", KERNELS / spec["source"]]
    subprocess.run([*command, "-o", library], check=True)
    return library


def time_all(path: Path, referee: Path) -> Times:
    spec = json.loads(path.read_text())
    knobs, fresh = spec["knobs"], spec["args"][1]
    configs = [dict(zip(knobs, row, strict=True)) for row in itertools.product(*knobs.values())]
    libraries = [compile_config(spec, config, referee.parent) for config in configs]
    numbers = [evaluate(fresh["size"], **spec["shape"]), *fresh["range"]]
    command = [referee, path.stem, *map(str, numbers), *libraries]
    lines = subprocess.check_output(list(map(str, command)), input=table_of(spec)).split()
    return {name_of(config): float(ns) for config, ns in zip(configs, lines, strict=True)}


def winners_over_best(build: Path, path: Path, times: Times, seeds: int) -> list[float]:
    winners = [tune(build, path, f"--seed {seed}")["best"]["config"] for seed in range(seeds)]
    return [times[name_of(winner)] / min(times.values()) for winner in winners]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("builds", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    print(f"| Kernel | Best on fresh inputs | {' | '.join(map(str, options.builds))} |")
    print(f"{'|---' * (len(options.builds) + 2)}|")
    ratios: dict[Path, list[float]] = {build: [] for build in options.builds}
    with tempfile.TemporaryDirectory() as folder:
        referee = Path(folder) / "referee"
        subprocess.run(["gcc", "-O2", KERNELS / "referee.c", "-o", referee, "-ldl"], check=True)
        for path in sorted(KERNELS.glob("*.json")):
            times = time_all(path, referee)
            best = min(times, key=lambda name: times[name])
            cells = [path.stem, f"{times[best] / 1e3:.2f} µs, {best}"]
            for build in options.builds:
                ratios[build] += (own := winners_over_best(build, path, times, options.seeds))
                cells.append(", ".join(f"{ratio:.2f}" for ratio in own))
            print(f"| {' | '.join(cells)} |", flush=True)
    for build, own in ratios.items():
        near = sum(ratio <= NEAR for ratio in own)
        print(f"{build}: {near} of {len(own)} winners are within {NEAR - 1:.0%} of the best")


if __name__ == "__main__":
    main()
