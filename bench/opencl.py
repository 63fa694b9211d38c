"""The same OpenCL candidates with us and with Kernel Tuner, from command to answer.

    python bench/opencl.py BIN [--sizes 512 1024] [--repeats 3]

BIN is the folder that holds `tune`. Every run starts with empty compiler caches. Needs
kernel_tuner, pyopencl, and an idle machine with one OpenCL device. opencl_referee.py judges both
winners. Linux often wakes two of PoCL's threads on one core, which doubles a run's time, so we and
the referee pin them. Kernel Tuner does not, and polls the device from a third, which adds 30%.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from run import timed

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parent / "examples" / "gemm_opencl"
KNOBS = {"GROUP_X": [4, 8], "GROUP_Y": [8], "ROWS": [2, 4, 8], "VEC": [4, 8, 16], "DEPTH": [16, 32]}
LOCAL_PARAMETERS = ",\n                   __local float *a_slice, __local float *b_slice)\n{"
LOCAL_ARRAYS = ")\n{\n    __local float a_slice[DEPTH * TILE_M], b_slice[DEPTH * TILE_N];"


def write_spec(folder: Path, size: int) -> Path:
    """Kernel Tuner has no args in local memory, so for both the kernel declares its own."""
    source = (EXAMPLE / "gemm.cl").read_text()
    assert LOCAL_PARAMETERS in source
    (folder / "gemm.cl").write_text(source.replace(LOCAL_PARAMETERS, LOCAL_ARRAYS))
    (folder / "plain.c").write_text((EXAMPLE / "plain.c").read_text())
    spec = json.loads((EXAMPLE / "gemm.json").read_text())
    spec.update(knobs=KNOBS, shape=dict.fromkeys("MNK", size), default={}, args=spec["args"][:3])
    path = folder / "gemm.json"
    path.write_text(json.dumps(spec))
    return path


def run_cold(command: list[Any], size: int) -> tuple[float, Any]:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("POCL_CACHE_DIR", "XDG_CACHE_HOME", "CUDA_CACHE_PATH"):
            os.environ[name] = folder
        return timed([*command, write_spec(Path(folder), size)], Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[512, 1024])
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    our_command = [str(args.bin.resolve() / "tune"), "run", "--json", "--strategy", "exhaustive"]
    their_command = [sys.executable, str(HERE / "opencl_kernel_tuner.py")]
    for size in args.sizes:
        ours, theirs = [], []
        truth = run_cold([sys.executable, str(HERE / "opencl_referee.py")], size)[1]["times_ms"]
        best = min(truth.values())
        for _ in range(args.repeats):
            seconds, result = run_cold(our_command, size)
            ours.append(seconds)
            seconds, peer = run_cold(their_command, size)
            theirs.append(seconds)
            assert len(result["trials"]) == len(peer["times_ms"])
            winner = json.dumps(result["best"]["config"], sort_keys=True)
            their_winner = min(peer["times_ms"], key=peer["times_ms"].get)
            behind = peer["times_ms"][winner] / peer["times_ms"][their_winner]
            print(
                f"  {ours[-1]:.1f} s and {seconds:.1f} s; the winners take "
                f"{truth[winner] / best:.2f}x and {truth[their_winner] / best:.2f}x the best's "
                f"time; it rates ours {behind:.2f}x its own"
            )
        us, them = statistics.median(ours), statistics.median(theirs)
        print(f"{size}^3: tune {us:.1f} s, Kernel Tuner {them:.1f} s, {them / us:.2f}x sooner")


if __name__ == "__main__":
    main()
