"""Derived schedules beside gcc, OpenBLAS, TVM's MetaSchedule and Pluto, on one thread.

    python bench/loops.py BIN DATA FOLDER STEP... [--only NAME...]

BIN holds `tune`. DATA has operators/, polybench/ and pluto/. Each step keeps its results in FOLDER,
and replaces only those of the kernels that it runs, so the steps can be run apart:

    tvm     tunes the operators with MetaSchedule, for 150 s each
    peers   times PolyBench's programs as they are, and as Pluto leaves them
    tune    runs `tune run FILE.c` on an empty store, and emits the winner
    time    times and checks what was emitted: operators in turns with all of their peers
    table   prints what FOLDER holds

NAME is a kernel's, "operators" or "polybench". Needs numpy and scipy-openblas32, for `tvm` also
apache-tvm and xgboost, and an idle machine.
"""

import argparse
import json
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import loops_operators
import loops_polybench

HERE = Path(__file__).resolve().parent
TVM_SECONDS = 150
SECONDS = {"operators": 10, "polybench": 30}
PEERS = {"operators": ["gcc", "fast-math", "openblas", "tvm"], "polybench": ["gcc", "pluto"]}
FAILURES = ["wrong", "crash", "timeout", "build_error"]


@dataclass
class Kernel:
    tune: Path
    source: Path
    folder: Path

    @property
    def suite(self) -> str:
        return self.source.parent.name

    def read(self, name: str) -> dict[str, Any]:
        path = self.folder / f"{name}.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def keep(self, name: str, results: dict[str, Any]) -> None:
        (self.folder / f"{name}.json").write_text(json.dumps(self.read(name) | results))

    def command(self, verb: str, *options: str) -> tuple[float, str]:
        """Its seconds, and what it printed."""
        words = [str(self.tune), verb, str(self.source)]
        if self.suite == "polybench":
            entry = "kernel_" + self.source.stem.replace("-", "_")
            words += ["--entry", entry, "--include", str(self.source.parent / "utilities")]
        start = time.perf_counter()
        with (self.folder / f"{verb}.log").open("w") as log:
            done = subprocess.run(
                [*words, *options], cwd=self.folder, stdout=subprocess.PIPE, stderr=log, text=True
            )
        if done.returncode:
            print(f"tune {verb} failed: see {log.name}", file=sys.stderr)
        return time.perf_counter() - start, done.stdout


def store_facts(path: Path) -> dict[str, Any]:
    """Over all of its tasks, so those of a reduced problem too."""
    rows = sqlite3.connect(path).execute("SELECT status, build_ms FROM trial").fetchall()
    facts: dict[str, Any] = {name: sum(row[0] == name for row in rows) for name in FAILURES}
    return facts | {"trials": len(rows), "build_ms": statistics.median([r[1] for r in rows] or [0])}


def step_tvm(kernel: Kernel) -> None:
    if kernel.suite == "operators":
        words = [kernel.source.stem, str(TVM_SECONDS), str(kernel.folder)]
        subprocess.run([sys.executable, HERE / "loops_tvm.py", *words], check=True)


def time_program(kernel: Kernel, name: str, source: Path, flags: list[str]) -> None:
    result = loops_polybench.measure(source, kernel.source, flags, kernel.folder / name)
    kernel.keep("times", {name: result})


def step_peers(kernel: Kernel) -> None:
    if kernel.suite == "polybench":
        flags = [*loops_polybench.FLAGS, *loops_polybench.MACROS]
        time_program(kernel, "gcc", kernel.source, flags)
        time_program(
            kernel, "pluto", kernel.source.parents[1] / "pluto" / kernel.source.name, flags
        )


def step_tune(kernel: Kernel) -> None:
    for stale in [*kernel.folder.glob("tune.db*"), *kernel.folder.glob("tuned.*")]:
        stale.unlink()
    kernel.keep("times", {"tune": {}})
    analysis_s, _ = kernel.command("space", "--count")
    budget = ["--time", str(SECONDS[kernel.suite])]
    seconds, printed = kernel.command("run", *budget, "--db", "tune.db", "--json")
    best = json.loads(printed)["best"] if printed else None
    files = ["--output", "tuned.c", "--flags", "tuned.flags"]
    kernel.command("emit", "--db", "tune.db", "--source", *files)
    facts = store_facts(kernel.folder / "tune.db") if printed else {}
    kernel.keep("tune", {"analysis_s": analysis_s, "seconds": seconds, "best": best, **facts})


