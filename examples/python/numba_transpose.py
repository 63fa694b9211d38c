"""Tunes a numba kernel in this process. The next process starts with the winner."""

import numba
import numpy as np

import tune


@tune.autotune(knobs={"ROWS": [1, 4, 16, 64], "COLUMNS": [8, 32, 128]})
@numba.njit
def transpose(out: np.ndarray, a: np.ndarray, ROWS: int, COLUMNS: int) -> None:
    height, width = a.shape
    for top in range(0, height, ROWS):
        for left in range(0, width, COLUMNS):
            for j in range(left, min(left + COLUMNS, width)):
                for i in range(top, min(top + ROWS, height)):
                    out[j, i] = a[i, j]


a = np.random.default_rng(0).random((1000, 700))
out = np.empty((700, 1000))
transpose(out, a)
assert np.array_equal(out, a.T)
print(transpose.tuning(out, a).best)
