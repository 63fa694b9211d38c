"""Turns numpy's arrays and scalars into a spec's args."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._errors import InputError
from ._types import dtype_of, type_keys

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


class In:
    """An array that the kernel reads. `keys` are a spec's for an arg, such as `align=64`."""

    role = "in"

    def __init__(self, array: NDArray[Any], **keys: Any) -> None:
        self.array = array
        self.keys = keys


class Out(In):
    """One that it writes, every element. Only its type and size matter."""

    role = "out"


class InOut(In):
    """One that it reads and writes, or writes in part."""

    role = "inout"


class Scratch(In):
    """One whose contents matter neither before nor after."""

    role = "scratch"


class Return(In):
    """Stands last, for the function's result."""

    role = "return"

    def __init__(self, dtype: DTypeLike, **keys: Any) -> None:
        super().__init__(np.zeros((), dtype), **keys)


class Argument:
    """One of a kernel's parameters: its `keys` in the spec, and the caller's value if any."""

    def __init__(self, given: Any, name: str, place: str) -> None:
        self.place = place
        self.value: Any = None
        self.expected: NDArray[Any] | None = None
        self.keys: dict[str, Any] = {"name": name}
        self.shape: dict[str, int] = {}  # The variables that it brings.
        if isinstance(given, Mapping):
            self.keys.update(given)
        elif isinstance(given, np.generic):
            self.take_scalar(given)
        elif isinstance(given, (In, np.ndarray)):
            self.take_array(given if isinstance(given, In) else In(given))
        elif isinstance(given, (int, float)):
            sample = "np.int32" if isinstance(given, int) else "np.float32"
            raise TypeError(f"{place}: give the kernel's type for it, as in {sample}({given})")
        else:
            raise TypeError(
                f"{place}: expected a numpy array or scalar, tune.Out(array) or a dict, "
                f"not {type(given).__name__}"
            )

    def take_scalar(self, scalar: np.generic) -> None:
        self.value = scalar
        self.keys.update(type_keys(scalar.dtype, self.place))
        number: Any = scalar.item()
        if scalar.dtype.names:
            raise TypeError(f"{self.place}: give a struct that is passed by value as a dict")
        if isinstance(number, int) and abs(number) < 2**53:
            self.shape[self.keys["name"]] = int(number)
            self.keys["value"] = self.keys["name"]
        elif isinstance(number, complex):
            self.keys["value"] = [number.real, number.imag]
        else:
            self.keys["value"] = str(number) if isinstance(number, int) else float(number)

    def take_array(self, given: In) -> None:
        array = self.value = given.array
        if not isinstance(array, np.ndarray):
            raise TypeError(f"{self.place}: expected a numpy array, not {type(array).__name__}")
        if not array.flags.forc:
            raise InputError(f"{self.place}: it is not contiguous; use np.ascontiguousarray()")
        self.keys.update({**type_keys(array.dtype, self.place), "role": given.role, **given.keys})
        if "type" not in self.keys:
            raise InputError(f'{self.place}: name its C type, as in tune.In(x, type="struct ray")')
        if given.role != "return" and "size" not in self.keys:
            self.keys["size"] = f"size_of_{self.keys['name']}"
            self.shape[self.keys["size"]] = array.size

    @property
    def dtype(self) -> np.dtype[Any]:
        return dtype_of(self.keys) if self.value is None else self.value.dtype

    @property
    def is_real(self) -> bool:
        return re.search("float|double|half|complex", str(self.keys.get("type"))) is not None

    @property
    def role(self) -> str:
        return "scalar" if "value" in self.keys else self.keys.get("role", "in")

    @property
    def is_sample(self) -> bool:
        return self.value is not None and self.role in ("in", "inout") and "fill" not in self.keys

    def expect(self, given: Any, place: str) -> None:
        """Lays the right values out as the argument is. A plain array becomes an output."""
        right = np.asarray(given)
        if self.role in ("scalar", "scratch"):
            raise InputError(f"{place}: {self.place} is no output, so give None for it")
        if self.role == "in":
            self.keys["role"] = "inout"
        model = self.value if self.value is not None else np.empty(right.size, self.dtype)
        if right.ndim and right.size != model.size:
            raise InputError(
                f"{place}: it has {right.size} elements, and {self.place} {model.size}"
            )
        if right.ndim > 1 and model.ndim > 1 and right.shape != model.shape:
            raise InputError(
                f"{place}: its shape is {right.shape}, and {self.place}'s {model.shape}"
            )
        if (right.dtype, right.shape, right.strides) == (model.dtype, model.shape, model.strides):
            self.expected = right
            return
        right = right.reshape(model.shape) if right.ndim else right
        self.expected = np.empty_like(model)
        if (
            np.can_cast(right.dtype, model.dtype, "same_kind")
            or right.dtype.kind in "iuf"
            and not model.dtype.names
        ):
            self.expected[...] = right
            if model.dtype.kind not in "iub" or np.array_equiv(self.expected, right):
                return
        raise InputError(f"{place}: its values do not fit {self.place}'s type, {model.dtype}")


def read_arguments(args: Sequence[Any] | Mapping[str, Any]) -> list[Argument]:
    if isinstance(args, Mapping):
        return [Argument(value, name, f"args[{name!r}]") for name, value in args.items()]
    if not isinstance(args, (list, tuple)):
        raise TypeError(f"args: expected a list or a dict, not {type(args).__name__}")
    return [Argument(value, f"arg{i}", f"args[{i}]") for i, value in enumerate(args)]


def take_expected(arguments: list[Argument], expected: Any, key: str = "expected") -> None:
    if isinstance(expected, Mapping):
        names = [argument.keys["name"] for argument in arguments]
        for name in expected.keys() - names:
            raise InputError(f"{key}[{name!r}]: no argument has that name")
        expected = [expected.get(name) for name in names]
    if not isinstance(expected, (list, tuple)) or len(expected) != len(arguments):
        raise InputError(
            f"{key}: expected a list of {len(arguments)}, one for each argument and None for inputs"
        )
    for i, (argument, right) in enumerate(zip(arguments, expected)):
        if right is not None:
            argument.expect(right, f"{key}[{i}]")


def take_reference(arguments: list[Argument], reference: Any) -> None:
    """Calls it on copies. It writes the outputs in place, or returns them."""
    outputs = [each for each in arguments if each.role in ("out", "inout", "return")]
    values = {}
    for each in arguments:
        if each.value is None:
            raise InputError(f"reference: a function needs a numpy value for {each.place}")
        if each.role == "in":
            values[each] = each.value.view()
            values[each].flags.writeable = False
        elif each.role != "return":
            values[each] = each.value.copy("K")
    returned = reference(*values.values())
    rights = [] if returned is None else returned if isinstance(returned, tuple) else [returned]
    if len(rights) != len(outputs):
        rights = [*(values[each] for each in outputs if each in values), *rights]
    if len(rights) != len(outputs) or not outputs:
        raise InputError(
            "reference: it must write or return each tune.Out, tune.InOut and tune.Return, "
            f"of which there are {len(outputs)}"
        )
    for each, right in zip(outputs, rights):
        each.expect(right, "reference")
