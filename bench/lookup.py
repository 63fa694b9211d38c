"""Times lookups in large stores, through the library and through `tune best`.

    ./dev build tune bench-lookup
    python bench/lookup.py build/release FOLDER 100x100 1000x100 1x10000
    python bench/lookup.py build/release FOLDER 100x100 --autotvm     needs apache-tvm 0.14

A layout is KERNELSxSHAPES, with 100 trials for each pair. FOLDER keeps the stores between runs: a
million trials take 360 MB.
"""

import argparse
import json
import random
import statistics
import subprocess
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


def write_log(path: Path, kernels: int, shapes: int) -> None:
    rng = random.Random(1)
    with path.open("w") as log:
        for number in range(kernels * shapes * TRIALS):
            kernel, shape = divmod(number // TRIALS, shapes)
            entity = [["ROWS", "sp", [-1, 4, 2]], ["ORDER", "re", [0, 2, 1]]]
            entity += [[name, "ot", 2 ** rng.randrange(6)] for name in ("VEC", "KC", "UNROLL")]
            record = {
                "input": ["llvm -keys=cpu", f"gemm{kernel}", [shape, 64, 64], {}],
                "config": {"index": number % TRIALS, "code_hash": None, "entity": entity},
                "result": [[0.001 + rng.random() / 1000] * 3, 0, 1.0, 1.6e9],
                "version": 0.2,
            }
            print(json.dumps(record), file=log)


def time_autotvm(folder: Path, kernels: int, shapes: int) -> None:
    from tvm import autotvm
    from tvm.target import Target

    path = folder / f"{kernels}x{shapes}.log"
    if not path.exists():
        write_log(path, kernels, shapes)
    target = Target("llvm -keys=cpu")
    start = time.perf_counter()
    history = autotvm.apply_history_best(str(path))
    loading = time.perf_counter() - start
    times = []
    for _ in range(20000):
        workload = (f"gemm{random.randrange(kernels)}", random.randrange(shapes), 64, 64)
        start = time.perf_counter()
        config = history.query(target, workload)
        times.append(time.perf_counter() - start)
        assert not config.is_fallback
    print(f"  AutoTVM  loads in {loading:.1f} s, then {1e6 * statistics.median(times):.1f} us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("layouts", nargs="+")
    parser.add_argument("--autotvm", action="store_true", help="time apply_history_best too")
    args = parser.parse_args()
    args.folder.mkdir(exist_ok=True)
    (args.folder / "gemm.c").write_text("void gemm(float *c) {}\n")
    (args.folder / "gemm.json").write_text(json.dumps(SPEC))
    for layout in args.layouts:
        kernels, shapes = map(int, layout.split("x"))
        print(f"{kernels} kernels x {shapes} shapes, {kernels * shapes * TRIALS:,} trials")
        time_tune(args.build, args.folder, kernels, shapes)
        if args.autotvm:
            time_autotvm(args.folder, kernels, shapes)


if __name__ == "__main__":
    main()
