"""Times lookups in large stores, through the library and through `tune best`.

    ./dev build tune bench-lookup
    python bench/lookup.py build/release FOLDER 100x100 1000x100 1x10000
    python bench/lookup.py build/release FOLDER --kernel-tuner

A layout is KERNELSxSHAPES, with 100 trials for each pair. FOLDER keeps the stores between runs: a
million trials take 360 MB.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

SPEC = {
    "source": "gemm.c",
    "shape": {"M": 64, "N": 64, "K": 64},
    "knobs": {
        "VEC": [4, 8, 16],
        "KC": "[2**i for i in range(4, 10)]",
        "ROWS": {"split": "M", "parts": 3},
        "ORDER": {"reorder": ["i", "j", "k"]},
        "UNROLL": [1, 2, 4, 8],
    },
    "constraints": ["K % KC == 0", "ROWS[2] * VEC <= 256"],
    "args": [{"name": "c", "type": "float", "size": "M * N", "role": "out"}],
}
TRIALS = 100


def process_ms(*argv: str | Path) -> float:
    times = []
    for _ in range(100):
        start = time.perf_counter()
        subprocess.run(argv, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def time_tune(build: Path, folder: Path, kernels: int, shapes: int) -> None:
    spec, store = folder / "gemm.json", folder / f"{kernels}x{shapes}.db"
    program = str(build / "bench/bench-lookup")
    layout = [str(word) for word in (spec, store, kernels, shapes)]
    if not store.exists():
        subprocess.run([program, "fill", *layout], check=True)
    subprocess.check_output([program, "time", *layout])  # Fills the page cache.
    figures = subprocess.check_output([program, "time", *layout], text=True).splitlines()
    for match, rows, line in zip(("exact", "nearest"), (128, 160), figures, strict=True):
        first, again = line.split()
        options = ("--db", store, "--shape", f"M={rows}", "--json")
        by_name, by_spec = (
            process_ms(build / "bin/tune", "best", kernel, *options) for kernel in ("gemm", spec)
        )
        print(
            f"  {match:8} library {first} us, asked again {again} us,"
            f" tune best NAME {by_name:.1f} ms, SPEC {by_spec:.1f} ms"
        )


def write_cache(path: Path, entries: int) -> None:
    rng = random.Random(1)
    knobs = ["VEC", "KC", "ROWS", "ORDER", "UNROLL"]
    cache = {}
    for number in range(entries):
        values = [number // 16**place % 16 for place in range(len(knobs))]
        ms = 1 + rng.random()
        entry = {**dict(zip(knobs, values, strict=True)), "time": ms, "times": [ms] * 3}
        cache[",".join(map(str, values))] = entry
    path.write_text(json.dumps({"tune_params_keys": knobs, "objective": "time", "cache": cache}))


def time_kernel_tuner(folder: Path, entries: int) -> None:
    path = folder / f"cache-{entries}.json"
    if not path.exists():
        write_cache(path, entries)
    script = Path(__file__).with_name("lookup_kernel_tuner.py")
    start = time.perf_counter()
    lookup_ms = float(subprocess.check_output([sys.executable, script, path], text=True))
    whole_ms = 1000 * (time.perf_counter() - start)
    print(f"Kernel Tuner, {entries:,} trials: {lookup_ms:.2f} ms, whole process {whole_ms:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("layouts", nargs="*")
    parser.add_argument("--kernel-tuner", action="store_true", help="time loading its caches too")
    args = parser.parse_args()
    args.folder.mkdir(exist_ok=True)
    (args.folder / "gemm.c").write_text("void gemm(float *c) {}\n")
    (args.folder / "gemm.json").write_text(json.dumps(SPEC))
    for layout in args.layouts:
        kernels, shapes = map(int, layout.split("x"))
        print(f"{kernels} kernels x {shapes} shapes, {kernels * shapes * TRIALS:,} trials")
        time_tune(args.build, args.folder, kernels, shapes)
    if args.kernel_tuner:
        time_kernel_tuner(args.folder, TRIALS)  # It keeps a file for each task.
        time_kernel_tuner(args.folder, 1_000_000)


if __name__ == "__main__":
    main()
