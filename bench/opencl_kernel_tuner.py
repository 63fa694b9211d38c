"""Tunes bench/opencl.py's spec with Kernel Tuner's defaults, verification on, and prints the times.

python bench/opencl_kernel_tuner.py SPEC
"""

import json
import sys
from pathlib import Path

import numpy as np
from kernel_tuner import tune_kernel


def main() -> None:
    path = Path(sys.argv[1])
    spec = json.loads(path.read_text())
    size = spec["shape"]["M"]
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, size, size)).astype(np.float32)
    results, _ = tune_kernel(
        "gemm",
        (path.parent / spec["source"]).read_text(),
        (size, size),
        [np.zeros_like(a), a, b],
        spec["knobs"],
        block_size_names=["GROUP_X", "GROUP_Y"],
        grid_div_x=["GROUP_X", "VEC"],
        grid_div_y=["GROUP_Y", "ROWS"],
        answer=[a @ b, None, None],
        atol=1e-3,
        lang="OpenCL",
        compiler_options=[f"-D{name}={size}" for name in spec["shape"]],
        quiet=True,
    )
    times = {
        json.dumps({name: result[name] for name in spec["knobs"]}, sort_keys=True): result["time"]
        for result in results
    }
    print(json.dumps({"times_ms": times}))


if __name__ == "__main__":
    main()
