"""Tunes a kernel, as `tune run` does."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ._errors import Error, InputError, Interrupted
from ._lookup import store_path
from ._problem import Problem
from ._program import option_words
from ._progress import choose_progress
from ._result import Result
from ._spec import describe

Path = str | os.PathLike[str]
Constraint = str | Callable[..., Any]


def _explain_samples(problem: Problem, records: list[Any], error: Error | None) -> None:
    """Adds what only a caller with arrays can do about a failure."""
    if error and "that have worked before" in str(error):
        error.args = (
            "expected: configurations that were right on earlier arrays are wrong on these; if "
            f"these are right, pass fresh=True\n{str(error).splitlines()[-1]}",
        )
    rejected = next((record["rejected"] for record in records if "rejected" in record), None)
    if rejected and any(each.keys.get("redraw") for each in problem.arguments):
        warnings.warn(
            f"{rejected['config']} failed the audit: {rejected['message']}\nIf an array may not "
            "hold just any values, pass it as tune.In(x, redraw=False)",
            stacklevel=3,
        )


def run(
    source: Path | Sequence[Path] | Callable[..., str | None] | None = None,
    args: Sequence[Any] | Mapping[str, Any] | None = None,
    knobs: Mapping[str, Any] | None = None,
    *,
    constraints: Constraint | Sequence[Constraint] | None = None,
    expected: Sequence[Any] | Mapping[str, Any] | None = None,
    reference: Path | Callable[..., Any] | None = None,
    check: Path | Sequence[str] | Callable[..., Any] | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    global_size: Sequence[int | str] | None = None,
    local_size: Sequence[int | str] | None = None,
    db: Path | None = None,
    join: Path | None = None,
    trials: int | None = None,
    total_trials: int | None = None,
    time: float | None = None,
    strategy: str | None = None,
    seed: int | None = None,
    device: str | Sequence[str] | None = None,
    priority: int | None = None,
    fresh: bool = False,
    history: bool = True,
    cutoff: bool = True,
    progress: bool | None = None,
    **keys: Any,
) -> Result:
    """Finds a kernel's fastest correct configuration.

    Args:
        source: A path or several, a source's text, a function from the configuration to such a
            text, or the path of a spec, whose keys those given here replace. None for a command.
        args: numpy scalars and arrays, with outputs in tune.Out or tune.InOut, or a spec's args as
            dicts. A dict of them gives their names. The arrays are not changed.
        knobs: Each one's values, which reach the source as a macro.
        constraints: Expressions, or functions whose parameters are named after knobs.
        expected: The right values for each argument, with None for inputs.
        reference: A source, or a function that gets the arguments and writes or returns the
            outputs. With no reference, `expected` or `check`, the default configuration is right.
        check: A source, or a function that gets the arguments after a call and says if they are
            right.
        rtol, atol: For every real output, in place of the derived tolerances.
        global_size, local_size: A GPU launch's `global` and `local`.
        db, join: The store, or a farm's token. These and the rest are options of `tune run`.
        progress: Whether to draw a bar. By default, terminals and notebooks get one.
        keys: Any other key of a spec, such as `flags`, `entry`, `shape` or `limits`.

    Raises:
        InputError: An argument has a mistake.
        Error: Nothing won.
        Interrupted: After Ctrl-C.
    """
    if db and join:
        raise InputError("db and join cannot be used together")
    named = {"args": args, "knobs": knobs, "constraints": constraints, "expected": expected}
    checks = {"reference": reference, "check": check, "rtol": rtol, "atol": atol}
    keys = {"global": global_size, "local": local_size, **named, **checks, **keys}
    store = ["--join", os.path.abspath(join)] if join else ["--db", store_path(db)]
    problem = Problem(os.getcwd(), store)
    describe(problem, source, {key: value for key, value in keys.items() if value is not None})

    budget = {"trials": trials, "total-trials": total_trials, "time": time, "priority": priority}
    search = {"strategy": strategy, "seed": seed, "device": device}
    flags = {"fresh": bool(fresh), "no-history": not history, "no-cutoff": not cutoff}
    options = option_words({**budget, **search, **flags, "json": True, "json-progress": True})
    finished = problem.call("run", options, choose_progress(progress))
    records = [json.loads(line) for line in finished.output.splitlines()]
    result = Result(problem, records) if records else None
    if "samples" in problem.spec:
        _explain_samples(problem, records, finished.error)
    failure = Interrupted() if finished.was_interrupted else finished.error
    if failure or not result:
        failure = failure or InputError("there was nothing to tune")
        failure.result = result
        raise failure
    return result
