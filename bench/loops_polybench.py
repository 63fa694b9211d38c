"""Times a PolyBench program of loops.py with its own main and timer, and compares its arrays."""

import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
FLAGS = ["-O3", "-march=native", "-mprefer-vector-width=512"]
MACROS = ["-DPOLYBENCH_USE_SCALAR_LB", "-DPOLYBENCH_USE_RESTRICT"]
TIMER_BYTES = 64  # The most that the line with the time takes.
ENOUGH_S = 2
MOST_RUNS = 5
MOST_ERROR = 1e-4  # One program computes in floats.
UNSTABLE_ERROR = 1e-8


def build(source: Path, original: Path, flags: list[str], program: Path) -> None:
    utilities = original.parent / "utilities"
    options = [*flags, f"-I{utilities}", f"-I{original.parent}", "-DPOLYBENCH_TIME", "-w"]
    timer = program.with_suffix(".o")
    subprocess.run(["gcc", *options, "-c", utilities / "polybench.c", "-o", timer], check=True)
    dump = ["-DPOLYBENCH_DUMP_ARRAYS", "-include", str(HERE / "loops/dump.h")]
    subprocess.run(["gcc", *options, *dump, source, timer, "-lm", "-o", program], check=True)


def run(program: Path) -> tuple[float, Any]:
    """The kernel's seconds, and every element of its outputs."""
    printed = subprocess.run([program], capture_output=True, check=True).stdout
    end = printed.index(b"\n", 0, TIMER_BYTES) + 1
    return float(printed[:end]), np.frombuffer(printed[end:])


def errors_of(outputs: Any, expected: Any) -> Any:
    """Each relative to its element, plus a typical one for sums that cancel."""
    sizes = np.abs(expected[np.isfinite(expected) & (expected != 0)])
    typical = np.median(sizes) if sizes.size else 1
    with np.errstate(invalid="ignore"):
        errors = np.abs(outputs - expected) / (np.abs(expected) + typical)
    same = (outputs == expected) | (np.isnan(outputs) & np.isnan(expected))
    return np.where(same, 0, np.nan_to_num(errors, nan=np.inf))


def stable_elements(original: Path, expected: Any, folder: Path) -> Any:
    """Those that the original repeats when it rounds otherwise. The rest are rounding noise."""
    kept = folder / "stable.npy"
    if not kept.exists():
        build(original, original, [*FLAGS, *MACROS, "-ffp-contract=off"], folder / "unfused")
        np.save(kept, errors_of(run(folder / "unfused")[1], expected) <= UNSTABLE_ERROR)
    return np.load(kept)


def measure(source: Path, original: Path, flags: list[str], program: Path) -> dict[str, Any]:
    """Its quickest run. The original's outputs are kept, as those that the others must match."""
    build(source, original, flags, program)
    start = time.monotonic()
    seconds, outputs = run(program)
    times = [seconds]
    while len(times) < MOST_RUNS and time.monotonic() < start + ENOUGH_S:
        times.append(run(program)[0])
    if source == original:
        np.save(program.with_name("expected.npy"), outputs)
    expected = np.load(program.with_name("expected.npy"))
    errors = errors_of(outputs, expected)
    if errors.max() > MOST_ERROR:
        errors = errors[stable_elements(original, expected, program.parent)]
    return {
        "ms": 1e3 * min(times),
        "error": float(errors.max()),
        "right": bool(errors.max() <= MOST_ERROR),
        "compared": errors.size / expected.size,
    }
