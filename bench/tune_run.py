"""Calls `tune run` as a user would, and lists the kernels that several benchmarks tune."""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
HEADLINE_SPECS = [*sorted(HERE.glob("headline/*.json")), HERE.parent / "examples/sgemm/sgemm.json"]


def tune(build: Path, spec: Path, options: str) -> dict[str, Any]:
    """One run on an empty store: its --json, with the seconds that it took."""
    with tempfile.TemporaryDirectory() as folder:
        command = [f"{build}/bin/tune", "run", str(spec), "--db", f"{folder}/tune.db", "--json"]
        start = time.perf_counter()
        done = subprocess.run([*command, *options.split()], capture_output=True, check=True)
        return {"seconds": time.perf_counter() - start, **json.loads(done.stdout)}
