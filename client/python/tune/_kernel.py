"""Builds a winner, and calls it on numpy's arrays."""

from __future__ import annotations

import ctypes
import os
import tempfile
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._arguments import Argument
from ._errors import Error, InputError
from ._opencl import opencl_function
from ._problem import Problem, plain_name
from ._types import evaluate

Converter = Callable[[Any], Any]


def _scalar_converter(each: Argument, names: Mapping[str, Any], shape: Any) -> Converter:
    """An integer may decide how much is read or written, so it keeps its tuned value."""
    dtype, expression = each.dtype, each.keys["value"]
    if dtype.kind in "fc":
        return float if dtype.kind == "f" else complex
    tuned = evaluate(expression, names)
    uses_knobs = set(compile(str(expression), "", "eval").co_names) & (names.keys() - shape)

    def convert(value: Any) -> int:
        if not uses_knobs and (value != tuned or isinstance(value, float)):
            raise InputError(f"{each.place}: the winner was verified for {tuned}, not {value!r}")
        return tuned

    return convert


def _array_checker(each: Argument, names: Mapping[str, Any]) -> Converter:
    dtype = each.dtype
    size = evaluate(each.keys["size"], names) * dtype.itemsize
    order = "C" if each.value is None or each.value.flags.c_contiguous else "F"
    needs = [order, "ALIGNED"] + ["WRITEABLE"] * (each.role != "in")
    mask = sum({"C": 1, "F": 2, "ALIGNED": 0x100, "WRITEABLE": 0x400}[need] for need in needs)
    align = each.keys.get("align", 0)

    def check(array: Any) -> Any:
        if not isinstance(array, np.ndarray) or array.dtype != dtype:
            found = getattr(array, "dtype", type(array).__name__)
            raise TypeError(f"{each.place}: expected an array of {dtype}, not {found}")
        if array.nbytes < size:
            count = size // dtype.itemsize
            raise InputError(f"{each.place}: expected {count} elements, not {array.size}")
        if array.flags.num & mask != mask or align and array.ctypes.data % align:
            raise InputError(
                f"{each.place}: expected an array that is contiguous in {order} order, aligned, "
                "and unless it is an input, writeable"
            )
        return array

    return check


def _build(problem: Problem, ask: Callable[..., str]) -> ctypes.CDLL:
    library = os.path.join(tempfile.mkdtemp(dir=problem.temporary), "libwinner.so")
    ask("build", f"--output={library}", "--strict", "--tolerance=0")
    return ctypes.CDLL(library)


def _address(array: Any) -> int:
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # Several times the quicker.
    except (TypeError, ValueError):
        return int(array.ctypes.data)


def _cpu_function(problem: Problem, ask: Callable[..., str]) -> Callable[..., Any]:
    function = _build(problem, ask)[plain_name(problem.entry)]
    types, is_array = [], []
    function.restype = None
    for each in problem.arguments:
        is_value = each.role in ("scalar", "return")
        kind: Any = np.ctypeslib.as_ctypes_type(each.dtype) if is_value else ctypes.c_void_p
        if each.role == "return":
            function.restype = kind
        else:
            types.append(kind)
            is_array.append(not is_value)
    function.argtypes = types
    return lambda values: function(*[_address(v) if a else v for v, a in zip(values, is_array)])


def load_kernel(problem: Problem, result: Any, ask: Callable[..., str]) -> Callable[..., Any]:
    shape, names = result.shape, {**result.shape, **result.best.config}
    if problem.language in ("cuda", "command") or not problem.arguments:
        raise Error("only a CPU's or OpenCL's winner can be called; use best.config, or cflags")
    is_opencl = problem.language == "opencl"
    function = opencl_function(problem, result) if is_opencl else _cpu_function(problem, ask)
    converters = [
        _scalar_converter(each, names, shape)
        if each.role == "scalar"
        else _array_checker(each, names)
        for each in problem.arguments
        if each.role != "return" and each.keys.get("memory") != "local"
    ]

    def kernel(*args: Any) -> Any:
        if len(args) != len(converters):
            raise TypeError(f"the kernel takes {len(converters)} arguments, not {len(args)}")
        return function([convert(arg) for convert, arg in zip(converters, args)])

    return kernel
