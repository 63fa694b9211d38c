"""Times all of a spec's candidates with Kernel Tuner's defaults, verification on.

Usage: python bench/run_kernel_tuner.py SPEC
"""

import json
import sys
from pathlib import Path

from live_kernel import Kernel
from live_peer import call_kernel_tuner

if __name__ == "__main__":
    print(json.dumps({"trials": len(call_kernel_tuner(Kernel(Path(sys.argv[1]))))}))