def step_time(kernel: Kernel) -> None:
    if kernel.suite == "operators":
        kernel.keep("times", loops_operators.measure(kernel.source, kernel.folder))
    elif (kernel.folder / "tuned.c").exists():
        if not kernel.read("times").get("gcc"):
            step_peers(kernel)
        flags = [f"@{kernel.folder}/tuned.flags", *loops_polybench.MACROS]
        time_program(kernel, "tune", kernel.folder / "tuned.c", flags)


def template_build_ms(tune: Path, folder: Path) -> float:
    """The median for the sgemm example, which is a template that an expert wrote."""
    store = folder / "template.db"
    if not store.exists():
        spec = HERE.parent / "examples/sgemm/sgemm.json"
        words = ["run", str(spec), "--trials", "30", "--db", str(store)]
        subprocess.run([tune, *words], capture_output=True, check=True)
    return float(store_facts(store)["build_ms"])


def print_row(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |")


def time_cell(result: dict[str, Any] | None) -> str:
    if not result:
        return ""
    partly = f" ({result['compared']:.0%} compared)" if result.get("compared", 1) < 1 else ""
    return f"{result['ms']:.3g}{'' if result['right'] else ' WRONG'}{partly}"


def run_cells(run: dict[str, Any]) -> list[str]:
    if "trials" not in run:
        return ["no run"]
    failures = ", ".join(f"{run[name]} {name}" for name in FAILURES if run[name]) or "0"
    audited = "" if run["best"] and run["best"]["audited"] else " UNAUDITED"
    times = [f"{run['seconds']:.0f}{audited}", f"{run['analysis_s']:.2f}", f"{run['build_ms']:.0f}"]
    return [str(run["trials"]), failures, *times]


def print_table(kernels: list[Kernel]) -> None:
    names = [*PEERS[kernels[0].suite], "tune"]
    heads = [f"{name}, ms" for name in names]
    heads += ["trials", "failures", "run, s", "analysis, s", "build, ms"]
    print()
    print_row([kernels[0].suite, *heads])
    print_row(["---"] * (len(heads) + 1))
    times = [kernel.read("times") for kernel in kernels]
    for kernel, own in zip(kernels, times, strict=True):
        cells = [time_cell(own.get(name)) for name in names]
        print_row([kernel.source.stem, *cells, *run_cells(kernel.read("tune"))])
    print()
    for peer in names[:-1]:
        gains = [t[peer]["ms"] / t["tune"]["ms"] for t in times if t.get(peer) and t.get("tune")]
        if gains:
            mean = statistics.geometric_mean(gains)
            print(f"{mean:.2f}x {peer} on {len(gains)} kernels, and at least {min(gains):.2f}x")


STEPS = {"tvm": step_tvm, "peers": step_peers, "tune": step_tune, "time": step_time}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    for name in ("bin", "data", "folder"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("steps", nargs="+", choices=[*STEPS, "table"])
    parser.add_argument("--only", nargs="+", default=list(SECONDS))
    options = parser.parse_args()
    kernels = [
        Kernel(options.bin / "tune", source, options.folder / source.stem)
        for suite in SECONDS
        for source in sorted(options.data.glob(f"{suite}/*.c"))
        if {suite, source.stem} & set(options.only)
    ]
    for kernel in kernels:
        kernel.folder.mkdir(parents=True, exist_ok=True)
        for step in options.steps:
            if step in STEPS:
                print(step, kernel.source.stem, file=sys.stderr)
                STEPS[step](kernel)
    if "table" in options.steps:
        for suite in SECONDS:
            if chosen := [kernel for kernel in kernels if kernel.suite == suite]:
                print_table(chosen)
        template_ms = template_build_ms(options.bin / "tune", options.folder)
        print(f"\nA template's candidate builds in {template_ms:.0f} ms")


if __name__ == "__main__":
    main()
