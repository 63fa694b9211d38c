"""The kernels of python_autotune.py. Each writes its first argument, and takes its knobs last."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np

Array = Any


class Problem(NamedTuple):
    function: Callable[..., None]
    args: tuple[Array, ...]
    knobs: dict[str, list[int]]
    forget: Callable[[], None] | None = None  # Drops what was compiled for configurations.


def powers(lowest: int, highest: int) -> list[int]:
    return [2**i for i in range(lowest, highest + 1)]


def random(*shape: int) -> Array:
    return np.random.default_rng(sum(shape)).random(shape, np.float32)


@numba.njit(fastmath=True)
def multiply(c: Array, a: Array, b: Array, rows: int, columns: int, depth: int) -> None:
    c[:] = 0
    for top in range(0, c.shape[0], rows):
        for near in range(0, b.shape[0], depth):
            for left in range(0, c.shape[1], columns):
                for i in range(top, min(top + rows, c.shape[0])):
                    sums = c[i, left : left + columns]
                    for k in range(near, min(near + depth, b.shape[0])):
                        factor, row = a[i, k], b[k, left : left + columns]
                        for j in range(len(sums)):
                            sums[j] += factor * row[j]


@numba.njit
def transpose(out: Array, a: Array, outer: int, rows: int, columns: int, by_rows: int) -> None:
    height, width = a.shape
    for band in range(0, width, outer):
        for top in range(0, height, rows):
            for left in range(band, min(band + outer, width), columns):
                bottom, right = min(top + rows, height), min(left + columns, band + outer, width)
                if by_rows:
                    for i in range(top, bottom):
                        for j in range(left, right):
                            out[j, i] = a[i, j]
                else:
                    for j in range(left, right):
                        for i in range(top, bottom):
                            out[j, i] = a[i, j]


@functools.cache
def compile_filter(block: int, taps: int) -> Any:
    @numba.njit(fastmath=True)
    def kernel(y: Array, x: Array, weights: Array) -> None:
        y[:] = 0
        for start in range(0, len(y), block):
            part = y[start : start + block]
            for first in range(0, len(weights), taps):
                window, some = x[start + first :], weights[first:]
                for i in range(block):
                    total = part[i]
                    for k in range(taps):
                        total += some[k] * window[i + k]
                    part[i] = total

    return kernel


def fir(y: Array, x: Array, weights: Array, block: int, taps: int) -> None:
    """Its knobs are constants, so each configuration is compiled."""
    compile_filter(block, taps)(y, x, weights)


KERNELS: dict[str, Callable[[], Problem]] = {
    "multiply": lambda: Problem(
        multiply,
        (random(128, 1024), random(128, 512), random(512, 1024)),
        {"ROWS": powers(0, 7), "COLUMNS": powers(4, 10), "DEPTH": powers(1, 9)},
    ),
    "transpose": lambda: Problem(
        transpose,
        (random(2048, 2048), random(2048, 2048)),
        {"OUTER": powers(6, 11), "ROWS": powers(1, 9), "COLUMNS": powers(1, 9), "BY_ROWS": [0, 1]},
    ),
    "fir": lambda: Problem(
        fir,
        (random(2**18), random(2**18 + 128), random(128)),
        {"BLOCK": powers(4, 13), "TAPS": powers(0, 6)},
        compile_filter.cache_clear,
    ),
}
