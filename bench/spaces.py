"""Times building spaces against Kernel Tuner and pyATF, and sampling spaces of 10^15 and more.

Each tool gets the same lists of values and constraints. A space is built once the tool has its
exact size and can give any valid configuration: Kernel Tuner then holds a list, pyATF trees, and
tune a graph. Listing into memory is timed too, for tune. No start-up or imports are timed, nor
the compiling of pyATF's constraints.
"""

import argparse
import ast
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Spec = dict[str, Any]


def knobs_named(names: str, values: Any) -> dict[str, list[int]]:
    return {name: list(values) for name in names.split()}


def joined(term: str, joint: str, count: int = 15) -> str:
    return joint.join(term.format(i=i, j=i + 1, weight=101 ** (i % 8) + i) for i in range(count))


POWERS = [2**i for i in range(10)]
TIGHT: dict[str, Spec] = {
    "tiles": {
        "knobs": knobs_named("m0 m1 m2 n0 n1 n2 k0 k1", POWERS),
        "constraints": [
            *("m0 * m1 * m2 <= 512", "n0 * n1 * n2 <= 512", "k0 * k1 <= 64"),
            *("32 <= m1 * n1 <= 256", "m2 * n2 <= 32", "(m1 * m2 + n1 * n2) * k1 <= 2048"),
        ],
    },
    "divisors": {
        "knobs": knobs_named("a b c d e", range(1, 129)),
        "constraints": ["a % b == 0", "b % c == 0", "a * d <= 512", "d % e == 0", "c * e >= 4"],
    },
    "budget": {
        "knobs": knobs_named("a b c d e f g", range(10)),
        "constraints": ["a + b + c + d + e + f + g == 12", "a * b <= g"],
    },
}

DIGITS = {f"k{i}": list(range(1, 11)) for i in range(15)}
HUGE: dict[str, Spec] = {
    "chain": {"knobs": DIGITS, "constraints": joined("k{i} * k{j} <= 40", ";", 14).split(";")},
    "sum, 1 in 10^9": {"knobs": DIGITS, "constraints": [joined("k{i}", " + ") + " == 24"]},
    "two budgets": {
        "knobs": DIGITS,
        "constraints": [
            joined("k{i}", " * ") + " <= 100000",
            joined("k{i} ** 2", " + ") + " > 150",
        ],
    },
    "uncountable": {
        "knobs": DIGITS,
        "constraints": ["(" + joined("k{i} * {weight}", " + ") + ") // 3 % 97 == 5"],
    },
    "schedule": {
        "knobs": {
            **{name: {"split": 5040, "parts": 4} for name in "XYZ"},
            "O": {"reorder": list("abcdefg")},
        },
        "constraints": [
            "X[3] * Y[3] * Z[3] <= 64",
            "X[2] * Y[2] <= 1024",
            "O[6] != 'a' or Z[3] > 1",
        ],
    },
}


def read_t1(path: Path) -> Spec:
    space = json.loads(path.read_text())["ConfigurationSpace"]
    return {
        "knobs": {p["Name"]: list(eval(str(p["Values"]))) for p in space["TuningParameters"]},
        "constraints": [condition["Expression"] for condition in space.get("Conditions", [])],
    }


def kernel_tuner_builder(spec: Spec) -> Callable[[], int]:
    from kernel_tuner.searchspace import Searchspace

    return lambda: Searchspace(spec["knobs"], list(spec["constraints"]), 2**62).size


def pyatf_builder(spec: Spec) -> Callable[[], int]:
    """pyATF wants each constraint as a function, on the last of the knobs that it uses."""
    from pyatf import TP, Set
    from pyatf.search_space import SearchSpace

    order = list(spec["knobs"])
    owned: dict[str, list[str]] = {name: [] for name in order}
    used: dict[str, set[str]] = {name: {name} for name in order}
    for text in spec["constraints"]:
        names = {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}
        last = max(names, key=order.index)
        owned[last].append(f"({text})")
        used[last] |= names
    tests = {
        name: eval(f"lambda {', '.join(used[name])}: {' and '.join(texts)}") if texts else None
        for name, texts in owned.items()
    }

    def build() -> int:
        knobs = [TP(name, Set(*values), tests[name]) for name, values in spec["knobs"].items()]
        return SearchSpace(*knobs, verbosity=0).constrained_size

    return build


def median_seconds(build: Callable[[], int], expected: int) -> float:
    """Repeats 21 times, or until two seconds have gone."""
    times: list[float] = []
    while len(times) < 21 and sum(times) < 2:
        start = time.perf_counter()
        count = build()
        times.append(time.perf_counter() - start)
        assert count == expected, f"a peer counts {count}, and tune {expected}"
    return statistics.median(times)


def compare(build: Path, name: str, path: Path, spec: Spec) -> int:
    output = subprocess.check_output([build / "bench/bench-space_timing", path], text=True)
    count, ours, listed, sample_ns, move_ns = map(float, output.split())
    peers = [median_seconds(f(spec), int(count)) for f in (kernel_tuner_builder, pyatf_builder)]
    times = " | ".join(f"{seconds * 1000:.3g}" for seconds in (ours, listed, *peers))
    print(
        f"| {name} | {count:,.0f} | {times} | {min(peers) / ours:.1f}x "
        f"| {sample_ns:.0f} | {move_ns:.0f} |",
        flush=True,
    )
    return int(count)


def sample(build: Path, name: str, path: Path, spec: Spec) -> None:
    command = [str(build / "bin/tune"), "space", str(path)]
    start = time.perf_counter()
    timed = ["/usr/bin/time", "--format=%M", *command, "--sample", "1000"]
    ran = subprocess.run(timed, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - start
    configs = [json.loads(line) for line in ran.stdout.splitlines()]
    assert len(configs) == 1000
    assert all(eval(text, {}, config) for config in configs for text in spec["constraints"])
    count = subprocess.run([*command, "--count"], capture_output=True, text=True).stdout.strip()
    print(f"| {name} | {count} | {seconds * 1000:.0f} | {int(ran.stderr) / 1000:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("t1", type=Path, nargs="*", help="T1 files")
    parser.add_argument("--build", type=Path, default=Path("build/release"))
    parser.add_argument("--only", choices=["t1", "tight", "huge"])
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spec.json")
        print("| Space | Valid | tune, ms | and list | Kernel Tuner | pyATF | Lead ", end="")
        print("| Sample, ns | Move, ns |")
        for file in args.t1 if args.only in (None, "t1") else []:
            path.write_text(json.dumps(read_t1(file)))
            count = compare(args.build, file.stem, path, read_t1(file))
            command = [args.build / "bin/tune", "space", file, "--count"]
            assert int(subprocess.check_output(command)) == count
        for name, spec in TIGHT.items() if args.only in (None, "tight") else []:
            path.write_text(json.dumps(spec))
            compare(args.build, name, path, spec)
        print("\n| Space | Valid | 1,000 samples, ms | Peak, MB |")
        for name, spec in HUGE.items() if args.only in (None, "huge") else []:
            path.write_text(json.dumps(spec))
            sample(args.build, name, path, spec)


if __name__ == "__main__":
    main()
