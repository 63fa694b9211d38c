"""What @tune.autotune costs, and how soon it finds a numba kernel's best beside Optuna.

    PYTHONPATH=build/release/python python bench/python_autotune.py overhead
    PYTHONPATH=build/release/python python bench/python_autotune.py numba [KERNEL...] [--seeds 5]

A referee first times every configuration. A tuner has arrived once the best by its own times is
within 5% of the referee's. Optuna has its default sampler, sees each knob as the index of its
value, verifies one call, and minimises the logarithm of the median of three more. Needs numba and
optuna, and an idle machine.
"""

import argparse
import functools
import itertools
import math
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from numba_kernels import KERNELS, Problem

import tune

Values = tuple[int, ...]
OPTUNA_TRIALS = 300


def seconds_of(call: Callable[[], Any]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def referee(problem: Problem) -> set[Values]:
    """The configurations within 5% of the best. Those far behind get only one round."""
    times = dict.fromkeys(itertools.product(*problem.knobs.values()), math.inf)
    problem.function(*problem.args, *next(iter(times)))
    for margin in [math.inf, 1.5, *[1.2] * 6]:
        bar = margin * min(times.values())
        for values in [values for values in times if times[values] <= bar]:
            call = functools.partial(problem.function, *problem.args, *values)
            times[values] = min(times[values], seconds_of(call))
            if problem.forget and bar == math.inf:
                times[values] = seconds_of(call)
    best = min(times.values())
    good = {values for values in times if times[values] <= 1.05 * best}
    print(f"  {len(good)} of {len(times)} are within 5% of the best, {1e3 * best:.2f} ms")
    return good


def arrival(history: list[tuple[float, Values, float]], good: set[Values]) -> float:
    """Given each trial's end, configuration and cost."""
    lowest = math.inf
    for ended, values, cost in history:
        if cost < lowest and values in good:
            return ended
        lowest = min(lowest, cost)
    return math.inf


def with_tune(problem: Problem, good: set[Values], seed: int) -> tuple[float, float, bool]:
    """When it arrived, when it returned, and whether its winner was that good."""
    history: list[tuple[float, Values, float]] = []  # A trial costs what its quickest call took.

    def kernel(*args: Any, **knobs: int) -> None:
        values = tuple(knobs[name] for name in problem.knobs)
        cost = seconds_of(lambda: problem.function(*args, *values))
        if history and history[-1][1] == values:
            cost = min(cost, history.pop()[2])
        history.append((time.perf_counter() - start, values, cost))

    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        tuned = tune.autotune(problem.knobs, db=f"{folder}/tune.db", seed=seed)(kernel)
        tuning = tuned.tuning(*problem.args)
        whole = time.perf_counter() - start
    return arrival(history, good), whole, tuple(tuning.best.config.values()) in good


def with_optuna(problem: Problem, good: set[Values], seed: int, right: Any) -> float:
    import optuna

    history: list[tuple[float, Values, float]] = []

    @functools.cache
    def measure(values: Values) -> float:
        call = functools.partial(problem.function, *problem.args, *values)
        call()
        assert np.allclose(problem.args[0], right, rtol=1e-3, atol=1e-3)
        cost = math.log(statistics.median(seconds_of(call) for _ in range(3)))
        history.append((time.perf_counter() - start, values, cost))
        return cost

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    start = time.perf_counter()
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    while arrival(history, good) == math.inf and len(study.trials) < OPTUNA_TRIALS:
        trial = study.ask()
        knobs = problem.knobs.items()
        values = tuple(each[trial.suggest_int(name, 0, len(each) - 1)] for name, each in knobs)
        study.tell(trial, measure(values))
    return min(arrival(history, good), time.perf_counter() - start)


def compare(names: list[str], seeds: int) -> None:
    for name in names or KERNELS:
        print(name)
        problem = KERNELS[name]()
        good = referee(problem)
        right = problem.args[0].copy()
        forget = problem.forget or (lambda: None)
        ours, theirs = [], []
        for seed in range(seeds):
            forget()
            ours.append(with_tune(problem, good, seed))
            forget()
            theirs.append(with_optuna(problem, good, seed, right))
        us, whole = (statistics.median(run[i] for run in ours) for i in (0, 1))
        them = statistics.median(theirs)
        print("  tune  ", *(f"{run[0]:.2f}" for run in ours))
        print("  Optuna", *(f"{seconds:.2f}" for seconds in theirs))
        print(f"  {us:.2f} s against {them:.2f} s, {them / us:.1f}x sooner;", end=" ")
        print(f"it returns after {whole:.2f} s, within 5% in {sum(run[2] for run in ours)} runs")


def overhead() -> None:
    def function(a: Any, b: Any = None, c: Any = None, n: Any = None, BLOCK: int = 1) -> None:
        pass

    x = np.ones((8, 8))
    with tempfile.TemporaryDirectory() as folder:
        tuned = tune.autotune({"BLOCK": [1, 2]}, db=f"{folder}/tune.db")(function)
        for args in "x", "x, x, x, 8", "x, x, c=x, n=8":
            scope = {"tuned": tuned, "function": function, "x": x}
            calls = f"tuned({args})", f"function({args}, BLOCK=2)"
            us, direct = (min(timeit.repeat(c, number=50000, globals=scope)) * 20 for c in calls)
            print(f"f({args}): {us - direct:.2f} µs more than a direct call")
        again = tune.autotune({"BLOCK": [1, 2]}, db=f"{folder}/tune.db")(function)
        print(f"a first call that the store answers: {1e3 * seconds_of(lambda: again(x)):.1f} ms")
        lookup = functools.partial(
            tune.best, "function", tuned.tunings()[-1].shape, db=f"{folder}/tune.db"
        )
        print(f"tune.best(): {min(timeit.repeat(lookup, number=1000)) * 1000:.1f} µs")
    for line in "import tune", "from tune import *":
        script = f"import numpy; from time import time; t = time(); {line}; print(time() - t)"
        runs = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(9)]
        print(f"{line}: {1e3 * statistics.median(runs):.1f} ms beyond numpy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["overhead", "numba"])
    parser.add_argument("kernels", nargs="*")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    if options.benchmark == "overhead":
        overhead()
    else:
        compare(options.kernels, options.seeds)


if __name__ == "__main__":
    main()
