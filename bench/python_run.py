"""tune.run from script to answer, beside the command line and Kernel Tuner.

    PYTHONPATH=build/release/python python bench/python_run.py [c|opencl|large]... [--repeats 3]

Each tuner tries every configuration, with empty caches. The scripts make their own arrays and right
answers. The command line is timed twice: on those arrays, saved beforehand, and on its own random
inputs, with the default configuration as the reference. Needs kernel_tuner and pyopencl, and an
idle machine.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

ADD = """
void add(float *c, const float *a, const float *b)
{
    for (long i = 0; i < N; i += STEP)
        for (long j = i; j < i + STEP; j++)
            c[j] = a[j] + b[j];
}
"""


def write_spec(problem: str, folder: Path) -> Path:
    import opencl
    import run

    if problem == "large":
        (folder / "add.c").write_text(ADD)
        args = [{"name": name, "type": "float", "size": "N"} for name in "cab"]
        args[0]["role"] = "out"
        spec = {"source": "add.c", "flags": ["-O3", "-march=native"], "args": args}
        spec |= {"shape": {"N": 80 << 20}, "knobs": {"STEP": [2**i for i in range(8)]}}  # type: ignore[dict-item]
    else:
        path = run.write_spec(folder, 768) if problem == "c" else opencl.write_spec(folder, 512)
        spec = json.loads(path.read_text())
        del spec["reference"]
    (folder / "spec.json").write_text(json.dumps(spec))
    return folder / "spec.json"


def make_arrays(spec: dict[str, Any]) -> list[Any]:
    """The right output, and the two inputs."""
    size = spec["shape"]["N"]
    shape = (size, size) if "M" in spec["shape"] else (size,)
    a, b = np.random.default_rng(0).random((2, *shape), np.float32)
    return [a @ b if "M" in spec["shape"] else a + b, a, b]


def tune_script(spec: dict[str, Any]) -> int:
    import tune

    c, a, b = make_arrays(spec)
    spec["args"] = [tune.Out(np.empty_like(c)), a, b]
    return len(tune.run(**spec, expected=[c, None, None], strategy="exhaustive").trials)


def kernel_tuner_script(spec: dict[str, Any]) -> int:
    from kernel_tuner import tune_kernel
    from live_kernel import TIMED

    c, a, b = make_arrays(spec)
    source, entry = Path(spec["source"]).read_text(), Path(spec["source"]).stem
    flags = [*spec.get("flags", []), *(f"-D{name}={n}" for name, n in spec["shape"].items())]
    options: dict[str, Any] = {"lang": "OpenCL", "block_size_names": ["GROUP_X", "GROUP_Y"]}
    options |= {"grid_div_x": ["GROUP_X", "VEC"], "grid_div_y": ["GROUP_Y", "ROWS"]}
    if "global" not in spec:
        parameters = "float *c, float *a, float *b"
        source = TIMED.format(
            source=source, entry=entry, parameters=parameters, arguments="c, a, b"
        )
        Path("timed.c").write_text(source)
        source, entry, options = "timed.c", "timed", {"lang": "C", "compiler": "gcc"}
    results, _ = tune_kernel(
        *(entry, source, c.shape, [np.zeros_like(c), a, b], spec["knobs"]),
        **{"answer": [c, None, None], "atol": 1e-2, "compiler_options": flags, "quiet": True},
        **options,
    )
    return len(results)


def save_arrays(path: Path) -> None:
    spec = json.loads(path.read_text())
    for arg, key, array in zip(spec["args"], ["expected", "file", "file"], make_arrays(spec)):
        arg[key] = f"{arg['name']}.npy"
        np.save(path.parent / arg[key], array)
    path.write_text(json.dumps(spec))


def seconds_for(problem: str, way: str) -> tuple[float, int]:
    from run import timed

    import tune

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(POCL_CACHE_DIR=folder, XDG_CACHE_HOME=folder)
        spec = write_spec(problem, Path(folder))
        if way in SCRIPTS:
            return timed([sys.executable, Path(__file__).resolve(), "--script", way], spec.parent)
        if way == "command, files":
            save_arrays(spec)
        program = Path(tune.__file__).parent / "bin/tune"
        seconds, result = timed(
            [program, "run", spec, "--json", "--strategy=exhaustive"], spec.parent
        )
        return seconds, len(result["trials"])


SCRIPTS = {"tune.run": tune_script, "Kernel Tuner": kernel_tuner_script}
WAYS = ["command, random", "command, files", *SCRIPTS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*", default=["c", "opencl", "large"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--ways", nargs="+", default=WAYS, choices=WAYS)
    parser.add_argument("--script", choices=SCRIPTS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.script:
        print(SCRIPTS[options.script](json.loads(Path("spec.json").read_text())))
        return
    for problem in options.problems:
        rounds = [
            [seconds_for(problem, way) for way in options.ways] for _ in range(options.repeats)
        ]
        for way, runs in zip(options.ways, zip(*rounds)):
            seconds = np.median([run[0] for run in runs])
            print(f"{problem}, {runs[0][1]} trials: {way} {seconds:.2f} s", flush=True)


if __name__ == "__main__":
    main()
