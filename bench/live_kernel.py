"""A spec's kernel as other tuners run it: built by gcc, and called through ctypes.

It takes specs whose args are buffers of floats, and whose knobs are lists, splits in two, or
reorders. To other tuners a split is its inner factor, and a reorder is the number of a permutation.
"""

import ctypes
import functools
import itertools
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
        self.knobs: dict[str, list[Any]] = {}
        self.orders: dict[str, list[tuple[str, ...]]] = {}
        self.macros = ""  # Those that tune would define for splits and reorders.
        for name, knob in self.spec["knobs"].items():
            if isinstance(knob, list):
                self.knobs[name] = knob
            elif "split" in knob:
                self.add_split(name, self.spec["shape"][knob["split"]])
            else:
                self.add_reorder(name, knob["reorder"])
        self.constraints: list[str] = self.spec.get("constraints", [])
        shape = self.spec["shape"]
        self.flags = self.spec["flags"] + [f"-D{name}={size}" for name, size in shape.items()]
        self.flags.append("-fno-semantic-interposition")  # Python may have loaded another `sgemm`.
        sizes = [eval(arg["size"], dict(shape)) for arg in self.spec["args"]]
        self.buffers = [random_floats(size, seed) for seed, size in enumerate(sizes)]

    def add_split(self, name: str, extent: int) -> None:
        self.knobs[name] = [size for size in range(1, extent + 1) if extent % size == 0]
        self.macros += f"#define {name}_0 ({extent} / {name})\n#define {name}_1 {name}\n"

    def add_reorder(self, name: str, loops: list[str]) -> None:
        self.orders[name] = list(itertools.permutations(loops))
        self.knobs[name] = list(range(len(self.orders[name])))
        for number, order in enumerate(self.orders[name]):
            lines = [f"#define {name}_{place} {loop}\n" for place, loop in enumerate(order)]
            self.macros += f"#if {name} == {number}\n{''.join(lines)}#endif\n"

    def from_tune(self, config: Config) -> Config:
        """One of tune's configurations, as other tuners have it."""

        def convert(name: str, value: Any) -> int:
            if name in self.orders:
                return self.orders[name].index(tuple(value))
            return int(value[-1] if isinstance(value, list) else value)

        return {name: convert(name, value) for name, value in config.items()}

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
            source=self.macros + (self.path.parent / self.spec[which]).read_text(),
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
