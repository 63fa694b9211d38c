"""What one `tune run` costs, from command to answer.

    python bench/run.py BIN peer       the same 64 candidates with us and with Kernel Tuner
    python bench/run.py BIN accuracy   how often our winner is within 3% of the true best
    python bench/run.py BIN overhead   our own processor time a trial, and the server's memory

BIN is the folder that holds `tune`. Needs numpy and kernel_tuner, and an idle machine.
"""

import argparse
import collections
import contextlib
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from live_kernel import Kernel

HERE = Path(__file__).resolve().parent
SGEMM = HERE.parent / "examples" / "sgemm"
KNOBS = {
    "VEC": [1, 4, 8, 16],
    "MR": [2, 4, 6, 8],
    "NV": [2, 3],
    "KC": [64, 256],
    "NC": [192],
    "UNROLL": [1],
}
SIZES = {"running dominates": 768, "compiling dominates": 64}


def write_spec(folder: Path, size: int) -> Path:
    spec = json.loads((SGEMM / "sgemm.json").read_text())
    for name in (spec["source"], spec["reference"]):
        shutil.copy(SGEMM / name, folder)
    spec.update(knobs=KNOBS, shape=dict.fromkeys("MNK", size), constraints=[], default={})
    path = folder / "sgemm.json"
    path.write_text(json.dumps(spec))
    return path


def timed(command: list[Any], folder: Path) -> tuple[float, Any]:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    return time.perf_counter() - start, json.loads(done.stdout.splitlines()[-1])


def run_ours(tune: Path, spec: Path, *options: str) -> tuple[float, Any]:
    (spec.parent / "tune.db").unlink(missing_ok=True)
    return timed([tune, "run", spec, "--json", *options], spec.parent)


def compare_with_peer(tune: Path, folder: Path, repeats: int) -> None:
    for case, size in SIZES.items():
        spec = write_spec(folder, size)
        ours, theirs = [], []
        for _ in range(repeats):
            seconds, result = run_ours(tune, spec, "--strategy", "exhaustive")
            ours.append(seconds)
            seconds, peer = timed([sys.executable, HERE / "run_kernel_tuner.py", spec], folder)
            theirs.append(seconds)
            assert len(result["trials"]) == peer["trials"]
        us, them = statistics.median(ours), statistics.median(theirs)
        print(f"{case}: tune {us:.2f} s, Kernel Tuner {them:.2f} s, {them / us:.2f}x sooner")


def retime(spec_path: Path, rounds: int) -> dict[tuple[int, ...], float]:
    """Each candidate's median milliseconds over interleaved rounds, apart from any tuner."""
    kernel = Kernel(spec_path)
    runs = {
        values: kernel.build(dict(zip(KNOBS, values, strict=True)))
        for values in itertools.product(*KNOBS.values())
    }
    times: dict[tuple[int, ...], list[float]] = {values: [] for values in runs}
    for _ in range(rounds):
        for values, run in runs.items():
            run()
            times[values].append(run())
    return {values: statistics.median(samples) for values, samples in times.items()}


def check_accuracy(tune: Path, folder: Path, runs: int) -> None:
    spec = write_spec(folder, SIZES["running dominates"])
    truth = retime(spec, rounds=11)
    best = min(truth.values())
    behind = []
    for seed in range(runs):
        _, result = run_ours(
            tune, spec, "--strategy", "random", "--trials", "64", "--seed", str(seed)
        )
        behind.append(truth[tuple(result["best"]["config"][name] for name in KNOBS)] / best - 1)
    near = sum(ms <= 1.03 * best for ms in truth.values())
    print(f"{near} of {len(truth)} candidates are within 3% of the best, {best:.2f} ms")
    good = sum(gap <= 0.03 for gap in behind)
    print(f"the winner was in {good} of {runs} runs; at worst {max(behind):.1%} behind")


def sample_threads(pid: int, seen: dict[str, tuple[str, float]]) -> float:
    """Notes the processor seconds of our threads, and returns the server's peak memory in MB."""
    name = Path(f"/proc/{pid}/comm").read_text().strip()
    for thread in Path(f"/proc/{pid}/task").iterdir():
        if (thread / "comm").read_text() != "compile\n":
            seen[thread.name] = (name, int((thread / "schedstat").read_text().split()[0]) / 1e9)
    if name == "tune-server":
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    if name == "tune" or Path(f"/proc/{fields[1]}/comm").read_text() == "tune\n":
        return max((sample_threads(int(child), seen) for child in children), default=0)
    seen["candidates"] = (name, (int(fields[13]) + int(fields[14])) / 100)  # The helper's children.
    return 0


def measure_overhead(tune: Path, folder: Path, trials: int) -> None:
    for name in ("add.c", "add.json"):
        shutil.copy(HERE / "run" / name, folder)
    clock = folder / "kernel_ns"
    clock.write_bytes(bytes(8))
    command = [str(tune), "run", "add.json", "--strategy", "random", "--trials", str(trials)]
    seen: dict[str, tuple[str, float]] = {}
    peak = 0.0
    environment = {**os.environ, "KERNEL_CLOCK": str(clock)}
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with contextlib.suppress(OSError, IndexError):  # A process has just ended.
                peak = max(peak, sample_threads(run.pid, seen))
            time.sleep(0.05)
    spent_ns = collections.Counter(
        {"tune-worker": -int.from_bytes(clock.read_bytes(), sys.byteorder)}
    )
    for program, spent in seen.values():
        spent_ns[program] += round(spent * 1e9)
    each = ", ".join(f"{program} {ns / 1e6 / trials:.2f}" for program, ns in spent_ns.items())
    print(f"{spent_ns.total() / 1e6 / trials:.2f} ms a trial ({each}); server's peak {peak:.0f} MB")


def main() -> None:
    benchmarks = {
        "peer": (compare_with_peer, 3),
        "accuracy": (check_accuracy, 20),
        "overhead": (measure_overhead, 1000),
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("bin", type=Path)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--count", type=int, help="repeats, runs or trials")
    options = parser.parse_args()
    benchmark, count = benchmarks[options.benchmark]
    with tempfile.TemporaryDirectory() as folder:
        benchmark(options.bin.resolve() / "tune", Path(folder), options.count or count)


if __name__ == "__main__":
    main()
