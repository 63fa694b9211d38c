"""Times all of a spec's candidates with Kernel Tuner's defaults, verification on.

Usage: python bench/run_kernel_tuner.py SPEC
"""

import json
import sys
from pathlib import Path

from kernel_tuner import tune_kernel
from live_kernel import TOLERANCE, Kernel


def main() -> None:
    kernel = Kernel(Path(sys.argv[1]))
    Path("timed.c").write_text(kernel.source())
    results, _ = tune_kernel(
        "timed",
        "timed.c",
        1,
        kernel.buffers,
        kernel.knobs,
        answer=kernel.answers,
        atol=TOLERANCE,
        lang="C",
        compiler="gcc",
        compiler_options=kernel.flags,
        quiet=True,
    )
    print(json.dumps({"trials": len(results)}))


if __name__ == "__main__":
    main()
