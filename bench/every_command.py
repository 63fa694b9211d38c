"""Times each of `tune`'s commands on a small input, and on one about ten times the usual size.

./dev build tune tune-server tune-worker bench-lookup bench-farm_server bench-farm_workers
python3 bench/every_command.py build/release
"""

import argparse
import itertools
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import lookup
import replays
from farm import open_farm

REPEATS = 5
LONG_S = 1  # A command that takes longer is run once.

Timings = Iterator[tuple[str, float]]


class Desk:
    """A folder to run commands in."""

    def __init__(self, build: Path, folder: Path) -> None:
        self.build, self.folder = build, folder

    def once(self, line: str) -> float:
        began = time.perf_counter()
        command = [str(self.build / "bin/tune"), *line.split()]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, f"tune {line}: {done.stderr}"
        return time.perf_counter() - began

    def time(self, line: str) -> tuple[str, float]:
        """A repeat's number replaces "#", so that each can make files of its own."""
        times = [self.once(line.replace("#", "0"))]
        for repeat in range(1, REPEATS if times[0] < LONG_S else 1):
            times.append(self.once(line.replace("#", str(repeat))))
        return line.split()[0], statistics.median(times)


def source(desk: Desk, is_large: bool) -> Timings:
    """A source of 2 knobs and 10 lines | 50 knobs and 5,000 lines"""
    knobs, lines = (50, 5000) if is_large else (2, 10)
    text = "".join(f"#ifndef TILE{i}\n#define TILE{i} 4\n#endif\n" for i in range(knobs))
    text += "void k(int n, float *y, const float *x) {\n"
    for i in range(lines):
        text += f"for (int i = 0; i < n; i += TILE{i % knobs}) y[i] = x[i] + {i};\n"
    for repeat in range(REPEATS):
        (desk.folder / f"k{repeat}.c").write_text(text + "}\n")
    yield desk.time("init k#.c")
    yield desk.time("space k0.json")
    yield desk.time("features")


def kernel(desk: Desk, is_large: bool) -> Timings:
    """gemv: 1 shape, and `try` on 256 kB | 30 shapes, and `try` on 256 MB; 8 trials a shape"""
    shapes = [
        {"m": 64 * (1 + i % 6), "n": 128 * (1 + i // 6)} for i in range(30 if is_large else 1)
    ]
    spec = replays.vary_example("project", desk.folder, {"shapes": shapes}, "gemv")
    side = 8192 if is_large else 256
    yield desk.time(f"try {spec} --shape m={side},n={side} VEC=8")
    yield desk.time(f"run {spec} --trials 8 --db #.db")
    yield desk.time(f"build {spec} --db 0.db --output lib#.a")
    yield desk.time(f"check {spec} --db 0.db")


def store(desk: Desk, is_large: bool) -> Timings:
    """A store of 100 trials | 100,000, on 10 kernels of 100 shapes"""
    code = "void gemm(float *c) { for (int i = 0; i < M * N; i++) c[i] = i; }\n"
    (desk.folder / "gemm.c").write_text(code)
    (desk.folder / "gemm.json").write_text(json.dumps(lookup.SPEC))
    layout = ["10", "100"] if is_large else ["1", "1"]
    fill = [str(desk.build / "bench/bench-lookup"), "fill", "gemm.json", "tune.db", *layout]
    subprocess.run(fill, cwd=desk.folder, check=True)
    for line in (
        "best gemm.json",
        "emit gemm.json",
        "list",
        "show",
        "report",
        "export --format csv",
        "snapshot --output #.snapshot",
        "merge tune.db --db #.db",
        "prune",
    ):
        yield desk.time(line)
    yield "best, text", desk.time("best gemm.json --db 0.snapshot")[1]


def recording(desk: Desk, is_large: bool) -> Timings:
    """A recording of 1,024 rows, and 100 trials | 117,649 rows, and 1,000"""
    sizes, knobs, trials = (7, 6, 1000) if is_large else (4, 5, 100)
    noise = random.Random(0).random
    rows: list[replays.Row] = [
        ({f"K{i}": value for i, value in enumerate(values)}, 1e6 * (sum(values) + noise()))
        for values in itertools.product(range(1, sizes + 1), repeat=knobs)
    ]
    replays.write_cache(desk.folder / "cache.json", rows)
    yield desk.time("import cache.json --db #.db")
    yield desk.time(f"replay cache.json --trials {trials}")


def server(desk: Desk, is_large: bool) -> Timings:
    """A farm of 1 worker and 6 waiting jobs | 200 workers and 500 jobs"""
    with open_farm(desk.build) as farm:
        farm.add_workers(200 if is_large else 1, 0, "idle")
        for job in range(500 if is_large else REPEATS + 1):
            farm.submit("random", 10, f"--shape JOB={job}")
        farm.tune("run k.json --device idle --trials 1")
        finished = json.loads(farm.tune("jobs --json").splitlines()[-1])["job"]
        desk = Desk(desk.build, farm.folder)
        add_token = "token add t# --role worker --output #.token"
        for line in ("jobs", "workers", add_token, f"watch {finished}", "cancel 1"):
            yield desk.time(f"{line} --join state/admin.token")


def timings_of(build: Path, scene: Callable[[Desk, bool], Timings], is_large: bool) -> Timings:
    with tempfile.TemporaryDirectory() as folder:
        yield from scene(Desk(build, Path(folder)), is_large)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build.resolve()
    for scene in (source, kernel, store, recording, server):
        print(scene.__doc__)
        small, large = (dict(timings_of(build, scene, is_large)) for is_large in (False, True))
        for name in small:
            print(f"  {name:9} {1e3 * small[name]:7.0f} ms {1e3 * large[name]:7.0f} ms", flush=True)


if __name__ == "__main__":
    main()
