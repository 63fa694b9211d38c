"""Scores the search on fully measured spaces, through `tune replay`.

    python3 bench/search.py build/release DATA/spaces/* --peers DATA/peers.csv
    python3 bench/search.py build/release DATA/spaces/* --rows cold history
    python3 bench/search.py build/release DATA/spaces/* --stopping
    python3 bench/search.py build/release DATA/spaces/* --curves curves.png    needs matplotlib

The table gives each space's ERT (see replays.py) and their geometric mean.
"""

import argparse
import csv
import functools
import itertools
import math
import random
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import replays
from replays import Row, Space

HISTORY_TRIALS = 200
HISTORY_SEED = 1_000_000
IDLE_VALUES = [[0, 1], [1, 2, 4, 8], [0, 1, 2], [1, 2, 3, 4, 5, 6]] * 5


class Bench:
    """Each public method is one run under some condition, and gives the trials' true slowdowns."""

    def __init__(self, tune: Path, paths: list[Path], folder: Path) -> None:
        self.tune = tune
        self.folder = folder
        self.spaces = [Space.load(tune, path) for path in paths]
        self.histories: dict[tuple[str, str, int], list[Row]] = {}
        for space in self.spaces:
            replays.write_cache(self.file(space), space.rows)

    def file(self, space: Space) -> Path:
        return self.folder / f"{space.name}.json"

    def trials(self, space: Space, *options: object) -> list[Row]:
        return replays.rows_of(replays.replay(self.tune, self.file(space), *options))

    def plain(self, space: Space, seed: int, options: str = "") -> list[float]:
        return replays.run_until_near(self.tune, space, self.file(space), seed, *options.split())

    def altered(self, space: Space, seed: int, rows: list[Row]) -> list[float]:
        recording = replays.write_cache(self.folder / "altered.json", rows)
        return replays.run_until_near(self.tune, space, recording, seed)

    def noisy(self, space: Space, seed: int) -> list[float]:
        rng = random.Random(seed)
        return self.altered(space, seed, [(c, t * rng.gauss(1, 0.03)) for c, t in space.rows])

    def cluttered(self, space: Space, seed: int) -> list[float]:
        """Every row gets random values for 20 more knobs. search_knobs.c lets them vary freely."""
        rng = random.Random(seed)
        rows = [
            ({**config, **{f"idle{i}": rng.choice(v) for i, v in enumerate(IDLE_VALUES)}}, time)
            for config, time in space.rows
        ]
        return self.altered(space, seed, rows)

    def history(self, source: Space, strategy: str, seed: int) -> list[Row]:
        key = (source.name, strategy, seed)
        if key not in self.histories:
            options = (
                f"--strategy {strategy} --trials {HISTORY_TRIALS} --seed {HISTORY_SEED + seed}"
            )
            self.histories[key] = self.trials(source, *options.split())
        return self.histories[key]

    def warm(self, space: Space, seed: int, strategy: str, reverse: bool = False) -> list[float]:
        options: list[object] = []
        for source in self.spaces:
            if source.kernel == space.kernel and source is not space:
                rows = self.history(source, strategy, seed)
                if reverse:
                    rows = [(c, 1e14 / t if math.isfinite(t) else t) for c, t in rows]
                path = self.folder / f"prior-{source.name}.json"
                options += ["--prior", replays.write_cache(path, rows)]
        return replays.run_until_near(self.tune, space, self.file(space), seed, *options)


ROWS: dict[str, Callable[[Bench, Space, int], list[float]]] = {
    "cold": Bench.plain,
    "8-in-flight": functools.partial(Bench.plain, options="--in-flight 8"),
    "history": functools.partial(Bench.warm, strategy="anneal"),
    "reversed-history": functools.partial(Bench.warm, strategy="anneal", reverse=True),
    "random-history": functools.partial(Bench.warm, strategy="random"),
    "noise": Bench.noisy,
    "idle-knobs": Bench.cluttered,
    "anneal-direct": functools.partial(Bench.plain, options="--strategy anneal-direct"),
    "random": functools.partial(Bench.plain, options="--strategy random"),
}


def print_peers(path: Path, spaces: list[Space]) -> None:
    peers: dict[str, dict[str, float]] = {}
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            peers.setdefault(row["strategy"], {})[row["space"]] = float(row["ert"])
    table = {name: [erts[space.name] for space in spaces] for name, erts in peers.items()}
    for name in sorted(table, key=lambda name: statistics.geometric_mean(table[name])):
        replays.print_row(f"peer: {name}", table[name], statistics.geometric_mean(table[name]))


def print_table(bench: Bench, rows: list[str], seeds: range) -> None:
    replays.print_header(["ERT", *(space.name for space in bench.spaces), "score"])
    for row in rows:
        runs = [functools.partial(ROWS[row], bench, space) for space in bench.spaces]
        erts = [replays.ert(run, seeds) for run in runs]
        replays.print_row(row, erts, statistics.geometric_mean(erts))


def print_stops(name: str, runs: list[list[float]]) -> None:
    lengths = [len(run) for run in runs]
    excess = sorted(100 * (min(run) - 1) for run in runs)
    near = sum(min(run) <= replays.NEAR for run in runs) / len(runs)
    print(
        f"| {name} | {statistics.median(lengths):.0f} | {max(lengths)} | {near:.0%} "
        f"| {statistics.median(excess):.1f}% | {statistics.mean(excess):.1f}% | {excess[-1]:.1f}% |"
    )


def print_stopping(bench: Bench, seeds: range) -> None:
    replays.print_header(
        ["No budget", "median trials", "most", "within 5%", "median excess", "mean", "worst"]
    )
    everything = []
    for space in bench.spaces:
        runs = [space.slowdowns(c for c, _ in bench.trials(space, "--seed", s)) for s in seeds]
        print_stops(space.name, runs)
        everything += runs
    print_stops("all", everything)


def draw_curves(bench: Bench, seeds: range, path: Path) -> None:
    from matplotlib import pyplot

    columns = math.ceil(len(bench.spaces) / 2)
    figure, axes = pyplot.subplots(2, columns, figsize=(3.2 * columns, 6), layout="constrained")
    for space, plot in zip(bench.spaces, axes.flat, strict=False):
        for strategy in ("anneal", "anneal-direct", "random"):
            options = ("--strategy", strategy, "--trials", 150, "--seed")
            runs = [space.slowdowns(c for c, _ in bench.trials(space, *options, s)) for s in seeds]
            bests = zip(*(itertools.accumulate(run, min) for run in runs), strict=True)
            curve = [statistics.median(1 / best for best in step) for step in bests]
            plot.plot(range(1, len(curve) + 1), curve, label=strategy)
        plot.set(title=space.name, xlabel="trials", ylim=(0.4, 1.02))
    axes.flat[0].set_ylabel("median best speed, over the optimum")
    axes.flat[0].legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path)
    parser.add_argument("recordings", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--peers", type=Path, help="a CSV file of strategy, space and ert")
    parser.add_argument("--stopping", action="store_true", help="measure the stopping rule")
    parser.add_argument("--curves", type=Path, help="draw convergence curves into this image")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.build / "bin/tune", args.recordings, Path(folder))
        if args.curves:
            draw_curves(bench, range(args.seeds), args.curves)
        elif args.stopping:
            print_stopping(bench, range(args.seeds))
        else:
            print_table(bench, args.rows, range(args.seeds))
            if args.peers:
                print_peers(args.peers, bench.spaces)


if __name__ == "__main__":
    main()
