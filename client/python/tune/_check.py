"""A check that is a Python function of the kernel's arguments."""

from __future__ import annotations

import inspect
import json
import os
import string
import struct
from collections.abc import Callable, Mapping
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ._arguments import Argument
from ._errors import InputError
from ._native import HOME
from ._types import c_type, evaluate

if TYPE_CHECKING:
    from numpy.typing import NDArray


def _macro_value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


class Check:
    def __init__(
        self, function: Callable[..., Any], arguments: list[Argument], spec: Mapping[str, Any]
    ) -> None:
        self.function = function
        self.arguments = [each for each in arguments if each.keys.get("memory") != "local"]
        self.inouts = [each for each in self.arguments if each.role == "inout"]
        self.prefix = spec.get("macro_prefix", "")
        self.names = [*spec.get("knobs", ()), *spec.get("shape", ())]
        signature = inspect.signature(function)
        extra = list(signature.parameters)[len(self.arguments) :]
        self.keywords = [name for name in extra if name in self.names or name == "before"]
        try:
            signature.bind(*self.arguments, **dict.fromkeys(self.keywords))
        except TypeError as error:
            raise InputError(
                f"check: it gets the kernel's {len(self.arguments)} arguments, but: {error}"
            ) from None

    def source(self) -> str:
        parameters, addresses = [], []
        for i, each in enumerate([*self.arguments, *self.inouts]):
            is_value = each.role in ("scalar", "return")
            kind = c_type(each.dtype) if is_value else "const void *"
            parameters.append(f"{kind} tune_{i}")
            addresses.append(f"{'&' * is_value}tune_{i}")
        macros = [self.prefix + name for name in self.names]
        with open(os.path.join(HOME, "check.c.in")) as file:
            template = string.Template(file.read())
        hide = "".join(f'#pragma push_macro("{name}")\n#undef {name}\n' for name in macros)
        return hide + template.substitute(
            restore="".join(f'#pragma pop_macro("{name}")\n' for name in macros),
            parameters=", ".join(parameters),
            addresses=", ".join(addresses),
            macros=" ".join(f"TUNE_MACRO({name})" for name in macros),
        )

    def fetch(self, stream: IO[bytes], index: int, each: Argument, names: Any) -> NDArray[Any]:
        array = np.empty(evaluate(each.keys.get("size", 1), names), each.dtype)
        stream.write(struct.pack("2q", index, array.nbytes))
        stream.flush()
        if stream.readinto(array.view(np.uint8)) != array.nbytes:  # type: ignore[attr-defined]
            raise EOFError
        if each.value is None or each.value.nbytes != array.nbytes or not each.value.ndim:
            return array
        order: Any = "C" if each.value.flags.c_contiguous else "F"
        return array.reshape(each.value.shape, order=order)

    def gather(self, stream: IO[bytes]) -> tuple[list[Any], dict[str, Any]]:
        texts = stream.readline().decode().split("\t")
        names = dict(zip(self.names, map(_macro_value, texts)))
        values: dict[int, Any] = {}
        for i, each in enumerate(self.arguments):
            if each.role in ("scalar", "return"):
                values[i] = self.fetch(stream, i, each, names)[0]
                names[each.keys["name"]] = values[i].item()
        for i, each in enumerate(self.arguments):
            if i not in values:
                values[i] = self.fetch(stream, i, each, names)
        if "before" in self.keywords:
            originals = enumerate(self.inouts, len(self.arguments))
            names["before"] = [self.fetch(stream, i, each, names) for i, each in originals]
        return [values[i] for i in sorted(values)], {name: names[name] for name in self.keywords}

    def answer(self, stream: IO[bytes]) -> None:
        """Speaks to check.c.in. A dict of metrics passes, and so does None, after assertions."""
        try:
            values, keywords = self.gather(stream)
            with np.errstate(all="ignore"):  # The audit's values are extreme on purpose.
                verdict = self.function(*values, **keywords)
            metrics = verdict if isinstance(verdict, Mapping) else {}
            is_right = verdict is None or verdict is metrics or bool(verdict)
            lines = [f"{name}: {float(value)!r}\n" for name, value in metrics.items()]
            text = "".join(lines) if is_right else f"it returned {verdict}"
        except Exception as error:
            is_right, text = False, f"{type(error).__name__}: {str(error).strip()}"
        stream.write(struct.pack("2q", -1, not is_right) + text.encode(errors="replace")[:4000])
