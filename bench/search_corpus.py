"""Scores the search on the corpus that corpus_record.py makes, beside Kernel Tuner's strategies.

    ./dev build bench-search_corpus
    python3 bench/search_corpus.py build/release FOLDER               the two thirds to choose on
    python3 bench/search_corpus.py build/release FOLDER --held-out --peers     needs kernel_tuner

It gives each space's ERT (see replays.py), and how runs with no budget end. Ours count the default
and the start list. Kernel Tuner and chance get neither, and no functions of several nests.
"""

import argparse
import contextlib
import io
import json
import math
import random
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import corpus_problems
import replays
from corpus_problems import Problem

PEER_STRATEGIES = ["hybrid_vndx", "adaptive_tabu_greywolf", "genetic_algorithm"]


class NearError(BaseException):
    """Ends a peer's run, since the rest of it does not count."""


@dataclass
class Run:
    hit: int  # The first trial within 5%, or 0.
    trials: int  # This and the rest are as of when it stops.
    build_ms: float
    slowdown: float


def our_runs(build: Path, problem: Problem, folder: Path, seeds: int) -> list[Run]:
    path = folder / "problem.json"
    path.write_text(json.dumps(problem))
    command = [str(word) for word in (build / "bench/bench-search_corpus", path, "anneal", seeds)]
    lines = map(str.split, subprocess.check_output(command, text=True).splitlines())
    return [Run(int(words[0]), int(words[1]), float(words[2]), float(words[3])) for words in lines]


def our_ert(runs: list[Run]) -> float:
    successes = sum(run.hit > 0 for run in runs)
    return sum(run.hit or replays.BUDGET for run in runs) / (successes or 0.5)


def slowdowns_by_rank(problem: Problem) -> dict[tuple[int, ...], float]:
    """Kernel Tuner has plain values only, so it gets each value's rank among its knob's."""

    def order(word: str) -> list[str]:
        return [part.zfill(8) for part in word.split(",")]

    rows = {tuple(key.split(" ")): row[0] for key, row in problem["nests"][0]["rows"].items()}
    values = [sorted(set(column), key=order) for column in zip(*rows, strict=True)]
    return {
        tuple(map(list.index, values, words)): (time or math.inf) / problem["optimum"]
        for words, time in rows.items()
    }


def chance_ert(problem: Problem) -> float:
    slowdowns = slowdowns_by_rank(problem).values()
    return (len(slowdowns) + 1) / (sum(slowdown <= replays.NEAR for slowdown in slowdowns) + 1)


def kernel_tuner_ert(problem: Problem, folder: Path, strategy: str, seeds: int) -> float:
    import kernel_tuner
    import numpy
    from kernel_tuner.runners.simulation import SimulationRunner

    measure = SimulationRunner.run
    slowdowns = slowdowns_by_rank(problem)
    names = problem["nests"][0]["knobs"]
    rows = [(dict(zip(names, ranks, strict=True)), 1e6 * x) for ranks, x in slowdowns.items()]
    cache = replays.write_cache(folder / "peer.json", rows)

    def run(seed: int) -> list[float]:
        tried: dict[tuple[int, ...], float] = {}

        def until_near(runner: Any, configs: Any, options: Any) -> Any:
            configs = list(configs)
            tried.update(
                {
                    tuple(config): slowdowns[tuple(config)]
                    for config in configs
                    if tuple(config) in slowdowns
                }
            )
            if min(tried.values(), default=math.inf) <= replays.NEAR:
                raise NearError
            return measure(runner, configs, options)

        random.seed(seed)
        numpy.random.seed(seed)
        with (
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.suppress(NearError),
            mock.patch.object(SimulationRunner, "run", until_near),
        ):
            kernel_tuner.tune_kernel(
                "recorded",
                "void recorded() {}",
                1,
                [],
                {name: sorted({config[name] for config, _ in rows}) for name in names},
                lang="C",
                restrictions=[f"({', '.join(names)}) in {set(slowdowns)}"],
                cache=str(cache),
                simulation_mode=True,
                strategy=strategy,
                strategy_options={"max_fevals": min(replays.BUDGET, len(rows))},
            )
        return list(tried.values())

    return replays.ert(run, range(seeds))


def print_summary(label: str, erts: list[list[float]], runs: list[Run]) -> None:
    means = (f"{statistics.geometric_mean(column):.1f}" for column in zip(*erts, strict=True))
    near = sum(run.slowdown <= replays.NEAR for run in runs) / len(runs)
    print(
        f"{label}: ERT {', '.join(means)}. With no budget, "
        f"{statistics.geometric_mean(run.trials for run in runs):.0f} trials, "
        f"{statistics.geometric_mean(run.build_ms for run in runs) / 1000:.1f} s of builds, "
        f"{near:.0%} within 5%, {statistics.mean(run.slowdown - 1 for run in runs):.1%} over"
    )


def score(args: argparse.Namespace, label: str, problems: dict[str, Problem], folder: Path) -> None:
    table = []
    everything = []
    for name, problem in problems.items():
        runs = our_runs(args.build, problem, folder, args.seeds)
        erts = [our_ert(runs)]
        if len(problem["nests"]) == 1:
            peers = PEER_STRATEGIES if args.peers else []
            erts.append(chance_ert(problem))
            erts += [kernel_tuner_ert(problem, folder, peer, args.seeds) for peer in peers]
        print(f"| {name} | {' | '.join(f'{ert:.1f}' for ert in erts)} |", flush=True)
        table.append(erts)
        everything += runs
    print_summary(label, table, everything)


def kind_of(name: str, problem: Problem) -> str:
    return "Several nests" if "+" in name else "Derived" if "start" in problem else "Templates"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", action="store_true", help="choose no setting on these")
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--seeds", type=int, default=20)
    args = parser.parse_args()
    problems = corpus_problems.load(args.folder, args.held_out)
    replays.print_header(["ERT", "anneal", "chance", *(PEER_STRATEGIES if args.peers else [])])
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("Templates", "Derived", "Several nests"):
            chosen = {name: p for name, p in problems.items() if kind_of(name, p) == kind}
            score(args, kind, chosen, Path(folder))


if __name__ == "__main__":
    main()
