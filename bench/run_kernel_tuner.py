"""Tunes an sgemm spec with Kernel Tuner's defaults, verification on, and prints the winner.

    python bench/run_kernel_tuner.py SPEC

Kernel Tuner's C back end wants a function that times itself, so the kernel is wrapped in one.
"""

import json
import sys
from pathlib import Path

import numpy as np
from kernel_tuner import tune_kernel

WRAPPER = """
#include <time.h>
float timed(float *c, const float *a, const float *b)
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    sgemm(c, a, b);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (end.tv_sec - start.tv_sec) * 1e3f + (end.tv_nsec - start.tv_nsec) * 1e-6f;
}
"""


def main() -> None:
    path = Path(sys.argv[1])
    spec = json.loads(path.read_text())
    m, n, k = (spec["shape"][name] for name in "MNK")
    rng = np.random.default_rng(0)
    a = rng.uniform(-1, 1, (m, k)).astype(np.float32)
    b = rng.uniform(-1, 1, (k, n)).astype(np.float32)
    # The comment keeps Kernel Tuner from putting C++ around the source, so both compile the same C.
    source = '// extern "C"\n' + (path.parent / spec["source"]).read_text() + WRAPPER
    Path("timed.c").write_text(source)
    results, _ = tune_kernel(
        "timed",
        "timed.c",
        1,
        [np.zeros((m, n), np.float32), a, b],
        spec["knobs"],
        answer=[a @ b, None, None],
        atol=1e-3,
        lang="C",
        compiler="gcc",
        compiler_options=spec["flags"]
        + [f"-D{name}={size}" for name, size in spec["shape"].items()],
        quiet=True,
    )
    best = min(results, key=lambda result: result["time"])
    print(
        json.dumps({"config": {name: best[name] for name in spec["knobs"]}, "trials": len(results)})
    )


if __name__ == "__main__":
    main()
