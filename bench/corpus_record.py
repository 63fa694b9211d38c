"""Records the search's corpus: every configuration of each space, with its time and build time.

    python3 bench/corpus_record.py BIN FOLDER [NAME...]      about 20 minutes, on a quiet machine

FOLDER/NAME.space.json gets the knobs, constraints and start list, and FOLDER/NAME.t4.json the
results. A space that is already there is left alone.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from corpus_spaces import MOST_CONFIGURATIONS, NARROWINGS, ROOT, TEMPLATES

NESTS = ROOT / "bench/corpus"
DEVICE = {"vector_bytes": 64, "vector_registers": 32, "l1_bytes": 48 << 10, "l2_bytes": 1 << 20}

Spec = dict[str, Any]


def output(*command: object, given: object = None) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, input=json.dumps(given), text=True)


def template(name: str, path: Path) -> Spec:
    original = ROOT / TEMPLATES[name].spec
    shutil.copytree(original.parent, path.parent, dirs_exist_ok=True)
    spec = {**json.loads(original.read_text()), **TEMPLATES[name].changes}
    path.write_text(json.dumps(spec))
    return {key: spec[key] for key in ("shape", "knobs", "constraints", "default") if key in spec}


def derived(programs: Path, name: str, path: Path) -> Spec:
    source = Path(shutil.copy(NESTS / f"{name}.c", path.parent))
    subprocess.run([programs / "tune", "init", source.name], cwd=path.parent, check=True)
    function = json.loads(output(programs / "tune-parse", "function", source, name))
    request = {"function": function, "reorder": True, "threads": False}
    space = json.loads(output(programs / "tune-loops", "space", given=request))
    request = {"plan": space["plan"], "sizes": {}, "device": DEVICE}
    start = json.loads(output(programs / "tune-loops", "start", given=request))
    spec = json.loads(path.read_text())
    added: list[str] = []
    for part, constraint in NARROWINGS:
        size = output(programs / "tune", "space", path, "--count")
        if int(size.lstrip("~")) > MOST_CONFIGURATIONS:
            added += [constraint.format(knob) for knob in space["knobs"] if part in knob]
            path.write_text(json.dumps({**spec, "constraints": added}))
    return {"knobs": space["knobs"], "constraints": space["constraints"] + added, "start": start}


def record(programs: Path, folder: Path, name: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / f"{name}.json"
        space = template(name, path) if name in TEMPLATES else derived(programs, name, path)
        store = f"--db={scratch}/tune.db"
        options = ["--strategy=exhaustive", "--no-cutoff", "--trials=3000"]
        output(programs / "tune", "run", path, store, *options)
        results = output(programs / "tune", "export", store, "--format=t4")
    (folder / f"{name}.t4.json").write_text(results)
    (folder / f"{name}.space.json").write_text(json.dumps(space))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("programs", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    args = parser.parse_args()
    args.folder.mkdir(exist_ok=True)
    for name in args.names or [*TEMPLATES, *sorted(path.stem for path in NESTS.glob("*.c"))]:
        if not (args.folder / f"{name}.space.json").exists():
            record(args.programs.resolve(), args.folder, name)


if __name__ == "__main__":
    main()
