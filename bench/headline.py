"""The time from a command to a good, verified kernel: ours, Kernel Tuner's and Optuna's.

    python bench/headline.py BIN FOLDER [--before BIN] [--seeds N] [--specs FILE...] [--plot FILE]

BIN is the folder that holds `tune`. Every run starts cold, and is kept in FOLDER, so the same
command carries on, as it must after --pause. A run's score is the wall time until its incumbent,
timed again apart from any tuner, is within 5% of the best known. A long run of ours seeds that, and
any tuner may better it. Our runs have no budget, and are timed to their end too.

No setting may be chosen on the kernels in unseen/. The peers are the three that did best on those
in headline/. Needs kernel_tuner, optuna and matplotlib, and an idle machine.
"""

import argparse
import itertools
import math
import random
import statistics
import sys
import time
from pathlib import Path

from headline_runs import LIMIT_S, Comparison
from tune_run import HERE

PEERS = {
    "kernel_tuner:adaptive_tabu_greywolf": "#57606a",
    "kernel_tuner:hybrid_vndx": "#afb8c1",
    "optuna:TPESampler": "#0969da",
}
COLOURS = {"tune": "#1a7f37", **PEERS}

Row = dict[str, float]  # Seconds, by tuner.
Runs = dict[str, list[float]]  # The same, for each seed.


def play(comparisons: list[Comparison], tuners: list[str], seeds: int, pause_s: float) -> None:
    """Tuners take turns, so that a slow spell of the machine falls on all of them."""
    started = time.perf_counter()
    for seed, comparison, tuner in itertools.product(range(seeds), comparisons, tuners):
        if time.perf_counter() - started > pause_s:
            sys.exit(f"Paused at seed {seed}")
        comparison.seconds(tuner, seed)
    for comparison in comparisons:
        comparison.review()


def lead(row: Row) -> float:
    return min(row[peer] for peer in PEERS) / row["tune"]


def mean_row(runs: Runs) -> Row:
    return {tuner: statistics.geometric_mean(runs[tuner]) for tuner in runs}


def overall_lead(kernels: list[Runs]) -> float:
    """Over whichever peer is best on each kernel."""
    return statistics.geometric_mean(lead(mean_row(runs)) for runs in kernels)


def lead_range(kernels: list[Runs]) -> tuple[float, float]:
    """Nine times in ten, other seeds would give an overall lead in this range: a bootstrap."""
    draw = random.Random(0).choices
    leads = [
        overall_lead([{t: draw(runs[t], k=len(runs[t])) for t in runs} for runs in kernels])
        for _ in range(2000)
    ]
    cuts = statistics.quantiles(leads, n=20)
    return cuts[0], cuts[-1]


def print_leads(kernels: dict[str, Runs], tuners: list[str]) -> None:
    print(f"Seconds, and in brackets the runs that had not come near in {LIMIT_S}")
    print(f"| Kernel | {' | '.join(tuners)} | Lead |\n{'|---' * (len(tuners) + 2)}|")
    for label, runs in kernels.items():
        row, misses = mean_row(runs), {t: runs[t].count(LIMIT_S) for t in tuners}
        cells = [f"{row[t]:.2f}" + (f" ({misses[t]})" if misses[t] else "") for t in tuners]
        print(f"| {label} | {' | '.join(cells)} | {lead(row):.1f}x |")
    everything = list(kernels.values())
    print(f"Over whichever peer is best on each, the lead is {overall_lead(everything):.1f}x")
    print("With 90% confidence, it is from {:.1f}x to {:.1f}x".format(*lead_range(everything)))


def print_endings(comparisons: list[Comparison], tuner: str, seeds: int) -> None:
    endings = {c.spec.stem: [c.ending(tuner, seed) for seed in range(seeds)] for c in comparisons}
    endings["all"] = [ending for each in endings.values() for ending in each]
    for kernel, each in endings.items():
        seconds, near = zip(*each, strict=True)
        print(
            f"{tuner}, {kernel}: ends after {statistics.geometric_mean(seconds):.2f} s, "
            f"with a winner within 5% in {sum(near)} of {len(near)}"
        )


def label_of(comparison: Comparison) -> str:
    ms = comparison.referee.best_ms()
    return f"{comparison.spec.stem}, " + (f"{ms:.2g} ms" if ms >= 0.1 else f"{1e3 * ms:.2g} µs")


def plot(rows: dict[str, Row], path: Path) -> None:
    from matplotlib import pyplot

    figure, plots = pyplot.subplots(1, len(rows), figsize=(8, 2.9), layout="constrained")
    for axes, (label, row) in zip(plots, rows.items(), strict=True):
        bars = axes.bar(list(COLOURS), [row[t] for t in COLOURS], color=list(COLOURS.values()))
        axes.bar_label(bars, fmt="%.1f", fontsize=7)
        axes.set_xlabel(label.replace(", ", "\n"))
        axes.set(xticks=[], yticks=[])
        axes.spines[["top", "right", "left"]].set_visible(False)
    plots[0].set_ylabel("seconds to within 5% of the best")
    names = [name.replace("kernel_tuner:", "Kernel Tuner ") for name in COLOURS]
    names = [name.replace("optuna:", "Optuna ") for name in names]
    figure.legend(bars, names, loc="outside upper center", ncols=4, fontsize=8, frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("bin", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--before", type=Path, help="the BIN of an earlier version")
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--specs", type=Path, nargs="+", default=sorted(HERE.glob("unseen/*.json")))
    parser.add_argument("--pause", type=float, default=math.inf, help="after so many seconds")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    folders = {"tune": options.bin, "before": options.before}
    programs = {name: folder.resolve() / "tune" for name, folder in folders.items() if folder}
    comparisons = [
        Comparison(programs, spec.resolve(), options.folder / spec.stem) for spec in options.specs
    ]
    tuners, seeds = [*programs, *PEERS], range(options.seeds)
    play(comparisons, tuners, options.seeds, options.pause)
    kernels = {
        label_of(each): {tuner: [each.seconds(tuner, seed) for seed in seeds] for tuner in tuners}
        for each in comparisons
    }
    print_leads(kernels, tuners)
    for tuner in programs:
        print_endings(comparisons, tuner, options.seeds)
    if options.plot:
        plot({label: mean_row(runs) for label, runs in kernels.items()}, options.plot)


if __name__ == "__main__":
    main()
