"""Asks a store for a winner."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from . import _native as native
from ._errors import InputError, error_for

MOST_OPEN_STORES = 16

_stores: dict[str, int] = {}
os.register_at_fork(after_in_child=_stores.clear)


class Answer(NamedTuple):
    """A stored winner. `macros` are as in "VEC=16", for a compiler's -D."""

    config: dict[str, Any]
    macros: list[str]
    time_ns: float
    verified: bool
    audited: bool
    assumptions: list[str]
    from_shape: str | None
    device: str | None
    compiler: str | None
    objective: str | None
    value: float
    metrics: dict[str, float]


def take_answer(pointer: Any) -> Answer:
    """Frees the library's answer, and raises its error if it has one."""
    found, text = pointer.contents, native.text
    try:
        if found.status:
            raise error_for(found.status, text(found.message) or "")
        macros = itertools.takewhile(bool, map(found.macros.__getitem__, itertools.count()))
        return Answer(
            json.loads(found.config),
            [macro.decode() for macro in macros],
            found.time_ns,
            bool(found.verified),
            bool(found.audited),
            (text(found.assumptions) or "").splitlines(),
            text(found.from_shape),
            text(found.device),
            text(found.compiler),
            text(found.objective),
            found.value,
            json.loads(found.metrics or "{}"),
        )
    finally:
        native.call("answer_free", pointer)


def store_path(db: str | os.PathLike[str] | None) -> str:
    return os.path.abspath(db or os.environ.get("TUNE_DB") or "tune.db")


def shape_text(shape: Mapping[str, int]) -> str:
    return ",".join(f"{name}={size}" for name, size in shape.items())


def best(
    kernel: str,
    shape: Mapping[str, int] | None = None,
    *,
    db: str | os.PathLike[str] | None = None,
    device: str | None = None,
    nearest: bool = False,
    exact: bool = False,
    limit: str | None = None,
    accept_unaudited: bool = False,
) -> Answer:
    """The winner of the kernel of this name, as `tune best NAME` finds it. Raises NoResult.

    `nearest` lets an untuned shape borrow another's winner, unverified. `exact` refuses an older
    compiler's. Under a `limit` such as "size <= 5000", the best may not have been audited, and is
    then refused unless you `accept_unaudited`.
    """
    if nearest and exact:
        raise InputError("nearest and exact cannot be used together")
    if not isinstance(kernel, str):
        raise TypeError(f"kernel: expected a kernel's name, not {type(kernel).__name__}")
    if not isinstance(shape or {}, Mapping):
        raise TypeError('shape: expected a dict, such as {"M": 64}')
    path, match = store_path(db), 2 if nearest else 1 if exact else 0
    question = kernel, shape_text(shape or {}), device, match
    with native.lock:
        if path not in _stores:
            if len(_stores) == MOST_OPEN_STORES:
                native.call("close", _stores.pop(next(iter(_stores))))
            _stores[path] = native.call("open", path)
        found = native.call(
            "lookup_within", _stores[path], *question, limit, accept_unaudited or not limit
        )
    return take_answer(found)
