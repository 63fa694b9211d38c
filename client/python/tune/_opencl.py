"""Launches an OpenCL winner, through pyopencl."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from ._errors import Error
from ._program import as_list
from ._types import elements, evaluate

if TYPE_CHECKING:
    from ._problem import Problem


def _source(problem: Problem, config: dict[str, Any], shape: Mapping[str, int]) -> str:
    if problem.generator:
        return problem.generator.source(config, shape) or ""
    if "generate" in problem.spec:
        raise Error("an OpenCL winner from `generate` cannot be called; use best.config")
    paths = [os.path.join(problem.folder, path) for path in as_list(problem.spec["source"])]
    return "".join(f'#include "{path}"\n' for path in paths)


def opencl_function(problem: Problem, result: Any) -> Callable[..., Any]:
    """It copies the arrays to the device and back on each call."""
    try:
        import pyopencl as cl
    except ImportError as error:
        raise Error("calling an OpenCL winner needs pyopencl") from error
    spec, names = problem.spec, {**result.shape, **result.best.config}
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    device = next((each for each in devices if each.name.strip() in result.device), None)
    if not device:
        raise Error(f"the winner is for {result.device}, which this machine lacks")
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    flags = [flag.format_map(names) for flag in as_list(spec.get("flags", []))]
    flags += [
        f"-I{os.path.join(problem.folder, each)}" for each in as_list(spec.get("include", []))
    ]
    macros = "".join(
        "#define " + flag[2:].replace("=", " ", 1) + "\n"
        for flag in result.cflags
        if flag.startswith("-D")
    )
    program = cl.Program(context, macros + _source(problem, result.best.config, result.shape))
    kernel = cl.Kernel(program.build(flags, cache_dir=False), problem.entry)
    sizes = [[evaluate(size, names) for size in as_list(spec[key])] for key in ("global", "local")]
    axes = list(itertools.zip_longest(*sizes, fillvalue=1))
    launch = [-(-total // group) * group for total, group in axes], [group for _, group in axes]

    def call(values: list[Any]) -> None:
        given, passed, outputs = iter(values), [], []
        for each in problem.arguments:
            dtype = each.dtype
            if each.role == "scalar":
                passed.append(dtype.type(next(given)))
            elif each.keys.get("memory") == "local":
                passed.append(cl.LocalMemory(evaluate(each.keys["size"], names) * dtype.itemsize))
            else:
                array = elements(next(given))
                passed.append(cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array))
                outputs += [(array, passed[-1])] if each.role in ("out", "inout") else []
        kernel(queue, *launch, *passed)
        for array, buffer in outputs:
            cl.enqueue_copy(queue, array, buffer)

    return call
