"""What a spec's types and sizes come to in Python."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Spellings that numpy lacks, or reads otherwise.
SPELLINGS = {
    "float": "float32",
    "bfloat16": "uint16",
    "int": "intc",
    "unsigned": "uintc",
    "unsigned int": "uintc",
    "char": "int8",
    "signed char": "int8",
    "unsigned char": "uint8",
    "uchar": "uint8",
    "unsigned short": "uint16",
    "uint": "uint32",
    "unsigned long": "uint",
    "long long": "int64",
    "unsigned long long": "uint64",
    "long": "int_",
    "ulong": "uint64",
    "size_t": "uintp",
    "ssize_t": "intp",
    "ptrdiff_t": "intp",
}
FUNCTIONS = {name: getattr(math, name) for name in ("prod", "floor", "ceil", "sqrt", "log2")}


def elements(array: NDArray[Any]) -> NDArray[Any]:
    """A contiguous array's memory, as plain numbers or structs."""
    flat = array.ravel("K")
    if flat.dtype.kind == "c":
        return flat.view(flat.real.dtype)
    return flat.view(np.uint8) if flat.dtype.kind == "b" else flat


def type_keys(dtype: np.dtype[Any], place: str) -> dict[str, Any]:
    """An arg's `type`, or a struct's `fields`."""
    if dtype.names:
        if dtype != np.dtype([(name, dtype[name]) for name in dtype.names], align=True):
            raise InputError(f"{place}: its fields are not laid out as in C; use align=True")
        return {"fields": [_field(name, dtype[name], place) for name in dtype.names]}
    is_number = dtype.kind in "biuf" and dtype.itemsize <= 8 or dtype.char in "FD"
    if not dtype.isnative or not (is_number or dtype.name == "bfloat16"):
        raise TypeError(f"{place}: no kernel takes {dtype}; use .astype() or .view()")
    return {"type": dtype.name}


def _field(name: str, dtype: np.dtype[Any], place: str) -> dict[str, Any]:
    length = {"length": math.prod(dtype.shape)} if dtype.shape else {}
    return {"name": name, "type": "struct", **type_keys(dtype.base, place), **length}


def dtype_of(arg: Mapping[str, Any]) -> np.dtype[Any]:
    name = arg["type"]
    if arg.keys() & {"into", "fields"}:
        raise InputError(
            f"arg '{arg['name']}': Python cannot pass one with `into` or bare `fields`"
        )
    try:
        return np.dtype(SPELLINGS.get(name, name.removesuffix("_t")))
    except TypeError:
        raise InputError(f"arg '{arg['name']}': numpy has no type '{name}'") from None


def c_type(dtype: np.dtype[Any]) -> str:
    names = {"e": "_Float16", "f": "float", "d": "double", "?": "_Bool"}
    if dtype.kind == "c":
        return f"{names[dtype.char.lower()]} _Complex"
    return names.get(dtype.char) or f"__{dtype.name.upper()}_TYPE__"


def evaluate(expression: Any, names: Mapping[str, Any]) -> int:
    """A size from a spec that tune has accepted, whose expressions are a subset of Python's."""
    return int(eval(str(expression), {**FUNCTIONS, **names}))
