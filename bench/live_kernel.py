"""A spec's kernel as other tuners run it: built by gcc, and called through ctypes.

It takes specs whose knobs are lists and whose args are buffers of floats.
"""

import ctypes
import functools
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Config = dict[str, Any]

TOLERANCE = 1e-3

# Kernel Tuner's C back end wants a function that times itself, in milliseconds. The first line
# keeps it from wrapping the source in C++, so that every tuner compiles the same C.
TIMED = """// extern "C"
{source}
#include <time.h>
float timed({parameters})
{{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    {entry}({arguments});
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (end.tv_sec - start.tv_sec) * 1e3f + (end.tv_nsec - start.tv_nsec) * 1e-6f;
}}
"""


def random_floats(count: int, seed: int = 0) -> Any:
    """From -1 to 1, and aligned to 64 bytes, as the tuner's buffers are."""
    memory = np.random.default_rng(seed).uniform(-1, 1, count + 16).astype(np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + count]


class Kernel:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.spec = json.loads(path.read_text())
        self.knobs: dict[str, list[Any]] = self.spec["knobs"]
        self.constraints: list[str] = self.spec.get("constraints", [])
        shape = self.spec["shape"]
        self.flags = self.spec["flags"] + [f"-D{name}={size}" for name, size in shape.items()]
        self.flags.append("-fno-semantic-interposition")  # Python may have loaded another `sgemm`.
        sizes = [eval(arg["size"], dict(shape)) for arg in self.spec["args"]]
        self.buffers = [random_floats(size, seed) for seed, size in enumerate(sizes)]

    def allows(self, config: Config) -> bool:
        return all(eval(rule, self.spec["shape"] | config) for rule in self.constraints)

    @functools.cached_property
    def answers(self) -> list[Any]:
        """The reference's outputs, with None for each input."""
        self.build({}, "reference")()
        return [
            buffer.copy() if arg.get("role") == "out" else None
            for buffer, arg in zip(self.buffers, self.spec["args"], strict=True)
        ]

    def verify(self, run: Callable[[], float]) -> None:
        pairs = zip(self.buffers, self.answers, strict=True)
        outputs = [(buffer, answer) for buffer, answer in pairs if answer is not None]
        for buffer, _ in outputs:
            buffer.fill(np.nan)
        run()
        assert all(np.allclose(buffer, answer, atol=TOLERANCE) for buffer, answer in outputs)

    def source(self, which: str = "source") -> str:
        names = [f"arg{i}" for i in range(len(self.buffers))]
        return TIMED.format(
            source=(self.path.parent / self.spec[which]).read_text(),
            entry=Path(self.spec["source"]).stem,
            parameters=", ".join(f"float *{name}" for name in names),
            arguments=", ".join(names),
        )

    def build(self, config: Config, which: str = "source") -> Callable[[], float]:
        """The result runs the kernel once, and gives its milliseconds."""
        macros = [f"-D{name}={value}" for name, value in config.items()]
        with tempfile.NamedTemporaryFile(suffix=".so") as library:
            command = ["gcc", "-shared", "-fPIC", *self.flags, *macros, "-xc", "-"]
            subprocess.run(
                [*command, "-o", library.name], input=self.source(which), text=True, check=True
            )
            timed = ctypes.CDLL(library.name).timed
        timed.restype = ctypes.c_float
        pointers = [ctypes.c_void_p(buffer.ctypes.data) for buffer in self.buffers]
        return lambda: float(timed(*pointers))
