"""Tunes the work-groups of an OpenCL stencil. The default configuration gives the right outputs."""

import numpy as np

import tune

source = """
kernel void smooth(global float *out, global const float *in)
{
    int x = get_global_id(0), y = get_global_id(1), at = y * W + x;
    if (x > 0 && x < W - 1 && y > 0 && y < H - 1)
        out[at] = 0.2f * (in[at] + in[at - 1] + in[at + 1] + in[at - W] + in[at + W]);
}
"""

grid = np.random.default_rng(0).random((500, 1000), np.float32)
result = tune.run(
    source,
    [tune.InOut(np.zeros_like(grid)), grid],
    {"GROUP_X": [8, 32, 128], "GROUP_Y": [1, 4]},
    shape={"H": 500, "W": 1000},
    global_size=["W", "H"],
    local_size=["GROUP_X", "GROUP_Y"],
)
print(result)
