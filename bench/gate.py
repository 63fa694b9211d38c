"""How often `tune check` fails an unchanged kernel, and passes one that is four times as slow.

usage: gate.py BUILD [idle] [loaded] [bursts] [--repeats N]

Five kernels take from 2 µs to 30 ms. Each is tuned on the machine as it is. Then it gets a comment,
or a wrapper that calls it four times, and is checked: alone, beside two busy processes a core, or
beside ones that come and go.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
SPECS = [
    HERE.parent / "examples/project/gemv.json",
    HERE.parent / "examples/sgemm/sgemm.json",
    *(HERE / f"headline/{name}.json" for name in ("fir", "transpose", "nbody")),
]
LOADS = {
    "idle": "",
    "loaded": "while True: bytearray(1 << 24)",
    "bursts": "import random, time\n"
    "while True:\n"
    "    end = time.time() + random.random()\n"
    "    while time.time() < end: pass\n"
    "    time.sleep(random.random())",
}


@contextlib.contextmanager
def load(name: str) -> Iterator[None]:
    count = 2 * len(os.sched_getaffinity(0)) if LOADS[name] else 0
    processes = [subprocess.Popen([sys.executable, "-c", LOADS[name]]) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def slowed(spec: Path, source: str) -> str:
    args = json.loads(spec.read_text())["args"]
    types = ["void *" if "size" in arg else arg["type"].replace("int32", "int") for arg in args]
    parameters = ", ".join(f"{kind} a{i}" for i, kind in enumerate(types))
    values = ", ".join(f"a{i}" for i in range(len(args)))
    return (
        f"#define {spec.stem} once\n{source}\n#undef {spec.stem}\n"
        f"void {spec.stem}({parameters}) {{ __typeof__(once) *volatile call = once;\n"
        f"for (int i = 0; i < 4; i++) call({values}); }}\n"
    )


def tune(build: Path, spec: Path, *words: str) -> str:
    shapes = json.loads(spec.read_text()).get("shapes")
    first = ["--shape", ",".join(f"{k}={v}" for k, v in shapes[0].items())] if shapes else []
    command = [str(build / "bin/tune"), *words, spec.name, *first, "--json"]
    return subprocess.run(command, cwd=spec.parent, capture_output=True, text=True).stdout


def check(build: Path, specs: list[Path], edit: str, repeats: int) -> str:
    statuses: Counter[str] = Counter()
    ratios = []
    start = time.perf_counter()
    for spec in specs:
        path = spec.with_suffix(".c")
        source = path.read_text()
        path.write_text(slowed(spec, source) if edit == "slowed" else source + "// A comment.\n")
        for _ in range(repeats):
            result = json.loads(tune(build, spec, "check"))
            statuses[result["status"]] += 1
            if (result["status"] == "slower") != (edit == "slowed"):
                print(" ", result)
            ratios.append(result.get("time_ns", 0) / result["stored_time_ns"])
        path.write_text(source)
    seconds = (time.perf_counter() - start) / len(ratios)
    return f"{dict(statuses)}, {min(ratios):.2f}x to {max(ratios):.2f}x, {seconds:.1f} s each"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("build", type=Path)
    parser.add_argument("loads", nargs="+", choices=LOADS)
    parser.add_argument("--repeats", type=int, default=4)
    options = parser.parse_args()
    build = options.build.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TUNE_CORES_LOCK"] = f"{folder}/lock"  # Other runs are load, and not a queue.
        specs = [Path(shutil.copytree(s.parent, f"{folder}/{s.stem}")) / s.name for s in SPECS]
        for spec in specs:
            tune(build, spec, "run", "--trials", "8")
        for name in options.loads:
            with load(name):
                print(name, "commented", check(build, specs, "commented", options.repeats))
                print(name, "slowed", check(build, specs, "slowed", -(-options.repeats // 4)))


if __name__ == "__main__":
    main()
