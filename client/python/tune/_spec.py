"""Puts the arguments of run() together as a spec."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from ._arguments import Argument, read_arguments, take_expected, take_reference
from ._check import Check
from ._constraints import constraint_texts
from ._draft import complete_from_source
from ._errors import InputError
from ._generator import Generator
from ._problem import Problem, guess_entry, guess_language, is_text, plain_name
from ._program import as_list


def _is_path(value: Any) -> bool:
    return isinstance(value, os.PathLike) or isinstance(value, str) and not is_text(value)


def _is_spec_path(value: Any) -> bool:
    return _is_path(value) and os.fspath(value).lower().endswith(".json")


def _read_file(problem: Problem, path: str, keys: dict[str, Any]) -> None:
    try:
        with open(path, "rb") as file:
            document = json.load(file)
    except (OSError, ValueError) as error:
        raise InputError(f"source: read '{path}': {error}") from None
    if not isinstance(document, dict):
        raise InputError(f"source: '{path}' is no spec")
    problem.folder = os.path.dirname(os.path.realpath(path))
    problem.spec = document
    if "shape" in keys:  # As --shape does.
        keys["shape"] = {**document.get("shape", {}), **keys["shape"]}
        document.pop("shapes", None)
    if not document.keys() & {"name", "source", "entry"}:
        document["name"] = os.path.splitext(os.path.basename(path))[0]


def _name_from(text: str, keys: dict[str, Any]) -> None:
    keys.setdefault("language", guess_language(text))
    if "entry" not in keys:
        keys["entry"] = guess_entry(text)
    keys.setdefault("name", plain_name(keys["entry"]))


def _take_source(problem: Problem, source: Any, keys: dict[str, Any]) -> None:
    if _is_spec_path(source):
        _read_file(problem, os.fspath(source), keys)
    elif is_text(source):
        _name_from(source, keys)
    elif _is_path(source) or isinstance(source, (list, tuple)) and all(map(_is_path, source)):
        paths = [os.fspath(path) for path in as_list(source)]
        keys["source"] = [problem.relative(path) for path in paths] if problem.is_on_farm else paths
    elif source is not None and not callable(source):
        raise TypeError(
            f"source: expected a path, a text or a function, not {type(source).__name__}"
        )
    problem.spec.update(keys)
    if is_text(source):
        problem.spec["source"] = problem.add_text(
            plain_name(keys["entry"]), source, keys["language"]
        )


def _take_arguments(problem: Problem, expected: Any, tolerances: dict[str, Any]) -> list[Argument]:
    spec = problem.spec
    arguments = read_arguments(spec["args"])
    if expected is not None:
        take_expected(arguments, expected)
    if callable(spec.get("reference")):
        take_reference(arguments, spec.pop("reference"))
    shape = dict(spec.get("shape", {}))
    for each in arguments:
        for name, size in each.shape.items():
            if shape.setdefault(name, size) != size:
                raise InputError(f"shape: {name} is {shape[name]}, but {each.place} says {size}")
        if each.is_real and each.role in ("out", "inout", "return"):
            each.keys = {**tolerances, **each.keys}
    spec["shape"] = shape
    if all(each.value is not None and each.role in ("in", "scalar") for each in arguments):
        raise InputError("args: none is an output; wrap one in tune.Out or tune.InOut")
    return arguments


def _shapes(spec: Mapping[str, Any], place: str) -> list[dict[str, int]]:
    listed = spec.get("shapes", [{}])
    if not isinstance(listed, (list, tuple)):
        raise InputError(f"{place}: a function needs `shapes` as a list, and not as a file")
    shapes = [{**spec.get("shape", {}), **shape} for shape in listed]
    return [{name: int(size) for name, size in each.items() if name != "weight"} for each in shapes]


def _take_generator(problem: Problem, function: Any) -> None:
    spec = problem.spec
    generator = problem.generator = Generator(function, spec)
    _name_from(generator.example(), spec)
    if problem.is_on_farm:
        spec["generate"] = [problem.relative(generator.table_script(_shapes(spec, "source")))]
    else:
        spec["generate"] = generator.relay_command()
        problem.handlers["TUNE_PYTHON_GENERATOR"] = generator.answer


def _take_check(problem: Problem) -> None:
    if problem.is_on_farm:
        raise InputError("check: a farm's workers cannot call a Python function; give it as C")
    if not problem.arguments:
        raise InputError("check: a function needs `args`; a command's check is a command")
    check = Check(problem.spec["check"], problem.arguments, problem.spec)
    problem.spec["check"] = problem.add_file("check.c", check.source().encode())
    problem.handlers["TUNE_PYTHON_CHECK"] = check.answer


def describe(problem: Problem, source: Any, keys: dict[str, Any]) -> None:
    """Keys that need nothing done to them pass through, for tune to judge."""
    for key in "knobs", "shape", "default":
        if not isinstance(keys.get(key, {}), Mapping):
            raise TypeError(f"{key}: expected a dict, not {type(keys[key]).__name__}")
    expected = keys.pop("expected", None)
    tolerances = {key: keys.pop(key) for key in ("rtol", "atol") if key in keys}
    _take_source(problem, source, keys)
    is_drafted = not _is_spec_path(source) and not {"args", "knobs"} <= keys.keys()
    if is_drafted and "source" in problem.spec and problem.language in ("c", "c++"):
        complete_from_source(problem)
    spec = problem.spec
    if "args" in spec:
        problem.add_arguments(_take_arguments(problem, expected, tolerances))
    elif expected is not None or callable(source):
        raise InputError("args: give the kernel's arguments")
    if "constraints" in spec:
        has_function = any(map(callable, as_list(spec["constraints"])))
        shapes = _shapes(spec, "constraints") if has_function else []
        # Other sizes are ruled out for the audit, which with samples tries none.
        spec["constraints"] = constraint_texts(
            spec["constraints"], spec.get("knobs", {}), shapes, elsewhere="samples" in spec
        )
    if callable(source):
        _take_generator(problem, source)
    if callable(spec.get("check")):
        _take_check(problem)
    for key in "reference", "setup", "check":
        if "run" not in spec and is_text(spec.get(key)):
            spec[key] = problem.add_text(f"{key}-source", spec[key], guess_language(spec[key]))
