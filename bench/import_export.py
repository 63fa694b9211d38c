"""Checks `tune import` and `tune export` on published files, and times them on generated ones.

    python bench/import_export.py check DATA     needs jsonschema
    python bench/import_export.py time [--records N]

DATA holds autotvm/*.log, spaces/*.json.gz, t4/*.json.gz and t4/results-schema.json.
"""

import argparse
import gzip
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

INVALIDITY = {
    "InvalidConfig": "constraints",
    "CompilationFailedConfig": "compile",
    "RuntimeFailedConfig": "runtime",
    "ErrorConfig": "runtime",
}


def output_of(*argv: str | Path) -> str:
    return subprocess.run(argv, check=True, capture_output=True, text=True).stdout


def check_log(tune: Path, path: Path, store: Path) -> list[Any]:
    lines = [line for line in path.read_text().splitlines() if line and line[0] != "#"]
    exported = output_of(tune, "export", "--db", store, "--format", "autotvm").splitlines()
    assert exported == list(dict.fromkeys(lines)), f"{path} changed on its way through"
    return lines


def check_document(path: Path, results: list[Any]) -> list[Any]:
    original = json.loads(gzip.decompress(path.read_bytes()))
    if "results" in original:
        assert results == original["results"], f"{path} changed on its way through"
        return results
    entries = list(original["cache"].values())
    for entry, result in zip(entries, results, strict=True):
        assert result["configuration"] == {key: entry[key] for key in original["tune_params_keys"]}
        assert result["measurements"][0]["value"] == entry["time"]
        assert result["times"]["runtimes"] == entry.get("times", [])
        assert result["invalidity"] == INVALIDITY.get(entry["time"], "correct")
    return entries


def check(tune: Path, data: Path, scratch: Path) -> None:
    import jsonschema

    schema = json.loads((data / "t4/results-schema.json").read_text())
    print("| File | Records | Imported | Duplicates | Failed |\n|---|---|---|---|---|")
    for path in sorted([*data.glob("*/*.log"), *data.glob("*/*.json.gz")]):
        store = scratch / f"{path.name}.db"
        first, again = (
            json.loads(output_of(tune, "import", path, "--db", store, "--json")) for _ in range(2)
        )
        t4 = json.loads(output_of(tune, "export", "--db", store, "--task", "1", "--format", "t4"))
        jsonschema.validate(t4, schema)
        is_log = path.suffix == ".log"
        records = check_log(tune, path, store) if is_log else check_document(path, t4["results"])
        assert first["imported"] + first["duplicates"] == len(records) and not first["skipped"]
        assert again == {"imported": 0, "duplicates": len(records), "skipped": 0}
        rows = output_of(tune, "export", "--db", store, "--format", "csv").splitlines()[1:]
        failed = sum(",ok," not in row for row in rows)
        cells = [path.name, len(records), first["imported"], first["duplicates"], failed]
        print("|", " | ".join(map(str, cells)), "|")
        store.unlink()


def log_lines(count: int, per_task: int) -> Iterator[str]:
    for i in range(count):
        channels = 1 + i // per_task
        tensors = [["TENSOR", [1, channels, 56, 56], "float32"], ["TENSOR", [64, 3, 3], "float32"]]
        splits = [
            [f"tile_{axis}", "sp", [-1, *random.choices([1, 2, 4, 8], k=3)]] for axis in "fyxr"
        ]
        record = {
            "input": ["cuda -model=v100", "conv2d.cuda", [*tensors, [1, 1], [1, 1, 1, 1]], {}],
            "config": {"index": i, "code_hash": None, "entity": [*splits, ["unroll", "ot", 512]]},
            "result": [[random.random() / 1e3 for _ in range(3)], 0, random.random(), 1.6e9 + i],
            "version": 0.2,
        }
        yield json.dumps(record) + "\n"


def measured(i: int) -> tuple[dict[str, int], list[float]]:
    """Ten knobs and 32 samples, like the largest of the published results."""
    config = {f"block_size_{knob}": 1 << (i >> 2 * knob & 3) for knob in range(10)}
    return config, [1 + random.random() for _ in range(32)]


def cache_lines(count: int) -> Iterator[str]:
    header = {"device_name": "GPU", "kernel_name": "k", "problem_size": 4096}
    yield json.dumps({**header, "tune_params_keys": list(measured(0)[0])})[:-1] + ', "cache": {'
    for i in range(count):
        config, times = measured(i)
        entry = {**config, "time": sum(times) / len(times), "times": times, "compile_time": 900.5}
        yield f'\n"{i}": {json.dumps(entry)},'


def t4_lines(count: int) -> Iterator[str]:
    yield '{"results": ['
    for i in range(count):
        config, times = measured(i)
        result = {
            "configuration": config,
            "times": {"compilation": 900.5, "runtimes": times},
            "invalidity": "correct",
            "correctness": 1,
            "measurements": [{"name": "time", "value": sum(times) / len(times), "unit": "ms"}],
        }
        yield ("," if i else "") + json.dumps(result)
    yield '], "metadata": {"timeunit": "milliseconds"}}'


def cost_of(*argv: str | Path) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    start = time.perf_counter()
    child = subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, f"{argv} failed"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def time_all(tune: Path, count: int, scratch: Path) -> None:
    inputs: list[tuple[str, str, Callable[[], Iterator[str]]]] = [
        ("AutoTVM, 1,000 a task", "autotvm", lambda: log_lines(count, 1000)),
        ("AutoTVM, 1 a task", "autotvm", lambda: log_lines(count, 1)),
        ("Kernel Tuner", "t4", lambda: cache_lines(count)),
        ("T4, header last", "t4", lambda: t4_lines(count)),
    ]
    path, store = scratch / "input", scratch / "store.db"
    print("| Input | MB | Import, s | Peak MB | Again, s | Export, s |\n|---|---|---|---|---|---|")
    for name, export_format, lines in inputs:
        with path.open("w") as file:
            file.writelines(lines())
        costs = []
        for _ in range(3):
            store.unlink(missing_ok=True)
            costs.append(cost_of(tune, "import", path, "--db", store))
        seconds, memory = map(statistics.median, zip(*costs, strict=True))
        again, _ = cost_of(tune, "import", path, "--db", store)
        export, _ = cost_of(tune, "export", "--db", store, "--format", export_format)
        print(
            f"| {name} | {path.stat().st_size / 1e6:.0f} | {seconds:.2f} | {memory:.0f} "
            f"| {again:.2f} | {export:.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tune", type=Path, default=Path("build/release/bin/tune"))
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("check").add_argument("data", type=Path)
    commands.add_parser("time").add_argument("--records", type=int, default=100_000)
    args = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as scratch:
        if args.command == "check":
            check(args.tune, args.data, Path(scratch))
        else:
            time_all(args.tune, args.records, Path(scratch))


if __name__ == "__main__":
    main()
