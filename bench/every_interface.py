"""Times features through the command line, libtune and Python, on a small input and a large one.

    ./dev build && ./dev build bench-lookup
    python3 bench/every_interface.py build/release [FEATURE...]

Each time is a whole process's, on an empty store unless it is a lookup, and the median of three
unless it is long. So Python's includes its start, which the first row gives. Needs numpy, and an
idle machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import equal_results
import lookup
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
INTERFACES = ["command line", "libtune", "Python"]
LONG_S = 3

RAMP = """void ramp(float *y, const float *x) {
    for (long i = 0; i < N; i += STEP)
        for (long j = i; j < i + STEP && j < N; j++)
            y[j] = x[j] > 0 ? x[j] : 0.25f * x[j];
}"""
RAMP_CHECK = """int check(float *y, const float *x) {
    for (long i = 0; i < N; i++)
        if (y[i] != (x[i] > 0 ? x[i] : 0.25f * x[i]))
            return 1;
    return 0;
}"""
TRANSPOSE = """
import numba
@tune.autotune(knobs={"ROWS": [1, 4, 16, 64], "COLUMNS": [8, 32, 128]})
@numba.njit
def transpose(out, x, ROWS, COLUMNS):
    n = len(x)
    for top in range(0, n, ROWS):
        for left in range(0, n, COLUMNS):
            for j in range(left, min(left + COLUMNS, n)):
                for i in range(top, min(top + ROWS, n)):
                    out[j, i] = x[i, j]
x = np.ones((N, N), np.float32).cumsum(1)
transpose(np.empty_like(x), x)
"""

Commands = dict[str, str]  # By interface: tune's arguments, a shell's line, or a Python script.


def write_ramp(size: int, **keys: Any) -> None:
    args = [{"name": name, "type": "float", "size": "N"} for name in "yx"]
    args[0]["role"] = "out"
    spec = {"source": "ramp.c", "shape": {"N": size}, "knobs": {"STEP": [1, 4, 16, 64]}}
    Path("ramp.c").write_text(RAMP)
    Path("k.json").write_text(json.dumps({**spec, "args": args, **keys}))


def run_both_ways(file: str, trials: int) -> Commands:
    return {
        "command line": f"run {file} --trials {trials}",
        "Python": f"tune.run('{file}', trials={trials})",
    }


def link(build: Path, source: str) -> None:
    headers = [f"-I{ROOT}/client/session", f"-I{ROOT}/results/lookup/library"]
    library = [f"-L{build}/lib", f"-Wl,-rpath,{build}/lib", "-ltune"]
    subprocess.run(["cc", "-O2", *headers, str(ROOT / source), *library], check=True)


def start(build: Path, is_large: bool) -> Commands:
    """Doing nothing"""
    return {"command line": "--version", "Python": ""}


def loops(build: Path, is_large: bool) -> Commands:
    """Plain loops, 10 trials: 1 layer of a network; 12"""
    layer = """for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {{ float sum = 0;
        for (int k = 0; k < n; k++) sum += h{0}[i * n + k] * w[k * n + j];
        h{1}[i * n + j] = sum > 0 ? sum / n : 0; }}\n"""
    count = 12 if is_large else 1
    outputs = "".join(f", float *restrict h{i + 1}" for i in range(count))
    body = "".join(layer.format(i, i + 1) for i in range(count))
    Path("k.c").write_text(f"void k(int n, const float *w, const float *h0{outputs}) {{\n{body}}}")
    return run_both_ways("k.c", 10)


def arrays(build: Path, is_large: bool) -> Commands:
    """The user's arrays, 4 trials and the audit: 8 kB; 512 MB"""
    size = 1 << (26 if is_large else 10)
    np.save("x.npy", np.random.default_rng(0).standard_normal(size, np.float32))
    args = [
        {"name": "y", "type": "float", "size": "N", "role": "out"},
        {"name": "x", "type": "float", "size": "N", "file": "x.npy"},
    ]
    write_ramp(size, args=args)
    script = "x = np.load('x.npy'); tune.run('k.json', args=[tune.Out(np.empty_like(x)), x])"
    return {"command line": "run k.json", "Python": script}


def check(build: Path, is_large: bool) -> Commands:
    """The user's check, in C or in Python, 4 trials: 8 kB; 64 MB"""
    Path("check.c").write_text(RAMP_CHECK)
    write_ramp(1 << (23 if is_large else 10), check="check.c")
    accepts = "lambda y, x: np.array_equal(y, np.where(x > 0, x, x / 4))"
    return {"command line": "run k.json", "Python": f"tune.run('k.json', check={accepts})"}


