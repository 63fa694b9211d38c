"""The quick way from a call to its tuned configuration.

The wrapper is generated for the function's own parameters, as dataclasses' methods are, which takes
a third of the time of going through *args and **kwargs.
"""

from __future__ import annotations

import functools
from inspect import Parameter, Signature
from typing import Any

import numpy as np

from ._keys import NUMBERS, quick_key, value_key
from ._tuner import Tuner

MOST_REMEMBERED = 1 << 16
TEMPLATE = """
def tuned{parameters}:
    _tune_key = {key}
    _tune_knobs = _tune_known.get(_tune_key) or _tune_resolve(_tune_key, {arguments}, {stated})
    return _tune_function({call})
"""
KEY = (
    "({0}.shape, {0}.strides, {0}.dtype) if (_tune_kind := _tune_type({0})) is _tune_array "
    "else _tune_kind if _tune_kind in _tune_numbers else _tune_quick_key({0})"
)
UNSTATED = object()


class Name(str):
    """A default that a signature prints as a name."""

    def __repr__(self) -> str:
        return self


def _parameters(tuner: Tuner, scope: dict[str, Any]) -> Signature:
    """The callers' own, and then the knobs, by keyword."""
    listed = []
    for name, each in tuner.signature.parameters.items():
        scope[f"_tune_default_{name}"] = each.default
        default = each.empty if each.default is each.empty else Name(f"_tune_default_{name}")
        listed.append(each.replace(default=default, annotation=each.empty))
    for name in tuner.knobs.spec:
        listed.append(Parameter(name, Parameter.KEYWORD_ONLY, default=Name("_tune_unstated")))
    return Signature(sorted(listed, key=lambda each: each.kind))


def _call(tuner: Tuner) -> str:
    knobs = {name: f"_tune_knobs[{i}]" for i, name in enumerate(tuner.knobs.spec)}
    forms = {
        Parameter.VAR_POSITIONAL: "*{value}",
        Parameter.KEYWORD_ONLY: "{name}={value}",
        Parameter.VAR_KEYWORD: "**{value}",
    }
    words = [
        forms.get(each.kind, "{value}").format(name=name, value=knobs.pop(name, name))  # type: ignore[call-overload]
        for name, each in tuner.whole.parameters.items()
    ]
    return ", ".join([*words, *(f"{name}={value}" for name, value in knobs.items())])


def dispatcher(tuner: Tuner) -> Any:
    known: dict[Any, tuple[Any, ...]] = {}

    def resolve(key: Any, arguments: dict[str, Any], given: dict[str, Any]) -> tuple[Any, ...]:
        stated = {name: value for name, value in given.items() if value is not UNSTATED}
        config = tuner.untuned_config(stated)
        if config is None:
            if len(known) == MOST_REMEMBERED:
                known.clear()
            config = tuner.tuning_for(arguments).best.config
            known[key] = tuple(config.values())
        return tuple(config.values())

    helpers = {"known": known, "resolve": resolve, "function": tuner.function, "type": type}
    helpers |= {"array": np.ndarray, "numbers": NUMBERS, "unstated": UNSTATED}
    helpers |= {"quick_key": quick_key, "value_key": value_key}
    scope = {f"_tune_{name}": value for name, value in helpers.items()}
    own, knobs = list(tuner.signature.parameters), list(tuner.knobs.spec)
    key = [KEY.format(name) for name in own]
    key += [f"_tune_value_key({name})" for name in tuner.by_value]
    key.append(" is ".join([*knobs, "_tune_unstated"]))
    source = TEMPLATE.format(
        parameters=_parameters(tuner, scope),
        key=", ".join(f"({part})" for part in key),
        arguments="{" + ", ".join(f"{name!r}: {name}" for name in own) + "}",
        stated="{" + ", ".join(f"{name!r}: {name}" for name in knobs) + "}",
        call=_call(tuner),
    )
    exec(compile(source, "<tune.autotune>", "exec"), scope)
    tuned: Any = functools.update_wrapper(scope["tuned"], tuner.source, updated=())  # type: ignore[arg-type]
    tuned.__signature__ = tuner.signature
    tuned.tuning = lambda *args, **kwargs: tuner.tuning_for(tuner.bind(args, kwargs))
    tuned.tunings = lambda: list(tuner.tunings.values())
    return tuned
