"""Runs tuners on one kernel, and notes when each of their incumbents appeared."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypedDict

from headline_referee import Referee
from live_kernel import Config, Kernel

LIMIT_S = 15  # What a run scores if it has not come near by then.
SURVEY_S = 8
SURVEY_SEED = 1000
SURVEY_MARGIN = 1.15
SURVEY_MOST = 20

# Seconds from the command, the configuration, and its milliseconds as its tuner has them.
Timeline = list[tuple[float, Config, float]]


class Played(TypedDict):
    timeline: Timeline
    was_cut: bool
    ended_s: float
    winner: Config | None


def parse_knobs(kernel: Kernel, text: str) -> Config:
    knobs = re.findall(r"(\w+)=(\S+)", text)
    return kernel.from_tune({name: re.findall(r"\w+", value) for name, value in knobs})


def parse_incumbent(kernel: Kernel, line: str) -> tuple[Config, float] | None:
    """Reads a line of live_peer.py, or of the progress that `tune run` shows."""
    if line.startswith("{"):
        found = json.loads(line)
        return found["config"], found["ms"]
    if ours := re.search(r"trial \d+  ([\d.]+) (\S+)  (.*)", line):
        config = parse_knobs(kernel, ours[3])
        return config, float(ours[1]) * {"ns": 1e-6, "µs": 1e-3, "ms": 1, "s": 1e3}[ours[2]]
    return None


class Run:
    """A tuner's process group, and a clock that stands while the group does."""

    def __init__(self, command: list[Any], folder: str) -> None:
        self.start = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,
        )
        self.set_limit()

    def seconds(self) -> float:
        return time.perf_counter() - self.start

    def send(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def set_limit(self) -> None:
        self.limit = threading.Timer(LIMIT_S - self.seconds(), self.send, [signal.SIGTERM])
        self.limit.start()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self.limit.cancel()
        self.send(signal.SIGSTOP)
        seconds = self.seconds()
        yield
        self.start = time.perf_counter() - seconds
        self.send(signal.SIGCONT)
        self.set_limit()

    def end(self) -> None:
        self.limit.cancel()
        self.send(signal.SIGTERM)
        self.process.communicate()


def kept(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        path.write_text(json.dumps(make()))
    return json.loads(path.read_text())


class Comparison:
    """`programs` has the path of `tune` for each of our own tuners. Other names are peers'."""

    def __init__(self, programs: dict[str, Path], spec: Path, folder: Path) -> None:
        self.programs, self.spec, self.folder = programs, spec, folder
        self.kernel = Kernel(spec)
        folder.mkdir(parents=True, exist_ok=True)
        leaders = kept(folder / "survey.json", self.survey)
        self.referee = Referee(self.kernel, leaders[0], folder / "ratios.json")
        for config in leaders:
            self.referee.ratio(config)

    def survey(self) -> list[Config]:
        """The best that a long run of ours finds, best first. They seed the best known."""
        command = [*self.command("tune", SURVEY_SEED), f"--time={SURVEY_S}", "--json"]
        with tempfile.TemporaryDirectory() as folder:
            output = subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
        trials = [trial for trial in json.loads(output)["trials"] if trial["status"] == "ok"]
        trials.sort(key=lambda trial: trial["time_ns"])
        bar = SURVEY_MARGIN * trials[0]["time_ns"]
        leaders = [trial for trial in trials[:SURVEY_MOST] if trial["time_ns"] <= bar]
        return [self.kernel.from_tune(trial["config"]) for trial in leaders]

    def command(self, tuner: str, seed: int) -> list[Any]:
        if tuner in self.programs:
            return [self.programs[tuner], "run", self.spec, f"--seed={seed}"]
        return [sys.executable, Path(__file__).parent / "live_peer.py", self.spec, tuner, str(seed)]

    def may_be_near(self, ms: float) -> bool:
        return ms < 2 * self.referee.best_ms()

    def is_over(self, run: Run, config: Config, ms: float) -> bool:
        """A peer stands still while the referee decides."""
        if self.may_be_near(ms):
            with run.paused():
                self.referee.ratio(config)
        return self.referee.is_known_to_be_near(config)

    def play(self, tuner: str, seed: int) -> Played:
        """A peer is cut short on an incumbent that seems near. Our runs end by themselves."""
        played: Played = {"timeline": [], "was_cut": False, "ended_s": 0, "winner": None}
        with tempfile.TemporaryDirectory() as folder:
            run = Run(self.command(tuner, seed), folder)
            for line in run.process.stdout or []:
                if winner := re.match(r"  winner +(.*)", line):
                    played["winner"] = parse_knobs(self.kernel, winner[1])
                if incumbent := parse_incumbent(self.kernel, line):
                    played["timeline"].append((run.seconds(), *incumbent))
                    if tuner not in self.programs and self.is_over(run, *incumbent):
                        played["was_cut"] = True
                        break
            played["ended_s"] = run.seconds()
            run.end()
        assert played["timeline"], f"{tuner} found nothing"
        return played

    def path(self, tuner: str, seed: int) -> Path:
        return self.folder / f"{tuner}-{seed}.json"

    def ending(self, tuner: str, seed: int) -> tuple[float, bool]:
        """When a run of ours ended, and whether its audited winner is near the best known."""
        played = kept(self.path(tuner, seed), lambda: self.play(tuner, seed))
        return played["ended_s"], bool(played["winner"]) and self.referee.is_near(played["winner"])

    def seconds(self, tuner: str, seed: int) -> float:
        """Until the incumbent was near the best known. A run is repeated if it was cut too soon."""
        path = self.path(tuner, seed)
        while True:
            played = kept(path, lambda: self.play(tuner, seed))
            for seconds, config, ms in played["timeline"]:
                if self.may_be_near(ms) and self.referee.is_near(config):
                    return min(float(seconds), LIMIT_S)
            if not played["was_cut"]:
                return LIMIT_S
            path.unlink()

    def review(self) -> None:
        kept(self.folder / "review.json", self.referee.review)
