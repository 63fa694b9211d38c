"""Turns the corpus's recordings into the problems that bench-search_corpus reads.

A problem is a space and its `nests`: tables from some knobs' values to a time and a build time,
which add up. Beside each recording, there are functions that run several derived nests in turn.
"""

import json
import random
import re
from pathlib import Path
from typing import Any

from corpus_spaces import HELD_OUT

Problem = dict[str, Any]
SHARED = ("schedule", "vector_bytes")
NEST = re.compile(r"\bL(\d+)")


def word(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def is_held_out(name: str) -> bool:
    return any(part.split("-")[0] in HELD_OUT for part in name.split("+"))


def recorded(folder: Path, name: str) -> Problem:
    problem: Problem = json.loads((folder / f"{name}.space.json").read_text())
    recording = json.loads((folder / f"{name}.t4.json").read_text())
    knobs = list(problem["knobs"])
    rows = {}
    for result in recording["results"]:
        times = [item["value"] for item in result["measurements"] if item["name"] == "time"]
        time = times[0] if result["invalidity"] == "correct" else None
        key = " ".join(word(result["configuration"][knob]) for knob in knobs)
        rows[key] = [time, result["times"].get("compilation_time", 0)]
    metadata = {"shape": {}, **recording["metadata"]}
    return {**problem, **metadata, "nests": [{"knobs": knobs, "rows": rows}]}


def optimum(problem: Problem) -> float:
    """Nests are independent, once the shared knobs are set."""
    totals: dict[str, list[float]] = {}
    for nest in problem["nests"]:
        width = len(SHARED) if len(problem["nests"]) > 1 else 0
        best: dict[str, float] = {}
        for key, (time, _) in nest["rows"].items():
            shared = " ".join(key.split(" ")[:width])
            if time is not None:
                best[shared] = min(time, best.get(shared, time))
        for shared, time in best.items():
            totals.setdefault(shared, []).append(time)
    return min(sum(times) for times in totals.values() if len(times) == len(problem["nests"]))


def in_turn(problems: list[Problem], rng: random.Random) -> Problem:
    """Each nest is scaled to a random share of the time, and keeps its own order of starts."""
    whole: Problem = {**problems[0], "knobs": {}, "constraints": [], "nests": [], "start": []}
    for number, problem in enumerate(problems, 1):
        own = json.loads(NEST.sub(rf"L{number}0\1", json.dumps(problem)))
        scale = 4 ** rng.random() / optimum(problem)
        nest = own["nests"][0]
        for row in nest["rows"].values():
            row[0] = row[0] and row[0] * scale
        whole["knobs"].update(own["knobs"])
        whole["constraints"] += own["constraints"]
        whole["nests"].append(nest)
        starts = own["start"] * 8
        whole["start"] = [
            {**a, **b} for a, b in zip(whole["start"] or [{}] * 8, starts, strict=False)
        ]
    return whole


def load(folder: Path, held_out: bool) -> dict[str, Problem]:
    names = sorted(path.name.split(".")[0] for path in folder.glob("*.space.json"))
    problems = {name: recorded(folder, name) for name in names if is_held_out(name) == held_out}
    derived = [name for name, problem in problems.items() if "start" in problem]
    rng = random.Random(0)
    for first in range(len(derived)):
        chosen = [derived[(first + step) % len(derived)] for step in (0, 1, 3, 2)[: 2 + first % 3]]
        problems["+".join(chosen)] = in_turn([problems[name] for name in chosen], rng)
    return {name: {**problem, "optimum": optimum(problem)} for name, problem in problems.items()}