def constraint(build: Path, is_large: bool) -> Commands:
    """A constraint as an expression or a function, 4 trials: on 400 configurations; a million"""
    sizes = list(range(1, 501 if is_large else 11))
    write_ramp(1024, knobs={"STEP": [1, 4, 16, 64], "A": sizes, "B": sizes})
    Path("with.json").write_text(
        json.dumps({**json.loads(Path("k.json").read_text()), "constraints": ["A * B % STEP < 3"]})
    )
    function = "lambda A, B, STEP: A * B % STEP < 3"
    return {
        "command line": "run with.json --trials 4",
        "Python": f"tune.run('k.json', constraints=[{function}], trials=4)",
    }


def shared(build: Path, is_large: bool) -> Commands:
    """A shared winner, 4 trials: 2 shapes; 100"""
    write_ramp(0)
    spec = json.loads(Path("k.json").read_text())
    del spec["shape"]
    spec["args"].insert(0, {"name": "N", "type": "int64", "value": "N"})
    spec["shapes"] = [{"N": 100 + 37 * i} for i in range(100 if is_large else 2)]
    Path("ramp.c").write_text(RAMP.replace("ramp(", "ramp(long N, "))
    Path("k.json").write_text(json.dumps({**spec, "winner": "shared"}))
    return run_both_ways("k.json", 4)


def flags(build: Path, is_large: bool) -> Commands:
    """Flags under a limit on code size, 40 trials: 24 flags; all of gcc's"""
    knobs = dict(list(equal_results.flag_knobs("-O2").items())[: None if is_large else 24])
    words = ["-O2", "-DSTEP=16", *(f"{{{name}}}" for name in knobs)]
    write_ramp(4096, knobs=knobs, flags=words, limits=["code_size <= 1000"])
    return run_both_ways("k.json", 40)


def session(build: Path, is_large: bool) -> Commands:
    """A session of 12 trials, in C or on numba: 80 kB; 128 MB"""
    side = 4000 if is_large else 100
    link(build, "examples/session/transpose.c")
    return {"libtune": f"./a.out {side}", "Python": f"N = {side}\n{TRANSPOSE}"}


def look_up(build: Path, is_large: bool, store: str, limit: str | None) -> Commands:
    Path("gemm.c").write_text("void gemm(float *c) { c[0] = 1; }\n")
    Path("gemm.json").write_text(json.dumps(lookup.SPEC))
    layout = ["10", "100"] if is_large else ["1", "1"]
    subprocess.run([build / "bench/bench-lookup", "fill", "gemm.json", "db", *layout], check=True)
    snapshot = [str(build / "bin/tune"), "snapshot", "--db=db", "--output=snapshot"]
    subprocess.run(snapshot, check=True, capture_output=True)
    link(build, "bench/interfaces/best.c")
    shape = {"M": 64, "N": 64, "K": 64}
    options = f"db='{store}', nearest=True, limit={limit!r}, accept_unaudited=True"
    return {
        "command line": f"best gemm --db {store} --shape M=64,N=64,K=64 --nearest"
        + (f" --limit '{limit}'" if limit else ""),
        "libtune": f"./a.out {store} gemm" + (f" '{limit}'" if limit else ""),
        "Python": f"tune.best('gemm', {shape}, {options})",
    }


def limit(build: Path, is_large: bool) -> Commands:
    """A lookup under a limit: among 100 trials; 100,000"""
    return look_up(build, is_large, "db", "time_ms >= 1.5")


def snapshot(build: Path, is_large: bool) -> Commands:
    """A lookup in a snapshot: of 1 task; 1,000"""
    return look_up(build, is_large, "snapshot", None)


Feature = Callable[[Path, bool], Commands]
FEATURES = [start, loops, arrays, check, constraint, shared, flags, session, limit, snapshot]


def seconds_of(build: Path, interface: str, text: str) -> float:
    command = {
        "command line": ["sh", "-c", f"exec '{build}/bin/tune' {text}"],
        "libtune": ["sh", "-c", f"exec {text}"],
        "Python": [sys.executable, "script.py"],
    }[interface]
    Path("script.py").write_text(f"import numpy as np\nimport tune\n{text}\n")
    times: list[float] = []
    while len(times) < 3 and sum(times) < LONG_S:
        Path("tune.db").unlink(missing_ok=True)
        began = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        times.append(time.perf_counter() - began)
        assert done.returncode == 0, f"{text}: {done.stderr}"
    return statistics.median(times)


def time_feature(build: Path, feature: Feature, is_large: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        commands = feature(build, is_large)
        return {name: seconds_of(build, name, text) for name, text in commands.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path)
    parser.add_argument("features", nargs="*")
    args = parser.parse_args()
    build = args.build.resolve()
    os.environ["PYTHONPATH"] = str(build / "python")
    print(f"| Seconds | {' | '.join(INTERFACES)} |\n|---|---|---|---|")
    for feature in FEATURES:
        if feature.__name__ in args.features or not args.features:
            small, large = (time_feature(build, feature, size) for size in (False, True))
            cells = [f"{small[i]:.3f}; {large[i]:.3f}" if i in small else "" for i in INTERFACES]
            print(f"| {feature.__doc__} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
