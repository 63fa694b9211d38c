"""Turns constraints that are functions into expressions, which stores and farms can hold.

A function is called on every combination of the knobs that it reads, and its answers become a
decision tree. So it may be any Python at all.
"""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ._errors import InputError
from ._program import SPEC, as_list, call_tune, to_json

MOST_CALLS = 2_000_000
LONGEST_EXPRESSION = 500_000


def by_names(function: Callable[..., Any], names: Any, place: str) -> Callable[[Any], Any]:
    """Makes it a function of a dict. Its parameters are among `names`, or it takes the dict."""
    parameters = inspect.signature(function).parameters.values()
    wanted = [each.name for each in parameters if each.name in names]
    unknown = [each for each in parameters if each.name not in names and each.default is each.empty]
    if not unknown:
        return lambda values: function(**{name: values[name] for name in wanted})
    if len(unknown) == 1 and unknown[0].kind is unknown[0].VAR_KEYWORD:
        return lambda values: function(**values)
    is_misspelt = unknown[0].name.isupper() or unknown[0].name.upper() in names
    if len(unknown) == 1 and not wanted and not is_misspelt:
        return function
    raise InputError(f"{place}: '{unknown[0].name}' is not one of {', '.join(names)}")


class Unchosen(BaseException):
    """The function has read a knob that has no value yet."""


class PartialConfig(Mapping[str, Any]):
    def __init__(self, knobs: Mapping[str, Any], fixed: Mapping[str, Any]) -> None:
        self.knobs, self.fixed = knobs, fixed
        self.chosen: dict[str, Any] = {}
        self.read_fixed = False

    def __getitem__(self, name: str) -> Any:
        if name in self.chosen:
            return self.chosen[name]
        if name in self.knobs:
            raise Unchosen(name)
        self.read_fixed = True
        return self.fixed[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.knobs)

    def __len__(self) -> int:
        return len(self.knobs)


class Tabulator:
    """For one function on one shape. `decode` gives the value that a knob's JSON stands for."""

    def __init__(
        self,
        function: Callable[..., Any],
        place: str,
        knobs: Mapping[str, Any],
        shape: Mapping[str, int],
        fixed: Mapping[str, Any],
        decode: Callable[[str, Any], Any],
    ) -> None:
        self.place, self.shape, self.decode = place, shape, decode
        self.config = PartialConfig(knobs, {**shape, **fixed})
        self.function = by_names(function, [*knobs, *self.config.fixed], place)
        self.values: dict[str, list[Any]] = {}
        self.calls = 0

    def values_of(self, name: str) -> list[Any]:
        if name not in self.values:
            knob = json.loads(to_json({"knobs": self.config.knobs[name]}))["knobs"]
            if not isinstance(knob, list):
                self.config.read_fixed = True
                if isinstance(knob, dict):
                    knob.pop("when", None)
                spec = {"shape": self.shape, "knobs": {name: knob}}
                lines = call_tune(["space", SPEC, "--list"], spec).checked().splitlines()
                knob = [json.loads(line)[name] for line in lines]
            self.values[name] = knob
        return self.values[name]

    def expression(self) -> str:
        self.calls += 1
        try:
            return str(bool(self.function(self.config)))
        except ZeroDivisionError:
            return "False"
        except Unchosen as unchosen:
            name = unchosen.args[0]
        except Exception as error:
            raise InputError(
                f"{self.place}: on {self.config.chosen}, it raised {error!r}"
            ) from error
        return self.branch(name)

    def branch(self, name: str) -> str:
        branches: dict[str, list[Any]] = {}
        for value in self.values_of(name):
            self.config.chosen[name] = self.decode(name, value)
            branches.setdefault(self.expression(), []).append(value)
        self.config.chosen.pop(name, None)
        if self.calls > MOST_CALLS or sum(map(len, branches)) > LONGEST_EXPRESSION:
            raise InputError(
                f"{self.place}: its knobs have too many combinations; write it as a string"
            )
        if len(branches) == 1:
            return next(iter(branches))
        terms = [
            f"{name} in {values}" + (f" and ({rest})" if rest != "True" else "")
            for rest, values in branches.items()
            if rest != "False"
        ]
        return " or ".join(terms)


def constraint_texts(
    constraints: Any,
    knobs: Mapping[str, Any],
    shapes: Sequence[Mapping[str, int]],
    *,
    elsewhere: bool,
    fixed: Mapping[str, Any] | None = None,
    decode: Callable[[str, Any], Any] = lambda name, value: value,
) -> list[Any]:
    """One that reads the shape or `fixed` is known on `shapes`, and is `elsewhere` on others."""
    texts = []
    for i, constraint in enumerate(as_list(constraints)):
        if not callable(constraint):
            texts.append(constraint)
            continue
        cases = []
        for shape in shapes:
            table = Tabulator(constraint, f"constraints[{i}]", knobs, shape, fixed or {}, decode)
            text = table.expression()
            if not table.config.read_fixed or not shape:
                texts.append(text)
                break
            here = " and ".join(f"{name} == {size}" for name, size in shape.items())
            cases.append(f"({text}) if {here} else ")
        else:
            texts.append("".join(cases) + str(elsewhere))
    return texts
