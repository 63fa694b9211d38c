"""What sets one call's tuning apart from another's: the shapes and types of its arguments."""

from __future__ import annotations

import enum
import re
from collections.abc import Collection, Hashable, Mapping
from typing import Any

import numpy as np

from ._values import PLAIN, is_array, is_tensor, members

LONGEST_WORD = 32
LONGEST_RECORD = 16  # A longer list or dict is data, whose first item speaks for the rest.
DEEPEST = 4
NUMBERS = {int, float, complex, *np.sctypeDict.values()} - {
    np.bool_,
    np.str_,
    np.bytes_,
    np.void,
    np.object_,
}


def _is_choice(value: Any) -> bool:
    """Such an argument selects what the function does, and so counts by its value."""
    if isinstance(value, str):
        return len(value) <= LONGEST_WORD and value.isidentifier()
    return value is None or isinstance(value, (bool, np.bool_, enum.Enum, np.dtype, type))


def _parts(value: Any) -> list[Any]:
    if isinstance(value, (list, tuple, dict)):
        items = value.values() if isinstance(value, dict) else value
        return list(items) if len(value) <= LONGEST_RECORD else [next(iter(items))]
    return list(members(value).values())


def quick_key(value: Any, depth: int = 0) -> Any:
    """Equal only where describe() would say the same."""
    kind = type(value)
    if kind in NUMBERS:
        return kind
    if isinstance(value, np.ndarray):
        return kind, value.shape, value.dtype, value.strides
    if is_tensor(value):
        return value.shape, value.dtype, value.stride(), value.device
    if _is_choice(value):
        return kind, value
    if hasattr(kind, "shape") or is_array(value) and hasattr(value, "shape"):
        return kind, value.shape, str(getattr(value, "dtype", "")), getattr(value, "strides", None)
    parts = () if kind in PLAIN or depth == DEEPEST else _parts(value)
    size = len(value) if hasattr(kind, "__len__") else None
    return kind, size, *[quick_key(part, depth + 1) for part in parts]


def _layout(value: Any) -> str:
    if is_tensor(value):
        return f"{value.device.type} {value.is_contiguous()}"
    flags = getattr(value, "flags", None)
    names = ("c_contiguous", "f_contiguous")
    return next((name for name in names if getattr(flags, name, False)), "")


def describe(name: str, value: Any, shape: dict[str, int], depth: int = 0) -> str:
    """Adds its sizes to the shape, as x_0 and x_1, and returns its type."""
    kind = type(value)
    if kind in NUMBERS or _is_choice(value):
        return kind.__name__ if kind in NUMBERS else repr(value)
    if hasattr(kind, "shape") or is_array(value) and hasattr(value, "shape"):
        shape.update({f"{name}_{axis}": int(size) for axis, size in enumerate(value.shape)})
        return f"{kind.__name__} {getattr(value, 'dtype', '')} {len(value.shape)} {_layout(value)}"
    if hasattr(kind, "__len__"):
        shape[f"{name}_0"] = len(value)
    parts = () if kind in PLAIN or depth == DEEPEST else _parts(value)
    inner = [describe(f"{name}_at{i}", part, shape, depth + 1) for i, part in enumerate(parts)]
    return f"{kind.__name__} {inner}"


def describe_call(
    arguments: Mapping[str, Any], by_value: Collection[str]
) -> tuple[dict[str, int], str]:
    """The shape of a call's task, and the types that go into its version."""
    shape: dict[str, int] = {}
    types = []
    for name, value in arguments.items():
        variable = re.sub(r"\W", "_", name, flags=re.ASCII)
        if name not in by_value or is_array(value) or isinstance(value, (list, dict, set)):
            types.append(describe(variable, value, shape))
        elif isinstance(value, (int, np.integer)) and abs(int(value)) < 2**53:
            shape[variable] = int(value)
            types.append(type(value).__name__)
        else:
            types.append(re.sub(r" at 0x\w+", "", repr(value)))
    return shape, repr(types)


def value_key(value: Any) -> Hashable:
    """For an argument that counts by its value."""
    return None if is_array(value) or isinstance(value, (list, dict, set)) else value
