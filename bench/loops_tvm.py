"""Tunes one operator of loops.py with TVM's MetaSchedule, on one thread, and keeps its kernel."""

import json
import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["TVM_NUM_THREADS"] = "1"

import tvm
from tvm import te
from tvm.ir.utils import derived_object
from tvm.s_tir import meta_schedule as ms


def matmul() -> list[Any]:
    a, b = te.placeholder((512, 640), name="A"), te.placeholder((640, 768), name="B")
    k = te.reduce_axis((0, 640), "k")
    return [a, b, te.compute((512, 768), lambda i, j: te.sum(a[i, k] * b[k, j], k), "C")]


def dense_relu() -> list[Any]:
    x, w = te.placeholder((128, 1024), name="X"), te.placeholder((1024, 1024), name="W")
    bias, k = te.placeholder((1024,), name="bias"), te.reduce_axis((0, 1024), "k")
    sums = te.compute((128, 1024), lambda i, j: te.sum(x[i, k] * w[j, k], k), "sums")
    return [x, w, bias, te.compute(sums.shape, lambda i, j: te.max(sums[i, j] + bias[j], 0.0), "Y")]


def conv2d() -> list[Any]:
    image, w = te.placeholder((64, 58, 58), name="image"), te.placeholder((64, 64, 3, 3), name="w")
    c, r, s = (te.reduce_axis((0, n), name) for n, name in ((64, "c"), (3, "r"), (3, "s")))

    def element(o: Any, y: Any, x: Any) -> Any:
        return te.sum(image[c, y + r, x + s] * w[o, c, r, s], [c, r, s])

    return [image, w, te.compute((64, 56, 56), element, "out")]


def depthwise() -> list[Any]:
    image, w = te.placeholder((128, 114, 114), name="image"), te.placeholder((128, 3, 3), name="w")
    r, s = te.reduce_axis((0, 3), "r"), te.reduce_axis((0, 3), "s")

    def element(c: Any, y: Any, x: Any) -> Any:
        return te.sum(image[c, y + r, x + s] * w[c, r, s], [r, s])

    return [image, w, te.compute((128, 112, 112), element, "out")]


def attention() -> list[Any]:
    q, key = te.placeholder((512, 64), name="Q"), te.placeholder((512, 64), name="Key")
    k, m, n = (
        te.reduce_axis((0, size), name) for size, name in ((64, "k"), (512, "m"), (512, "n"))
    )
    sums = te.compute((512, 512), lambda i, j: te.sum(q[i, k] * key[j, k], k), "sums")
    scores = te.compute(sums.shape, lambda i, j: sums[i, j] * 0.125, "scores")
    top = te.compute((512,), lambda i: te.max(scores[i, m], axis=m), "top")
    powers = te.compute(sums.shape, lambda i, j: te.exp(scores[i, j] - top[i]), "powers")
    total = te.compute((512,), lambda i: te.sum(powers[i, n], n), "total")
    return [q, key, te.compute(sums.shape, lambda i, j: powers[i, j] / total[i], "P")]


OPERATORS = {each.__name__: each for each in (matmul, dense_relu, conv2d, depthwise, attention)}


@derived_object
class Deadline(ms.measure_callback.PyMeasureCallback):
    """MetaSchedule has no time limit. This ends it after the first batch that finishes past one."""

    def __init__(self, end: float) -> None:
        self.end = end

    def apply(self, *_: Any) -> None:
        if time.monotonic() > self.end:
            raise TimeoutError


def tune(name: str, seconds: float, folder: Path) -> None:
    """Leaves tvm.so and tvm.json in the folder."""
    cpu = tvm.target.codegen.llvm_get_system_cpu()
    target = tvm.target.Target({"kind": "llvm", "mcpu": cpu, "num-cores": 1})
    function = te.create_prim_func(OPERATORS[name]()).with_attr("global_symbol", "main")
    shutil.rmtree(folder / "tvm", ignore_errors=True)
    (folder / "tvm").mkdir(parents=True)
    database = ms.database.JSONDatabase(work_dir=str(folder / "tvm"))
    start = time.monotonic()
    callbacks = [*ms.MeasureCallback.create("default"), Deadline(start + seconds)]
    try:
        ms.tune_tir(
            function,
            target,
            str(folder / "tvm"),
            max_trials_global=10**6,
            database=database,
            measure_callbacks=callbacks,
            num_tuning_cores=1,
            seed=1,
        )
    except RuntimeError:  # As which TVM passes on the deadline's exception.
        if time.monotonic() < start + seconds:
            raise
    record = {"seconds": time.monotonic() - start, "trials": len(database)}
    schedule = ms.tir_integration.compile_tir(database, function, target)
    tvm.tirx.build(schedule.mod, target=target).export_library(str(folder / "tvm.so"))
    (folder / "tvm.json").write_text(json.dumps(record))


def load(folder: Path, arrays: list[Any]) -> Callable[[], None]:
    """The kept kernel, called on the arrays' own memory."""
    function = tvm.runtime.load_module(str(folder / "tvm.so"))["main"]
    tensors = [tvm.runtime.from_dlpack(array) for array in arrays]
    return lambda: function(*tensors)


if __name__ == "__main__":
    tune(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3]))
