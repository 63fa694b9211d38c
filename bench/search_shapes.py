"""Tunes eight weighted shapes of sgemm live: in one run, and in separate cold runs.

    python3 bench/search_shapes.py build/release [--seed N]    about a minute, on a quiet machine

It counts the trials until the weighted total is within 5% of the best known. Each configuration
that ever led is timed again, and judged by that time, so that a lucky measurement wins nothing.
"""

import argparse
import contextlib
import json
import sqlite3
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import replays

WEIGHTS: dict[tuple[int, ...], int] = {
    (256, 256, 256): 3,
    (384, 384, 384): 1,
    (128, 512, 256): 2,
    (512, 128, 256): 2,
    (200, 300, 400): 1,
    (64, 768, 384): 4,
    (480, 96, 512): 1,
    (320, 320, 128): 2,
}
KNOBS = ["VEC", "MR", "NV", "KC", "NC", "UNROLL"]
COLD_TRIALS = 30
JOINT_TRIALS = 120

# A final renews a trial's date, so only the store has the order of arrival across tasks.
IN_ORDER = """SELECT shape, config, status, time_ns FROM trial JOIN task ON task.id = trial.task
              ORDER BY trial.id"""

Shape = tuple[int, ...]
Config = tuple[int, ...]


class Trial(NamedTuple):
    shape: Shape
    config: Config
    time_ns: float


def run(tune: Path, shapes: list[Shape], options: str, **changes: object) -> list[Trial]:
    """One run on an empty store. Its trials, in the order that they were measured."""
    listed = [{**dict(zip("MNK", s, strict=True)), "weight": WEIGHTS[s]} for s in shapes]
    with tempfile.TemporaryDirectory() as folder:
        spec = replays.vary_example("sgemm", Path(folder), {"shapes": listed, **changes})
        store = f"--db={folder}/tune.db"
        subprocess.run(
            [tune, "run", spec, store, *options.split()], capture_output=True, check=True
        )
        with contextlib.closing(sqlite3.connect(f"{folder}/tune.db")) as database:
            rows = database.execute(IN_ORDER).fetchall()
    return [
        Trial(
            tuple(json.loads(shape)[name] for name in "MNK"),
            tuple(json.loads(config)[name] for name in KNOBS),
            time_ns if status == "ok" else float("inf"),
        )
        for shape, config, status, time_ns in rows
    ]


def leaders(trials: list[Trial]) -> list[dict[Shape, Config]]:
    """Each shape's best configuration, after each trial."""
    best: dict[Shape, Trial] = {}
    steps = []
    for trial in trials:
        if trial.shape not in best or trial.time_ns < best[trial.shape].time_ns:
            best[trial.shape] = trial
        steps.append({shape: leader.config for shape, leader in best.items()})
    return steps


def time_again(tune: Path, shape: Shape, configs: set[Config]) -> dict[Config, float]:
    only = f"[{', '.join(KNOBS)}] in {[list(config) for config in configs]}"
    trials = run(tune, [shape], "--strategy exhaustive --no-cutoff", constraints=[only])
    return {trial.config: trial.time_ns for trial in trials}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    tune = args.build / "bin/tune"
    shapes: list[Shape] = list(WEIGHTS)
    cold = [
        run(tune, [shape], f"--trials {COLD_TRIALS} --seed {len(shapes) * args.seed + i}")
        for i, shape in enumerate(shapes)
    ]
    joint = run(tune, shapes, f"--total-trials {JOINT_TRIALS} --seed {args.seed}")
    methods = {
        "separate cold runs, in step": leaders(
            [t for turn in zip(*cold, strict=True) for t in turn]
        ),
        "one run": leaders(joint),
    }
    steps = [step for method in methods.values() for step in method]
    times = {s: time_again(tune, s, {step[s] for step in steps if s in step}) for s in shapes}
    best = sum(WEIGHTS[shape] * min(times[shape].values()) for shape in shapes)
    replays.print_header(["Trials to come within", "20%", "10%", "5%", "excess at the end"])
    for name, method in methods.items():
        totals = [
            sum(WEIGHTS[s] * times[s][step[s]] if s in step else float("inf") for s in shapes)
            / best
            for step in method
        ]
        firsts = [
            next((str(i + 1) for i, total in enumerate(totals) if total <= near), f">{len(totals)}")
            for near in (1.2, 1.1, 1.05)
        ]
        print(f"| {name} | {' | '.join(firsts)} | {totals[-1] - 1:.1%} |")


if __name__ == "__main__":
    main()
