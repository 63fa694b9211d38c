"""For lookup.py: finds the best entry of a Kernel Tuner cache, and prints the milliseconds."""

import sys
import time

from kernel_tuner.util import get_best_config, read_cache

start = time.perf_counter()
get_best_config(read_cache(sys.argv[1], open_cache=False)["cache"].values(), "time")
print(1000 * (time.perf_counter() - start))
