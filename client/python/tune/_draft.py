"""Fills in what `tune init` finds in a C or C++ source, where the caller gave no args or knobs."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._arguments import InOut
from ._errors import InputError
from ._problem import Problem
from ._program import as_list, call_tune, option_words
from ._progress import Progress
from ._types import dtype_of

SPACE_KEYS = "knobs", "constraints", "default", "schedule"


class Notes(Progress):
    def __init__(self) -> None:
        self.lines: list[str] = []

    def note(self, line: str) -> None:
        self.lines.append(line.removeprefix("to do: "))


def _read_draft(problem: Problem, notes: Notes) -> dict[str, Any]:
    spec = problem.spec
    source = os.fspath(as_list(spec["source"])[0])
    options = {"include": spec.get("include"), "entry": spec.get("entry"), "print": True}
    words = ["init", os.path.join(".", source), *option_words(options)]
    draft = json.loads(call_tune(words, folder=problem.folder, progress=notes).checked())
    for key in {"source", "include", "depends"} & draft.keys():
        paths = [os.path.join(os.path.dirname(source), path) for path in as_list(draft[key])]
        draft[key] = [os.path.normpath(path) for path in paths]
    return dict(draft)


def _as_drafted(given: Any, drafted: Mapping[str, Any]) -> Any:
    """The signature gives a plain number its type, and a plain array its role."""
    if type(given) in (int, float) and "value" in drafted:
        return np.array(given).astype(dtype_of(drafted), casting="same_kind")[()]
    if isinstance(given, np.ndarray) and drafted.get("role") in ("out", "inout"):
        return InOut(given)
    return given


def _name_arguments(given: Any, drafted: list[dict[str, Any]]) -> dict[str, Any]:
    """A schedule is chosen for the sizes, which it knows by the parameters' names."""
    values = list(given.values() if isinstance(given, Mapping) else given)
    names = [arg["name"] for arg in drafted]
    parameters = [arg["name"] for arg in drafted if arg.get("role") != "return"]
    if isinstance(given, Mapping) and given.keys() >= set(parameters):
        values = [given[name] for name in names if name in given]
    if len(values) not in (len(parameters), len(names)):
        raise InputError(
            f"args: the kernel takes {', '.join(parameters)}, and {len(values)} are given"
        )
    return dict(zip(names, [*map(_as_drafted, values, drafted), *drafted[len(values) :]]))


def complete_from_source(problem: Problem) -> None:
    spec, notes = problem.spec, Notes()
    draft = _read_draft(problem, notes)
    if "knobs" in spec:
        for key in SPACE_KEYS:
            draft.pop(key, None)
    shape = {
        name: size
        for name, size in draft.get("shape", {}).items()
        if name not in spec.get("knobs", ())
    }
    if "args" not in spec and notes.lines:
        raise InputError(
            "\n  ".join(["args: give them, since the source does not say enough:", *notes.lines])
        )
    if isinstance(spec.get("args"), (list, tuple, Mapping)):
        spec["args"] = _name_arguments(spec["args"], draft["args"])
        shape = {
            name: size
            for name, size in shape.items()
            if not isinstance(spec["args"].get(name), np.generic)
        }
    problem.spec = {**draft, **spec, "shape": {**shape, **spec.get("shape", {})}}
