"""Records two CPU spaces with our own worker, and scores strategies on them beside Kernel Tuner's.

    python3 bench/search_cpu.py build/release FOLDER record    a minute each, on a quiet machine
    python3 bench/search_cpu.py build/release FOLDER score     needs kernel_tuner

One is the example sgemm, and the other the example convolution, with splits and loop orders.
"""

import argparse
import contextlib
import functools
import io
import random
import statistics
import subprocess
from pathlib import Path
from typing import Any

import replays
from replays import Space

SPACES: dict[str, dict[str, Any]] = {
    "sgemm": {
        "shape": {"M": 240, "N": 384, "K": 512},
        "knobs": {
            "VEC": [4, 8, 16],
            "MR": [1, 2, 4, 6, 8, 12],
            "NV": [1, 2, 3, 4],
            "KC": [16, 64, 256],
            "NC": [192, 384],
            "UNROLL": [1, 4],
        },
        "default": {"VEC": 4},
    },
    "conv2d": {
        "shape": {"H": 14, "W": 14, "C": 32, "K": 64, "R": 3, "STRIDE": 1},
        "knobs": {
            "ROWS": {"split": "H", "parts": 3},
            "COLUMNS": {"split": "W", "parts": 3},
            "FILTERS": {"split": "K", "parts": 3},
            "CHANNELS": {"split": "C", "parts": 2},
            "OUTER": {"reorder": ["y0", "x0", "k0", "c0"]},
            "REDUCE": {"reorder": ["r", "s", "c1"]},
            "INNER": {"reorder": ["y2", "x2", "k2"]},
            "HINT": {"annotate": ["y2", "x2", "k2"]},
        },
        "constraints": [
            "ROWS[1] == COLUMNS[1] == FILTERS[1] == 1",
            "ROWS[2] <= 2 and ROWS[2] * COLUMNS[2] <= 14 and FILTERS[2] >= 8",
            "CHANNELS[1] in [4, 32]",
            "OUTER[0] == 'y0' and OUTER[1] == 'x0' and OUTER[2] == 'k0'",
            "REDUCE.index('s') == REDUCE.index('r') + 1",
            "HINT[0] == HINT[1] == 'none' and HINT[2] == 'vectorize'",
        ],
    },
}

PEER_STRATEGIES = ["hybrid_vndx", "adaptive_tabu_greywolf", "genetic_algorithm"]


def record(tune: Path, folder: Path, name: str) -> None:
    spec = replays.vary_example(name, folder, SPACES[name])
    store = f"--db={folder / name}.db"
    subprocess.run([tune, "run", spec, store, "--strategy=exhaustive", "--no-cutoff"], check=True)
    with (folder / f"{name}.t4.json").open("w") as file:
        subprocess.run([tune, "export", store, "--format=t4"], stdout=file, check=True)


def kernel_tuner_run(space: Space, folder: Path, strategy: str, seed: int) -> list[float]:
    """Kernel Tuner has plain values only, so it gets each knob's rank among its sorted values."""
    import kernel_tuner
    import numpy

    values = {}
    for name in space.names:
        distinct = {repr(config[name]): config[name] for config, _ in space.rows}
        values[name] = sorted(distinct.values())
    rows = [({n: values[n].index(c[n]) for n in space.names}, time) for c, time in space.rows]
    valid = {tuple(config.values()) for config, _ in rows}
    random.seed(seed)
    numpy.random.seed(seed)
    with contextlib.redirect_stdout(io.StringIO()):
        results, _ = kernel_tuner.tune_kernel(
            "recorded",
            "void recorded() {}",
            1,
            [],
            {name: list(range(len(values[name]))) for name in space.names},
            lang="C",
            restrictions=[f"({', '.join(space.names)}) in {valid}"],
            cache=str(replays.write_cache(folder / "peer.json", rows)),
            simulation_mode=True,
            strategy=strategy,
            strategy_options={"max_fevals": replays.BUDGET},
        )
    ranks = dict.fromkeys(tuple(result[name] for name in space.names) for result in results)
    return space.slowdowns(
        {name: values[name][rank] for name, rank in zip(space.names, row, strict=True)}
        for row in ranks
    )


def score(tune: Path, folder: Path, seeds: range) -> None:
    paths = [folder / f"{name}.t4.json" for name in SPACES]
    spaces = [Space.load(tune, path) for path in paths]
    for space in spaces:
        near = sum(time <= replays.NEAR * space.optimum for _, time in space.rows)
        print(f"{space.name}: {len(space.rows)} configurations, {near} within 5% of the best")

    def ours(space: Space, folder: Path, strategy: str, seed: int) -> list[float]:
        path = folder / f"{space.name}.t4.json"
        return replays.run_until_near(tune, space, path, seed, "--strategy", strategy)

    runners = [(name, ours) for name in ("anneal", "anneal-direct", "random")]
    runners += [(name, kernel_tuner_run) for name in PEER_STRATEGIES]
    replays.print_header(["ERT", *SPACES, "score"])
    for name, run in runners:
        erts = [replays.ert(functools.partial(run, s, folder, name), seeds) for s in spaces]
        replays.print_row(name, erts, statistics.geometric_mean(erts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("step", choices=["record", "score"])
    parser.add_argument("--seeds", type=int, default=20)
    args = parser.parse_args()
    args.folder.mkdir(exist_ok=True)
    if args.step == "record":
        for name in SPACES:
            record(args.build / "bin/tune", args.folder, name)
    else:
        score(args.build / "bin/tune", args.folder, range(args.seeds))


if __name__ == "__main__":
    main()
