"""Times what a dispatching library adds to a call, and what it loses on shapes that were not tuned.

usage: dispatch.py BIN_FOLDER overhead|nearest
"""

import ctypes
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
TUNED = [(m, n) for m in (8, 128, 2048) for n in (16, 256, 4096)]
UNTUNED = [
    (3, 50),
    (17, 1001),
    (37, 24),
    (100, 100),
    (333, 777),
    (500, 33),
    (1000, 1000),
    (5000, 7),
]


def run(*words: object) -> str:
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def build(spec: Path, output: str) -> None:
    start = time.monotonic()
    variants = len(run("tune", "build", spec, "--output", output).splitlines()) - 1
    middle = time.monotonic()
    run("tune", "build", spec, "--output", output)
    again_ms = 1000 * (time.monotonic() - middle)
    print(f"{output}: {variants} variants in {middle - start:.2f} s; unchanged, {again_ms:.0f} ms")


def overhead() -> None:
    folder = HERE / "dispatch"
    run("tune", "run", folder / "touch.json")
    build(folder / "touch.json", "libtouch.a")
    build(folder / "touch.json", "libtouch.so")
    links: dict[str, list[object]] = {
        "direct": ["-DSPARE=0", folder / "touch.c"],
        "static": ["libtouch.a"],
        "shared": ["libtouch.so", "-Wl,-rpath,$ORIGIN"],
    }
    for name, words in links.items():
        run("cc", "-O2", folder / "calls.c", *words, "-o", name)
    print("ns a call, in random order over\nshapes", *links, sep="\t")
    for count in (1, 16, 256, 1000, 100000):
        print(count, *(f"{float(run(f'./{name}', count)):.1f}" for name in links), sep="\t")


def tune_exhaustively(spec: Path, shapes: list[tuple[int, int]], *options: str) -> str:
    chosen = [f"--shape=m={m},n={n}" for m, n in shapes]
    return run("tune", "run", spec, "--strategy=exhaustive", "--json", *chosen, *options)


def nearest() -> None:
    spec = HERE.parent / "examples/project/gemv.json"
    tune_exhaustively(spec, TUNED)
    build(spec, "libgemv.so")
    variant_for = ctypes.CDLL("./libgemv.so").gemv_variant
    variant_for.restype = ctypes.c_char_p
    losses = []
    print("time over the shape's own best\nshape\tchosen\tdefault\tvariant")
    for line in tune_exhaustively(spec, UNTUNED, "--no-cutoff", "--db=truth.db").splitlines():
        task = json.loads(line)
        times = {
            "VEC={VEC} ROWS={ROWS}".format(**trial["config"]): trial["time_ns"]
            for trial in task["trials"]
        }
        m, n = task["shape"]["m"], task["shape"]["n"]
        chosen = variant_for(m, n).decode().removeprefix("default ").split(" for ")[0]
        best = min(times.values())
        losses.append((times[chosen] / best, times["VEC=1 ROWS=1"] / best))
        print(f"{m}x{n}\t{losses[-1][0]:.2f}\t{losses[-1][1]:.2f}\t{chosen}")
    means = (statistics.geometric_mean(column) for column in zip(*losses, strict=True))
    print("mean", *(f"{mean:.2f}" for mean in means), sep="\t")


def main() -> None:
    parts = {"overhead": overhead, "nearest": nearest}
    if len(sys.argv) != 3 or sys.argv[2] not in parts:
        sys.exit(__doc__)
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve()}:{os.environ['PATH']}"
    os.environ.pop("TUNE_DB", None)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        parts[sys.argv[2]]()


if __name__ == "__main__":
    main()
