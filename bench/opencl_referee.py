"""Times each of bench/opencl.py's candidates with care, and prints the medians.

    python bench/opencl_referee.py SPEC

It shares no code with either tuner. PoCL's threads are pinned, the host sleeps while they run, and
the candidates take turns.
"""

import itertools
import json
import os
import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

ROUNDS = 9


def main() -> None:
    os.environ["POCL_AFFINITY"] = "1"
    path = Path(sys.argv[1])
    spec = json.loads(path.read_text())
    size = spec["shape"]["M"]
    source = (path.parent / spec["source"]).read_text()
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    matrices = np.random.default_rng(0).uniform(-1, 1, (3, size, size)).astype(np.float32)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=each) for each in matrices]
    knobs = spec["knobs"]
    configs = [
        dict(zip(knobs, values, strict=True)) for values in itertools.product(*knobs.values())
    ]

    def build(config: dict[str, int]) -> Any:
        macros = [f"-D{name}={value}" for name, value in {**config, **spec["shape"]}.items()]
        return cl.Program(context, source).build(macros).gemm

    def run_ms(kernel: Any, config: dict[str, int]) -> float:
        threads = (size // config["VEC"], size // config["ROWS"])
        event = kernel(queue, threads, (config["GROUP_X"], config["GROUP_Y"]), *buffers)
        event.wait()
        return float(event.profile.end - event.profile.start) / 1e6

    kernels = [build(config) for config in configs]
    rounds = [list(map(run_ms, kernels, configs)) for _ in range(ROUNDS)]
    times = {
        json.dumps(config, sort_keys=True): statistics.median(samples)
        for config, *samples in zip(configs, *rounds, strict=True)
    }
    print(json.dumps({"times_ms": times}))


if __name__ == "__main__":
    main()
