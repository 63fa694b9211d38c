"""Reads, restores and varies the arguments and results of a callable that is being tuned."""

from __future__ import annotations

import array
import collections
import copy
import dataclasses
import operator
import sys
from collections.abc import Callable, Iterator
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

PLAIN = {int, float, bool, complex, str, bytes, type(None)}
BUFFERS = (np.ndarray, bytearray, memoryview, array.array)


def is_tensor(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def is_array(value: Any) -> bool:
    return (
        isinstance(value, BUFFERS)
        or is_tensor(value)
        or hasattr(type(value), "__cuda_array_interface__")
    )


def read(value: Any) -> NDArray[Any]:
    """An array's contents on the host, perhaps as a view."""
    if is_tensor(value):
        tensor = value.detach().cpu()
        return (tensor.float() if "bfloat16" in str(value.dtype) else tensor).numpy()
    for name in "copy_to_host", "get":  # numba's and CuPy's.
        if hasattr(value, name):
            return getattr(value, name)()
    return np.asarray(value)


def write(value: Any, contents: NDArray[Any]) -> None:
    if is_tensor(value):
        value.data.copy_(sys.modules["torch"].from_numpy(contents))
    elif isinstance(value, BUFFERS):
        np.asarray(value)[...] = contents
    else:
        (getattr(value, "copy_to_device", None) or value.set)(contents)


def members(value: Any) -> dict[Any, Any]:
    """What it holds that may matter to a call. Of an ordinary object, that is only its arrays."""
    if isinstance(value, (list, tuple)):
        return {} if set(map(type, value)) <= PLAIN else dict(enumerate(value))
    if isinstance(value, dict):
        return value
    if isinstance(value, (type, ModuleType)) or not hasattr(value, "__dict__") or is_array(value):
        return {}
    if is_record(value):
        return vars(value)
    return {name: item for name, item in vars(value).items() if is_array(item)}


def is_record(value: Any) -> bool:
    return isinstance(value, SimpleNamespace) or dataclasses.is_dataclass(type(value))


def walk(name: str, value: Any, above: tuple[int, ...] = ()) -> Iterator[tuple[str, Any]]:
    """The value and all within it, with names such as "x[0]"."""
    if id(value) not in above:
        yield name, value
        for key, item in members(value).items():
            yield from walk(f"{name}[{key!r}]", item, (*above, id(value)))


def _same_bytes(one: NDArray[Any], other: NDArray[Any]) -> bool:
    if one.dtype.itemsize in (1, 2, 4, 8) and not one.dtype.hasobject:
        unsigned = f"u{one.dtype.itemsize}"
        return np.array_equal(one.view(unsigned), other.view(unsigned))
    return one.tobytes() == other.tobytes()


def _items(container: Any) -> list[Any]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


class Snapshot:
    """The arguments' contents, to be put back after calls that change them."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        self.arguments = arguments
        self.arrays: list[tuple[Any, NDArray[Any]]] = []
        self.containers: list[tuple[Any, Any]] = []
        self.within = {
            id(each): each for name, value in arguments.items() for _, each in walk(name, value)
        }
        for each in self.within.values():
            if is_array(each):
                self.arrays.append((each, np.array(read(each))))
            elif (
                isinstance(each, (list, dict, set, collections.deque))
                or is_record(each)
                and hasattr(each, "__dict__")
            ):
                container = vars(each) if is_record(each) else each
                self.containers.append((container, container.copy()))

    def restorer(self) -> Callable[[], None] | None:
        """A function that puts back what now differs, or None if nothing does."""
        arrays = [pair for pair in self.arrays if not _same_bytes(read(pair[0]), pair[1])]
        containers = [
            (live, saved)
            for live, saved in self.containers
            if len(live) != len(saved) or not all(map(operator.is_, _items(live), _items(saved)))
        ]

        def restore() -> None:
            for live, contents in arrays:
                write(live, contents)
            for live, saved in containers:
                live.clear()
                (live.update if isinstance(live, (dict, set)) else live.extend)(saved)

        return restore if arrays or containers else None

    def varied(self, change: Callable[[NDArray[Any]], NDArray[Any]]) -> Snapshot:
        """Of copies, with the reals changed. Other threads may be reading the arguments."""
        copies: dict[int, Any] = {}
        for each in self.within.values():
            is_container = isinstance(each, (list, tuple, dict, set, collections.deque))
            if not (is_container or is_record(each) or is_array(each)):
                shared = getattr(each, "__dict__", {}).values() if members(each) else [each]
                copies.update(
                    {
                        id(item): item
                        for item in shared
                        if id(item) not in self.within or item is each
                    }
                )
        for live, contents in self.arrays:
            twin = copies[id(live)] = (
                live.detach().clone() if is_tensor(live) else copy.deepcopy(live)
            )
            if contents.dtype.kind in "fc":
                with np.errstate(all="ignore"):  # An output may hold anything.
                    write(twin, np.asarray(change(contents), contents.dtype))
        return Snapshot(copy.deepcopy(self.arguments, copies))


def other_values() -> Callable[[NDArray[Any]], NDArray[Any]]:
    """Keeps an array's zeros, order and symmetry, unless it is one constant, which shows little."""
    random = np.random.default_rng(0)

    def change(contents: NDArray[Any]) -> NDArray[Any]:
        if contents.size > 1 and (contents == contents.flat[0]).all():
            return random.uniform(0.5, 1.5, contents.shape)
        return contents * random.uniform(0.5, 0.9)

    return change


def nudged(nudge: float, seed: int) -> Callable[[NDArray[Any]], NDArray[Any]]:
    random = np.random.default_rng(seed)
    return lambda contents: contents * (1 + nudge * random.choice([-1, 1], contents.shape))


def numbers(value: Any) -> NDArray[Any] | None:
    """What stands for a value itself, apart from its members, when results are compared."""
    if is_array(value) or hasattr(type(value), "__array__"):
        found = read(value) if is_array(value) else np.asarray(value)
        if found.dtype.kind in "biufc":
            return found
        value = found.tolist()
    elif members(value) or isinstance(value, dict):
        return None
    elif isinstance(value, (int, float, complex, list, tuple)):
        found = np.asarray(value)
        if found.dtype.kind in "biufc":
            return found
    if isinstance(value, (set, frozenset)):
        value = sorted(map(repr, value))
    text = repr(value)
    return None if " at 0x" in text else np.frombuffer(text.encode(errors="replace"), np.uint8)
