"""What the search benchmarks share: recordings, runs of `tune replay`, and ERT.

ERT is the expected number of measurements to come within 5% of the optimum: the measurements that
all runs spent, up to their first such trial or to 400, over the number of runs that had one.
"""

import json
import shutil
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
BUDGET = 400
NEAR = 1.05

Config = dict[str, Any]
Row = tuple[Config, float]  # A failure's time is infinite.


def vary_example(name: str, folder: Path, changes: dict[str, Any], stem: str = "") -> Path:
    """Copies an example into `folder`, with some of its spec's keys replaced."""
    shutil.copytree(EXAMPLES / name, folder / name, dirs_exist_ok=True)
    spec = folder / name / f"{stem or name}.json"
    spec.write_text(json.dumps({**json.loads(spec.read_text()), **changes}))
    return spec


def replay(tune: Path, recording: Path, *options: object) -> dict[str, Any]:
    command = [str(word) for word in (tune, "replay", recording, "--json", *options)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def rows_of(result: dict[str, Any]) -> list[Row]:
    return [(trial["config"], trial.get("time_ns", float("inf"))) for trial in result["trials"]]


def write_cache(path: Path, rows: list[Row]) -> Path:
    """A Kernel Tuner cache with nothing but the times, which loads quickly."""
    names = list(rows[0][0])
    entries = {}
    for config, time in rows:
        time_ms = time / 1e6 if time < float("inf") else "RuntimeFailedConfig"
        entries[",".join(str(config[name]) for name in names)] = {**config, "time": time_ms}
    cache = {
        "device_name": "recorded",
        "kernel_name": "recorded",
        "problem_size": 1,
        "tune_params_keys": names,
        "tune_params": {name: sorted({config[name] for config, _ in rows}) for name in names},
        "objective": "time",
        "cache": entries,
    }
    path.write_text(json.dumps(cache))
    return path


@dataclass
class Space:
    """A recording's true times. Knobs that never vary are left out."""

    name: str
    kernel: str
    names: list[str]
    rows: list[Row]

    def __post_init__(self) -> None:
        self.times = {self.key(config): time for config, time in self.rows}
        self.optimum = min(self.times.values())

    @staticmethod
    def load(tune: Path, path: Path) -> "Space":
        result = replay(tune, path, "--strategy", "exhaustive")
        rows = rows_of(result)
        first = rows[0][0]
        names = [name for name in first if any(config[name] != first[name] for config, _ in rows)]
        rows = [({name: config[name] for name in names}, time) for config, time in rows]
        return Space(path.name.split(".")[0], f"{result['kernel']} {names}", names, rows)

    def key(self, config: Config) -> str:
        return repr([config[name] for name in self.names])

    def slowdowns(self, configs: Iterable[Config]) -> list[float]:
        """Each configuration's true time, over the optimum."""
        return [self.times[self.key(config)] / self.optimum for config in configs]


def run_until_near(
    tune: Path, space: Space, recording: Path, seed: int, *options: object
) -> list[float]:
    """The slowdowns of one run. A short run is the start of a long one, so it is tried first."""
    for trials in (60, BUDGET):
        result = replay(tune, recording, "--seed", seed, "--trials", trials, *options)
        slowdowns = space.slowdowns(config for config, _ in rows_of(result))
        if min(slowdowns) <= NEAR:
            break
    return slowdowns


def ert(run: Callable[[int], list[float]], seeds: Iterable[int]) -> float:
    spent = successes = 0
    for seed in seeds:
        hits = [i + 1 for i, slowdown in enumerate(run(seed)[:BUDGET]) if slowdown <= NEAR]
        spent += hits[0] if hits else BUDGET
        successes += bool(hits)
    return spent / (successes or 0.5)


def print_row(label: str, figures: list[float], score: float) -> None:
    print(f"| {label} | {' | '.join(f'{x:.0f}' for x in figures)} | {score:.1f} |", flush=True)


def print_header(columns: list[str]) -> None:
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
