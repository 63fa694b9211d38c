"""Tunes a convolution's tiles, with a naive Python function as the reference."""

import numpy as np

import tune

source = """
void convolve(float *out, const float *image, const float *weights)
{
    for (int y = 0; y < H; y += ROWS)
        for (int x = 0; x < W; x += COLUMNS) {
            float tile[ROWS][COLUMNS] = {0};
            for (int tap = 0; tap < K * K; tap++)
                for (int i = 0; i < ROWS; i++)
                    for (int j = 0; j < COLUMNS; j++)
                        tile[i][j] += weights[tap] *
                                      image[(y + i + tap / K) * (W + K - 1) + x + j + tap % K];
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < COLUMNS; j++)
                    out[(y + i) * W + x + j] = tile[i][j];
        }
}
"""


def naive(out: np.ndarray, image: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return sum(w * image[i : i + 256, j : j + 256] for (i, j), w in np.ndenumerate(weights))


random = np.random.default_rng(0)
image, weights = random.random((262, 262), np.float32), random.random((7, 7), np.float32)
result = tune.run(
    source,
    [tune.Out(np.empty((256, 256), np.float32)), image, weights],
    {"ROWS": [1, 2, 4, 8], "COLUMNS": [4, 16, 32, 64]},
    constraints=lambda ROWS, COLUMNS: ROWS * COLUMNS <= 128,
    reference=naive,
    shape={"H": 256, "W": 256, "K": 7},
    flags=["-O3", "-march=native"],
)
print(result)
