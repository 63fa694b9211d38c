"""Runs the laps that a session of libtune asks for."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Awaitable, Callable, Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from . import _native as native
from . import _values as values
from ._lookup import take_answer
from ._trials import Trial, Trials, read_trial
from ._types import elements

WAIT_S = 0.02


class Subject(NamedTuple):
    """One call of the user's, which is to be repeated with other knobs."""

    arguments: dict[str, Any]
    prepare: Callable[[dict[str, Any], dict[str, Any]], Callable[[], Any]]  # Of those, and knobs.
    sync: Callable[[], Any]
    unchecked: Collection[str]  # Names of arguments, or "return".


class Runner:
    def __init__(self, session: int, subject: Subject) -> None:
        self.session, self.subject = session, subject
        self.given = values.Snapshot(subject.arguments)
        self.other: values.Snapshot | None = None
        self.restorers: dict[bytes, Callable[[], None] | None] = {}  # By configuration.
        self.is_single = any(contents.dtype.char in "efF" for _, contents in self.given.arrays)

    def inputs_for(self, lap: Any) -> values.Snapshot:
        if lap.other_inputs and not self.other:
            self.other = self.given.varied(values.other_values())
        inputs = self.other if lap.other_inputs and self.other else self.given
        return inputs.varied(values.nudged(lap.nudge, lap.seed)) if lap.nudge else inputs

    def typed(self, value: Any, numbers: Any) -> tuple[str, Any]:
        """What is worked out from floats is no more exact than a float, whatever holds it."""
        flat = elements(np.ascontiguousarray(numbers, numbers.dtype.newbyteorder("=")))
        if values.is_tensor(value) and "bfloat16" in str(value.dtype):
            return "bfloat16", (flat.view(np.uint32) >> 16).astype(np.uint16)
        if flat.dtype.kind == "f" and flat.itemsize > 4:
            with np.errstate(all="ignore"):
                flat = flat.astype(np.float32 if self.is_single else np.float64, copy=False)
        return flat.dtype.name, flat

    def report(self, outputs: dict[str, Any]) -> None:
        for top in [name for name in outputs if name not in self.subject.unchecked]:
            for name, value in values.walk(top, outputs[top]):
                numbers = values.numbers(value)
                if numbers is not None:
                    kind, flat = self.typed(value, numbers)
                    label = f"{name} {numbers.shape}" if numbers.ndim > 1 else name
                    native.call(
                        "session_output", self.session, label, kind, flat.ctypes.data, flat.size
                    )

    def check(self, lap: Any, config: bytes) -> int:
        inputs = self.inputs_for(lap)
        for live, contents in inputs.arrays if lap.is_reference else ():
            if contents.dtype.kind in "biufc":
                kind, flat = self.typed(live, contents)
                native.call("session_input", self.session, kind, flat.ctypes.data, flat.size)
        call = self.subject.prepare(inputs.arguments, json.loads(config))
        try:
            start = time.perf_counter_ns()
            result = call()
            self.subject.sync()
            elapsed = time.perf_counter_ns() - start
            if isinstance(result, (Iterator, Awaitable)):
                raise TypeError(
                    f"a function that returns a {type(result).__name__} cannot be timed"
                )
            self.report({**inputs.arguments, "return": result})
            return elapsed
        finally:
            restore = inputs.restorer()
            if inputs is self.given:
                self.restorers[config] = restore
            if restore:
                restore()

    def time(self, lap: Any, config: bytes) -> int:
        """Calls that change their arguments are timed one by one, and undone in between."""
        if config not in self.restorers:  # A finalist from an earlier process.
            self.warm_up(config)
        call = self.subject.prepare(self.given.arguments, json.loads(config))
        restore, sync = self.restorers[config], self.subject.sync
        groups, calls = (lap.calls, range(1)) if restore else (1, range(lap.calls))
        elapsed = 0
        for _ in range(groups):
            try:
                sync()
                start = time.perf_counter_ns()
                for _ in calls:
                    call()
                sync()
                elapsed += time.perf_counter_ns() - start
            finally:
                if restore:
                    restore()
        return elapsed

    def warm_up(self, config: bytes) -> None:
        try:
            self.subject.prepare(self.given.arguments, json.loads(config))()
            self.subject.sync()
        finally:
            self.restorers[config] = self.given.restorer()
            self.undo()

    def undo(self) -> None:
        restore = self.given.restorer()
        if restore:
            restore()

    def run(self, lap: Any) -> None:
        """An exception from the default, on the caller's own inputs, is the caller's."""
        config = lap.config.contents.config
        try:
            elapsed = (self.check if lap.is_check else self.time)(lap, config)
        except Exception as error:
            if lap.is_reference and not lap.other_inputs:
                raise
            self.undo()
            native.call("session_fail", self.session, "crash", f"{type(error).__name__}: {error}")
        else:
            native.call("session_tell", self.session, elapsed)


def tune_in_process(
    store: str, problem: str, shape: str, subject: Subject
) -> tuple[Trial, Trials, bool]:
    """Gives the winner, the trials, and whether any of them is new."""
    owner, runner = os.getpid(), None
    session = native.call("session_open", store, problem, shape)
    try:
        while not native.call("session_is_ready", session):
            time.sleep(WAIT_S)
        while lap := native.call("session_ask", session):
            runner = runner or Runner(session, subject)
            runner.run(lap.contents)
        best = take_answer(native.call("session_best", session))
        trials = Trials(map(read_trial, json.loads(native.call("session_trials", session))))
        return Trial(best.config, time_ns=best.time_ns), trials, runner is not None
    finally:
        if runner:
            runner.undo()
        if os.getpid() == owner:
            native.call("session_close", session)
