"""Tunes the examples as a user would, and compares the winners with what they would otherwise use.

    python3 bench/examples.py build/release sgemm     beside numpy's OpenBLAS on one thread
    python3 bench/examples.py build/release conv2d    beside the plain loop nest and random search

Needs numpy and threadpoolctl. Unset OPENBLAS_CORETYPE, so that OpenBLAS picks its best kernel.
"""

import argparse
import ctypes
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import threadpoolctl
from live_kernel import random_floats
from tune_run import tune

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"

RESNET_LAYERS = [
    "H=56,W=56,C=64,K=64,R=3,STRIDE=1",
    "H=28,W=28,C=64,K=128,R=3,STRIDE=2",
    "H=14,W=14,C=256,K=256,R=3,STRIDE=1",
]


def best_ms(result: dict[str, Any]) -> float:
    return float(result["best"]["time_ns"]) / 1e6


def random_matrix(rows: int, columns: int) -> Any:
    return random_floats(rows * columns).reshape(rows, columns)


def median_ms_in_turns(calls: list[Callable[[], object]]) -> list[float]:
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(200):
        for call, samples in zip(calls, times, strict=True):
            start = time.perf_counter()
            call()
            samples.append(1000 * (time.perf_counter() - start))
    return [statistics.median(samples) for samples in times]


def load_sgemm(macros: dict[str, int]) -> Any:
    flags = json.loads((EXAMPLES / "sgemm/sgemm.json").read_text())["flags"]
    flags += [f"-D{name}={value}" for name, value in macros.items()]
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/sgemm.so"
        command = ["gcc", *flags, "-fPIC", "-shared", EXAMPLES / "sgemm/sgemm.c", "-o", library]
        subprocess.run(command, check=True)
        return ctypes.CDLL(library).sgemm


def compare_sgemm(build: Path) -> None:
    result = tune(build, EXAMPLES / "sgemm/sgemm.json", "")
    shape, config = result["shape"], result["best"]["config"]
    default_ms = result["trials"][0]["time_ns"] / 1e6
    print(f"{len(result['trials'])} trials in {result['seconds']:.1f} s: ", end="")
    print(f"{default_ms:.1f} ms became {best_ms(result):.3f} ms with {config}")

    m, n, k = shape["M"], shape["N"], shape["K"]
    c, a, b = random_matrix(m, n), random_matrix(m, k), random_matrix(k, n)
    pointers = [ctypes.c_void_p(matrix.ctypes.data) for matrix in (c, a, b)]
    sgemm = load_sgemm(shape | config)
    with threadpoolctl.threadpool_limits(1):
        ours, theirs = median_ms_in_turns([lambda: sgemm(*pointers), lambda: np.matmul(a, b, c)])
    blas = threadpoolctl.threadpool_info()[0]
    print(f"in turns: the winner {ours:.3f} ms, OpenBLAS {blas['version']} ", end="")
    print(f"({blas['architecture']}) {theirs:.3f} ms: {theirs / ours:.0%} of its speed")


def time_plain_conv2d(build: Path, shape: str) -> float:
    """The reference as a kernel of its own, with the same flags."""
    spec = json.loads((EXAMPLES / "conv2d/conv2d.json").read_text())
    spec |= {"source": str(EXAMPLES / "conv2d/plain.c"), "entry": "conv2d", "knobs": {"NONE": [0]}}
    del spec["constraints"], spec["reference"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plain.json"
        path.write_text(json.dumps(spec))
        return best_ms(tune(build, path, f"--shape {shape}"))


def compare_conv2d(build: Path, trials: int, seeds: int) -> None:
    for shape in RESNET_LAYERS:
        print(f"{shape}: plain {time_plain_conv2d(build, shape):.2f} ms")
        for strategy in ("anneal", "random"):
            options = f"--shape {shape} --strategy {strategy} --trials {trials} --seed"
            spec = EXAMPLES / "conv2d/conv2d.json"
            results = [tune(build, spec, f"{options} {seed}") for seed in range(1, seeds + 1)]
            times = ", ".join(f"{best_ms(result):.2f}" for result in results)
            seconds = statistics.mean(result["seconds"] for result in results)
            print(f"  {strategy}: {times} ms, after {seconds:.1f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("example", choices=["sgemm", "conv2d"])
    parser.add_argument("--trials", type=int, default=100, help="for each run of conv2d")
    parser.add_argument("--seeds", type=int, default=3, help="runs of conv2d a strategy")
    arguments = parser.parse_args()
    if arguments.example == "sgemm":
        compare_sgemm(arguments.build)
    else:
        compare_conv2d(arguments.build, arguments.trials, arguments.seeds)


if __name__ == "__main__":
    main()
