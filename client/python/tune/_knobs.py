"""Knobs whose values are any Python objects, which a store knows by their names."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._errors import InputError


def label(value: Any) -> Any:
    if isinstance(value, (np.number, np.bool_)):
        return value.item()
    if isinstance(value, (list, tuple)):
        return [label(item) for item in value]
    if value is None or type(value) in (bool, int, float, str):
        return value
    name = getattr(value, "__name__", None) or getattr(value, "name", None)
    return name if isinstance(name, str) else re.sub(r" at 0x\w+", "", repr(value))


def _key(labelled: Any) -> str:
    """A store does not tell 2.0 from 2."""
    return re.sub(r"(\d)\.0\b", r"\1", json.dumps(labelled))


class Knobs:
    def __init__(self, knobs: Mapping[str, Any]) -> None:
        if not isinstance(knobs, Mapping) or not knobs:
            raise TypeError('knobs: expected a dict, such as {"BLOCK": [64, 256]}')
        self.spec: dict[str, Any] = {}
        self.objects: dict[tuple[str, str], Any] = {}
        for name, knob in knobs.items():
            is_listed = isinstance(knob, Mapping) and not isinstance(knob.get("values", ""), str)
            if is_listed:
                self.spec[name] = {**knob, "values": self.add(name, knob["values"])}
            else:
                self.spec[name] = knob if isinstance(knob, (str, Mapping)) else self.add(name, knob)

    def add(self, name: str, values: Any) -> list[Any]:
        if not isinstance(values, Iterable):
            raise TypeError(f"knobs[{name!r}]: expected a list of values, not {values!r}")
        labels = []
        for value in sorted(values, key=repr) if isinstance(values, (set, frozenset)) else values:
            labels.append(label(value))
            if (name, _key(labels[-1])) in self.objects:
                raise InputError(f"knobs[{name!r}]: two of its values are called {labels[-1]!r}")
            self.objects[name, _key(labels[-1])] = value
        if not labels:
            raise InputError(f"knobs[{name!r}]: it has no values")
        return labels

    def has(self, name: str, value: Any) -> bool:
        return (name, _key(label(value))) in self.objects

    def decode(self, name: str, labelled: Any) -> Any:
        return self.objects.get((name, _key(labelled)), labelled)

    def decode_all(self, config: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.decode(name, config[name]) for name in self.spec}
