"""Times the operators of loops.py in turns, and checks each against numpy in double precision."""

import ctypes
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.pop("OPENBLAS_CORETYPE", None)  # So that it picks its best code for this processor.
os.environ.pop("OPENBLAS_L2_SIZE", None)

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

HERE = Path(__file__).resolve().parent
FLAGS = ["-O3", "-march=native", "-mprefer-vector-width=512"]
ROUNDS = 15
CALLS = 3  # In a turn, so that each kernel is timed with warm caches.
MOST_ERROR = 1e-4  # Of the largest output.


def softmax(scores: Any) -> Any:
    powers = np.exp(scores - scores.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def windows(image: Any) -> Any:
    return sliding_window_view(image, (3, 3), (1, 2))


# The shapes of each one's inputs, and its output from them.
OPERATORS: dict[str, tuple[list[tuple[int, ...]], Callable[..., Any]]] = {
    "matmul": ([(512, 640), (640, 768)], lambda a, b: a @ b),
    "dense_relu": ([(128, 1024), (1024, 1024), (1024,)], lambda x, w, b: (x @ w.T + b).clip(0)),
    "conv2d": (
        [(64, 58, 58), (64, 64, 3, 3)],
        lambda image, w: np.einsum("cyxrs,ocrs->oyx", windows(image), w, optimize=True),
    ),
    "depthwise": (
        [(128, 114, 114), (128, 3, 3)],
        lambda image, w: np.einsum("cyxrs,crs->cyx", windows(image), w),
    ),
    "attention": ([(512, 64), (512, 64)], lambda q, key: softmax(q @ key.T / 8)),
}


def aligned(values: Any) -> Any:
    """As floats at a multiple of 64 bytes, which TVM's kernels need."""
    spare = np.empty(values.size + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    array = spare[start : start + values.size].reshape(values.shape)
    array[...] = values
    return array


def build(source: Path, flags: list[str], library: Path, links: list[str]) -> Any:
    """Linked apart, since -ffast-math there would turn on flush-to-zero for all."""
    made = library.with_suffix(".o")
    subprocess.run(["gcc", *flags, "-fPIC", "-c", source, "-o", made], check=True)
    subprocess.run(["gcc", "-shared", made, *links, "-lm", "-o", library], check=True)
    return ctypes.CDLL(str(library))


def build_openblas(folder: Path) -> Any:
    import scipy_openblas32

    home = scipy_openblas32.get_lib_dir()
    return build(
        HERE / "loops/openblas.c",
        [*FLAGS, "-ffast-math", "-DSGEMM=scipy_cblas_sgemm"],
        folder / "openblas.so",
        [f"-L{home}", f"-Wl,-rpath,{home}", "-lscipy_openblas"],
    )


def kernels(source: Path, folder: Path, arrays: list[Any]) -> dict[str, Callable[[], None]]:
    libraries = {
        "gcc": build(source, FLAGS, folder / "gcc.so", []),
        "fast-math": build(source, [*FLAGS, "-ffast-math"], folder / "fast-math.so", []),
        "openblas": build_openblas(folder),
    }
    if (folder / "tuned.c").exists():
        flags = [f"@{folder}/tuned.flags"]
        libraries["tune"] = build(folder / "tuned.c", flags, folder / "tune.so", [])
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays]

    def bind(function: Any) -> Callable[[], None]:
        return lambda: function(*pointers)

    calls = {
        name: bind(getattr(library, source.stem))
        for name, library in libraries.items()
        if hasattr(library, source.stem)
    }
    if (folder / "tvm.so").exists():
        import loops_tvm

        calls["tvm"] = loops_tvm.load(folder, arrays)
    return calls


def call_ms(call: Callable[[], None]) -> float:
    start = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - start)


def measure(source: Path, folder: Path) -> dict[str, Any]:
    """For each kernel that can be built: its median turn in ms, and whether it is right."""
    shapes, compute = OPERATORS[source.stem]
    rng = np.random.default_rng(1)
    inputs = [aligned(rng.uniform(-1, 1, shape)) for shape in shapes]
    expected = compute(*(array.astype(np.float64) for array in inputs))
    output = aligned(expected)
    calls = kernels(source, folder, [*inputs, output])
    results: dict[str, Any] = {}
    for name, call in calls.items():
        output.fill(np.nan)
        call()
        error = float(np.abs(output - expected).max() / np.abs(expected).max())
        results[name] = {"error": error, "right": error <= MOST_ERROR}
    turns = [
        {name: min(call_ms(call) for _ in range(CALLS)) for name, call in calls.items()}
        for _ in range(ROUNDS)
    ]
    for name in calls:
        results[name]["ms"] = statistics.median(turn[name] for turn in turns)
    return results
