"""Tunes a spec with another tuner, verification on. Prints each new best as it is found.

    python bench/live_peer.py SPEC kernel_tuner:STRATEGY|optuna:SAMPLER [SEED]

Kernel Tuner has its defaults, apart from an unlimited budget. Optuna sees each knob as the index of
its value, or a reorder as a category, and minimises the logarithm of the median of three runs.
"""

import functools
import json
import math
import random
import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np
from live_kernel import TOLERANCE, Config, Kernel


class Incumbent:
    def __init__(self, kernel: Kernel) -> None:
        self.knobs = kernel.knobs
        self.ms = math.inf

    def offer(self, config: Config, ms: float) -> float:
        if ms < self.ms:
            self.ms = ms
            print(
                json.dumps(
                    {"config": {name: config[name] for name in self.knobs}, "ms": ms}, default=int
                ),
                flush=True,
            )
        return ms


def call_kernel_tuner(kernel: Kernel, **options: Any) -> list[Config]:
    """Its results. With no `options`, it times every configuration."""
    sys.modules["torch"] = None  # type: ignore[assignment]  # Or it spends a second importing that.
    from kernel_tuner import tune_kernel

    Path("timed.c").write_text(kernel.source())
    results, _ = tune_kernel(
        "timed",
        "timed.c",
        1,
        kernel.buffers,
        kernel.knobs,
        restrictions=kernel.constraints or None,
        answer=kernel.answers,
        atol=TOLERANCE,
        lang="C",
        compiler="gcc",
        compiler_options=kernel.flags,
        quiet=True,
        **options,
    )
    return list(results)


def tune_with_kernel_tuner(kernel: Kernel, strategy: str, seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    incumbent = Incumbent(kernel)
    call_kernel_tuner(
        kernel,
        strategy=strategy,
        strategy_options={"max_fevals": 100000},
        metrics={"noted": lambda result: incumbent.offer(result, float(result["time"]))},
    )


def tune_with_optuna(kernel: Kernel, sampler: str, seed: int) -> None:
    import optuna

    incumbent = Incumbent(kernel)
    costs: list[float] = []

    @functools.cache
    def measure(values: tuple[Any, ...]) -> float:
        config = dict(zip(kernel.knobs, values, strict=True))
        if not kernel.allows(config):
            return max(costs, default=5)  # As bad as the worst so far.
        run = kernel.build(config)
        kernel.verify(run)
        costs.append(math.log(incumbent.offer(config, statistics.median(run() for _ in range(3)))))
        return costs[-1]

    def suggest(trial: Any, name: str, values: list[Any]) -> Any:
        if name in kernel.orders:
            return trial.suggest_categorical(name, values)
        return values[trial.suggest_int(name, 0, len(values) - 1)]

    def objective(trial: Any) -> float:
        return measure(tuple(suggest(trial, *knob) for knob in kernel.knobs.items()))

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    options = {"multivariate": True} if sampler == "TPESampler" else {}
    optuna.create_study(sampler=getattr(optuna.samplers, sampler)(seed=seed, **options)).optimize(
        objective
    )


def main() -> None:
    tuner, strategy = sys.argv[2].split(":")
    tuners = {"kernel_tuner": tune_with_kernel_tuner, "optuna": tune_with_optuna}
    tuners[tuner](Kernel(Path(sys.argv[1])), strategy, int(sys.argv[3]) if sys.argv[3:] else 0)


if __name__ == "__main__":
    main()
