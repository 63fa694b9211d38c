"""Finds the configuration for one call of a decorated function."""

from __future__ import annotations

import functools
import inspect
import os
import platform
import re
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ._constraints import constraint_texts
from ._errors import InputError
from ._fingerprint import fingerprint
from ._keys import describe_call
from ._knobs import Knobs, label
from ._lookup import shape_text, store_path
from ._program import as_list, to_json
from ._session import Subject, tune_in_process
from ._trials import Trial, Trials
from ._values import is_tensor, walk

Parameter = inspect.Parameter
_tuners: weakref.WeakSet[Tuner] = weakref.WeakSet()


def _after_fork() -> None:
    for tuner in _tuners:
        tuner.lock = threading.RLock()


os.register_at_fork(after_in_child=_after_fork)


class Tuning(NamedTuple):
    """What a decorated function found for one shape."""

    shape: dict[str, int]
    best: Trial
    trials: Trials


def _cuda_device(arguments: Mapping[str, Any]) -> Any:
    within = (each for name, value in arguments.items() for _, each in walk(name, value))
    return next((each.device for each in within if is_tensor(each) and each.is_cuda), None)


class Tuner:
    def __init__(
        self,
        function: Callable[..., Any],
        signature: inspect.Signature,
        source: Any,
        options: dict[str, Any],
    ) -> None:
        """`source` is the object whose code counts, and `options` are those of autotune()."""
        self.function, self.source, self.options = function, source, options
        self.knobs = Knobs(options["knobs"])
        self.whole = signature
        own = [each for each in signature.parameters.values() if each.name not in self.knobs.spec]
        self.signature = signature.replace(parameters=own)
        self.check_names()
        self.by_value = {*options["key"], *self.named_by_space()}
        self.lock = threading.RLock()
        self.trying = threading.local()  # Its `config` is set on the thread that is tuning.
        self.tunings: dict[str, Tuning] = {}
        _tuners.add(self)

    def check_names(self) -> None:
        parameters = self.whole.parameters
        takes_any = any(each.kind is Parameter.VAR_KEYWORD for each in parameters.values())
        for name in self.knobs.spec:
            if name not in parameters and not (takes_any and str(name).isidentifier()):
                raise InputError(f"knobs[{name!r}]: the function has no such parameter")
        for option in "key", "ignore":
            for name in self.options[option]:
                if name not in self.signature.parameters and (option, name) != ("ignore", "return"):
                    raise InputError(f"{option}: the function has no parameter {name!r}")

    def named_by_space(self) -> set[str]:
        """The parameters that knobs or constraints depend on."""
        names = set(
            re.findall(
                r"\w+", str([k for k in self.knobs.spec.values() if not isinstance(k, list)])
            )
        )
        for each in as_list(self.options["constraints"]):
            names.update(
                inspect.signature(each).parameters
                if callable(each)
                else re.findall(r"\w+", str(each))
            )
        return names & self.signature.parameters.keys()

    def default(self) -> dict[str, Any]:
        """The function's own defaults serve, where they are among the knobs' values."""
        stated = {name: each.default for name, each in self.whole.parameters.items()}
        own = {name: value for name, value in stated.items() if self.knobs.has(name, value)}
        return {name: label(value) for name, value in {**own, **self.options["default"]}.items()}

    def prepare(self, arguments: Mapping[str, Any], config: Mapping[str, Any]) -> Callable[[], Any]:
        bound = self.whole.bind_partial()
        bound.arguments.update({**arguments, **config})
        extra = {name: value for name, value in config.items() if name not in self.whole.parameters}
        return functools.partial(self.function, *bound.args, **bound.kwargs, **extra)

    def bind(self, args: Any, kwargs: Any) -> dict[str, Any]:
        bound = self.signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return bound.arguments

    def problem(
        self, arguments: dict[str, Any], shape: dict[str, int], types: str, gpu: Any
    ) -> str:
        options, knobs = self.options, self.knobs
        constraints = constraint_texts(
            options["constraints"],
            knobs.spec,
            [shape],
            elsewhere=True,
            fixed=arguments,
            decode=knobs.decode,
        )
        values = [fingerprint(value) for value in knobs.objects.values() if callable(value)]
        version = [
            fingerprint(self.source),
            *values,
            types,
            options["version"],
            options["ignore"],
            options["verify"],
        ]
        problem = {
            "name": options["name"],
            "version": repr(version),
            "compiler": f"{platform.python_implementation()} {platform.python_version()}",
            "device": options["device"] or gpu and sys.modules["torch"].cuda.get_device_name(gpu),
            "knobs": knobs.spec,
            "constraints": constraints,
            "default": self.default() or None,
            "vary_inputs": options["verify"],
            **{
                key: options[key]
                for key in ("trials", "time", "strategy", "seed", "fresh", "rtol", "atol")
            },
        }
        return to_json({key: value for key, value in problem.items() if value is not None})

    def tune(self, arguments: dict[str, Any], shape: dict[str, int], types: str) -> Tuning:
        for name, value in arguments.items():
            if isinstance(value, Iterator):
                raise TypeError(
                    f"{name}: tuning would use up a {type(value).__name__}; pass a list"
                )

        def prepare(given: dict[str, Any], labels: dict[str, Any]) -> Callable[[], Any]:
            self.trying.config = self.knobs.decode_all(labels)
            return self.prepare(given, self.trying.config)

        options, gpu = self.options, _cuda_device(arguments)
        wait = (
            functools.partial(sys.modules["torch"].cuda.synchronize, gpu) if gpu else lambda: None
        )
        unchecked = options["ignore"] if options["verify"] else [*arguments, "return"]
        subject = Subject(arguments, prepare, options["sync"] or wait, unchecked)
        problem = self.problem(arguments, shape, types, gpu)
        try:
            best, trials, is_new = tune_in_process(
                store_path(options["db"]), problem, shape_text(shape), subject
            )
        finally:
            vars(self.trying).clear()
        wrong = [trial for trial in trials if trial.status == "wrong"]
        if is_new and wrong:
            warnings.warn(
                f"{options['name']}: {len(wrong)} of {len(trials)} configurations disagree with "
                f"the default, first {wrong[0].config}: {wrong[0].message}",
                stacklevel=5,
            )
        best, *rest = (
            each._replace(config=self.knobs.decode_all(each.config)) for each in [best, *trials]
        )
        return Tuning(shape, best, Trials(rest))

    def tuning_for(self, arguments: dict[str, Any]) -> Tuning:
        shape, types = describe_call(arguments, self.by_value)
        key = f"{shape} {types}"
        if key not in self.tunings:
            with self.lock:
                if key not in self.tunings:
                    self.tunings[key] = self.tune(arguments, shape, types)
        return self.tunings[key]

    def untuned_config(self, stated: dict[str, Any]) -> dict[str, Any] | None:
        """For a call that names some knobs, or that the function makes while it is tuned."""
        config = getattr(self.trying, "config", None)
        if not stated:
            return config
        listed = {name: knob[0] for name, knob in self.knobs.spec.items() if isinstance(knob, list)}
        labels = {**listed, **self.default()}
        config = {**{name: self.knobs.decode(name, labels[name]) for name in labels}, **stated}
        for name in self.knobs.spec.keys() - config.keys():
            raise TypeError(f"{name}: a call that names a knob must name this one too")
        return {name: config[name] for name in self.knobs.spec}
