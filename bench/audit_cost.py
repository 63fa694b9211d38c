"""What the audit and the rotation of inputs add to a whole run.

    python3 bench/audit_cost.py build/release OTHER_BUILD [--rounds N] [--only NAME]

OTHER_BUILD has neither, and holds bin/tune. For the demo and each of the headline's kernels, one
ordinary run chooses the candidates. The two builds then take turns at measuring just those, in one
order, on empty stores. It prints their median seconds. Needs an idle machine. A round takes
about as long as two runs of every kernel.
"""

import argparse
import json
import shutil
import statistics
import tempfile
from pathlib import Path

from tune_run import HEADLINE_SPECS, tune


def narrow_to_one_run(build: Path, original: Path, folder: Path) -> tuple[Path, int]:
    """A copy of the spec that allows only what an ordinary run tried, and how many those are."""
    configs = [trial["config"] for trial in tune(build, original, "--seed 1")["trials"]]
    cases = [" and ".join(f"{k} == {v!r}" for k, v in config.items()) for config in configs]
    spec = json.loads(original.read_text())
    spec["constraints"] = [*spec.get("constraints", []), " or ".join(cases)]
    spec["default"] = configs[0]
    path = shutil.copytree(original.parent, folder / "kernel") / original.name
    path.write_text(json.dumps(spec))
    return path, len(configs)


def median_seconds(builds: list[Path], spec: Path, count: int, rounds: int) -> list[float]:
    seconds: list[list[float]] = [[] for _ in builds]
    for seed in range(rounds):
        for build, own in zip(builds, seconds, strict=True):
            result = tune(build, spec, f"--strategy random --seed {seed} --trials {count}")
            assert len(result["trials"]) == count, f"{build} did not try every candidate"
            own.append(result["seconds"])
    return [statistics.median(own) for own in seconds]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("build", type=Path)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=[spec.stem for spec in HEADLINE_SPECS], action="append")
    options = parser.parse_args()
    print("| Kernel | Candidates | Without, s | With, s | Added |\n|---|---|---|---|---|")
    ratios = []
    for original in HEADLINE_SPECS:
        if options.only and original.stem not in options.only:
            continue
        with tempfile.TemporaryDirectory() as folder:
            spec, count = narrow_to_one_run(options.build, original, Path(folder))
            old, new = median_seconds([options.other, options.build], spec, count, options.rounds)
        ratios.append(new / old)
        row = f"| {original.stem} | {count} | {old:.2f} | {new:.2f} | {new / old - 1:+.1%} |"
        print(row, flush=True)
    print(f"| Geometric mean | | | | {statistics.geometric_mean(ratios) - 1:+.1%} |")


if __name__ == "__main__":
    main()
