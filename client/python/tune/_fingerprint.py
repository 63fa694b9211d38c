"""A callable's version: a hash of its code, and of the code and constants that it uses."""

from __future__ import annotations

import dis
import functools
import hashlib
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# Where wrappers keep the function: functools, numba, Triton, and bound methods.
WRAPPED = ("__wrapped__", "py_func", "fn", "__func__")


def is_installed(module_name: str | None) -> bool:
    path = getattr(sys.modules.get(module_name or ""), "__file__", None) or ""
    top = (module_name or "").partition(".")[0]
    return top != "__main__" and (top in sys.stdlib_module_names or "-packages/" in path)


def is_constant(value: Any, types: tuple[type, ...]) -> bool:
    if isinstance(value, tuple):
        return all(is_constant(item, types) for item in value)
    return isinstance(value, (*types, np.number))


class Fingerprint:
    def __init__(self, root: Any, global_types: tuple[type, ...]) -> None:
        self.hash = hashlib.sha256()
        self.seen: dict[int, Any] = {}
        self.home = getattr(root, "__module__", None) or ""
        self.global_types = global_types

    def add(self, *parts: Any) -> None:
        self.hash.update(repr(parts).encode(errors="replace"))

    def is_foreign(self, module_name: str | None) -> bool:
        """True for another package's code, for which that package's version stands."""
        top = (module_name or "").partition(".")[0]
        if top == self.home.partition(".")[0] or not is_installed(module_name):
            return False
        self.add(top, str(getattr(sys.modules.get(top), "__version__", "")))
        return True

    def add_code(self, code: CodeType, names: list[str], changed: set[str]) -> None:
        self.add(code.co_code, code.co_names, code.co_varnames)
        names += code.co_names
        stores = ("STORE_GLOBAL", "STORE_DEREF")
        changed.update(step.argval for step in dis.get_instructions(code) if step.opname in stores)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self.add_code(constant, names, changed)
            else:
                self.add(
                    sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant
                )

    def add_function(self, function: FunctionType) -> None:
        names: list[str] = []
        changed: set[str] = set()  # Such as counters, which are no constants.
        self.add_code(function.__code__, names, changed)
        local = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            if name not in changed and "empty" not in repr(cell):
                local.append(cell.cell_contents)
        for value in local:
            self.add_value(value, (int, float, str), names)
        self.add_members(function.__globals__, [name for name in names if name not in changed])

    def add_members(self, scope: Any, names: list[str]) -> None:
        for name in dict.fromkeys(names):
            if name in scope:
                self.add_value(scope[name], self.global_types, names)

    def add_value(self, value: Any, types: tuple[type, ...], names: list[str]) -> None:
        if is_constant(value, types):
            self.add(value)
        elif id(value) not in self.seen:
            self.seen[id(value)] = value
            if isinstance(value, ModuleType):
                if not self.is_foreign(value.__name__):
                    self.add_members(vars(value), names)
            elif callable(value):
                self.add_callable(value, types)

    def add_callable(self, value: Any, types: tuple[type, ...]) -> None:
        parts = [getattr(value, name, None) for name in WRAPPED]
        if isinstance(value, functools.partial):
            parts += [value.func, *value.args, *value.keywords.values()]
        elif isinstance(value, FunctionType):
            if not self.is_foreign(value.__globals__.get("__name__")):
                self.add_function(value)
        else:
            kind = value if isinstance(value, type) else type(value)
            parts += [] if self.is_foreign(kind.__module__) else vars(kind).values()
            options = getattr(value, "targetoptions", None)  # numba's, such as fastmath.
            parts += sorted(options.items()) if isinstance(options, dict) else []
        for part in parts:
            self.add_value(part, (*types, str), [])


def fingerprint(function: Any, *, with_strings: bool = False) -> str:
    """Global strings count only if asked: in a generator they are code, elsewhere often paths."""
    state = Fingerprint(function, (int, float, str) if with_strings else (int, float))
    state.add_value(function, (int, float), [])
    return state.hash.hexdigest()
