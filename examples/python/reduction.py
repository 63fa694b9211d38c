"""Tunes an OpenCL reduction. Its partial sums differ with the knobs, so a function checks them."""

import numpy as np

import tune

source = """
kernel void reduce(global float *sums, global const float *x, int n)
{
    local float parts[GROUP];
    int own = get_local_id(0);
    parts[own] = 0;
    for (int i = get_global_id(0); i < n; i += GROUP * GROUPS)
        parts[own] += x[i];
    for (int step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < step)
            parts[own] += parts[own + step];
    }
    if (own == 0)
        sums[get_group_id(0)] = parts[0];
}
"""

x = np.random.default_rng(0).random(200_000, np.float32)
result = tune.run(
    source,
    [tune.Out(np.empty(64, np.float32), size="GROUPS"), x, np.int32(x.size)],
    {"GROUP": [16, 64], "GROUPS": [4, 16, 64]},
    check=lambda sums, x, n: abs(sums.sum() - x.sum(dtype=float)) <= 1e-4 * abs(x).sum(dtype=float),
    global_size=["GROUP * GROUPS"],
    local_size=["GROUP"],
)
print(result)
