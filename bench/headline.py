"""The time from a command to a good, verified kernel: ours, Kernel Tuner's and Optuna's.

    python bench/headline.py BIN FOLDER [--seeds N] [--plot FILE]

BIN is the folder that holds `tune`. Every run starts cold, and is kept in FOLDER, so the same
command carries on. A run's score is the wall time until its incumbent, timed again apart from any
tuner, is within 5% of the best known. Needs kernel_tuner, optuna, torch and matplotlib, and an idle
machine.
"""

import argparse
import random
import statistics
from pathlib import Path

from headline_runs import LIMIT_S, Comparison
from tune_run import HEADLINE_SPECS

PEERS = {
    "kernel_tuner:adaptive_tabu_greywolf": "#57606a",
    "kernel_tuner:hybrid_vndx": "#8c959f",
    "kernel_tuner:simulated_annealing": "#c6cdd5",
    "optuna:GPSampler": "#0969da",
    "optuna:TPESampler": "#80ccff",
}
COLOURS = {"tune": "#1a7f37", **PEERS}

Row = dict[str, float]  # Seconds, by tuner.
Runs = dict[str, list[float]]  # The same, for each seed.


def play(comparison: Comparison, seeds: int) -> Runs:
    """Tuners take turns, so that a slow spell of the machine falls on all of them."""
    for seed in range(seeds):
        for tuner in COLOURS:
            comparison.seconds(tuner, seed)
    comparison.review()
    return {tuner: [comparison.seconds(tuner, seed) for seed in range(seeds)] for tuner in COLOURS}


def lead(row: Row) -> float:
    return min(row[peer] for peer in PEERS) / row["tune"]


def mean_row(runs: Runs) -> Row:
    return {tuner: statistics.geometric_mean(runs[tuner]) for tuner in runs}


def overall(kernels: list[Runs]) -> Row:
    return mean_row({t: [run for runs in kernels for run in runs[t]] for t in COLOURS})


def lead_range(kernels: list[Runs]) -> tuple[float, float]:
    """Nine times in ten, other seeds would give an overall lead in this range: a bootstrap."""
    draw = random.Random(0).choices
    leads = [
        lead(overall([{t: draw(runs[t], k=len(runs[t])) for t in runs} for runs in kernels]))
        for _ in range(2000)
    ]
    cuts = statistics.quantiles(leads, n=20)
    return cuts[0], cuts[-1]


def print_row(label: str, row: Row, misses: dict[str, int]) -> None:
    cells = [f"{row[t]:.2f}" + (f" ({misses[t]})" if misses.get(t) else "") for t in COLOURS]
    print(f"| {label} | {' | '.join(cells)} | {lead(row):.1f}x |", flush=True)


def plot(rows: dict[str, Row], path: Path) -> None:
    from matplotlib import pyplot

    figure, plots = pyplot.subplots(1, len(rows), figsize=(8, 2.9), layout="constrained")
    for axes, (label, row) in zip(plots, rows.items(), strict=True):
        bars = axes.bar(list(row), list(row.values()), color=list(COLOURS.values()))
        axes.bar_label(bars, fmt="%.1f", fontsize=7)
        axes.set_xlabel(label.replace(", ", "\n"))
        axes.set(xticks=[], yticks=[])
        axes.spines[["top", "right", "left"]].set_visible(False)
    plots[0].set_ylabel("seconds to within 5% of the best")
    names = [name.replace("kernel_tuner:", "Kernel Tuner ") for name in COLOURS]
    names = [name.replace("optuna:", "Optuna ") for name in names]
    figure.legend(bars, names, loc="outside upper center", ncols=3, fontsize=8, frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("bin", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    tune = options.bin.resolve() / "tune"
    comparisons = [Comparison(tune, spec, options.folder / spec.stem) for spec in HEADLINE_SPECS]

    print(f"Seconds, and in brackets the runs that had not come near in {LIMIT_S}")
    print(f"| Kernel | {' | '.join(COLOURS)} | Lead |\n{'|---' * (len(COLOURS) + 2)}|")
    rows, kernels = {}, []
    for comparison in sorted(comparisons, key=lambda comparison: comparison.referee.best_ms()):
        kernels.append(runs := play(comparison, options.seeds))
        ms = comparison.referee.best_ms()
        label = f"{comparison.spec.stem}, " + (
            f"{ms:.2g} ms" if ms >= 0.1 else f"{1e3 * ms:.2g} µs"
        )
        rows[label] = mean_row(runs)
        print_row(label, rows[label], {tuner: runs[tuner].count(LIMIT_S) for tuner in runs})
    print_row("Geometric mean", overall(kernels), {})
    print("With 90% confidence, the lead is from {:.1f}x to {:.1f}x".format(*lead_range(kernels)))
    leads = statistics.geometric_mean(map(lead, rows.values()))
    print(f"Over whichever peer is best on each kernel, it is {leads:.1f}x")
    if options.plot:
        plot(rows, options.plot)


if __name__ == "__main__":
    main()
