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
from typing import Any

from headline_referee import Referee
from live_kernel import Config, Kernel

LIMIT_S = 20  # What a run scores if it has not come near by then.
SURVEY_SEED = 1000
SURVEY_MARGIN = 1.15
SURVEY_MOST = 50

# Seconds from the command, the configuration, and its milliseconds as its tuner has them.
Timeline = list[tuple[float, Config, float]]


def parse_incumbent(line: str) -> tuple[Config, float] | None:
    """Reads a line of live_peer.py, or of the progress that `tune run` shows."""
    if line.startswith("{"):
        found = json.loads(line)
        return found["config"], found["ms"]
    if ours := re.search(r"trial \d+  ([\d.]+) (\S+)  (.*)", line):
        config = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", ours[3])}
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
    def __init__(self, tune: Path, spec: Path, folder: Path) -> None:
        self.tune, self.spec, self.folder = tune, spec, folder
        folder.mkdir(parents=True, exist_ok=True)
        leaders = kept(folder / "survey.json", self.survey)
        self.referee = Referee(Kernel(spec), leaders[0], folder / "ratios.json")
        for config in leaders:
            self.referee.ratio(config)

    def survey(self) -> list[Config]:
        """The best that one long run finds, best first. Knowing them lets other runs end early."""
        command = [*self.command("tune", SURVEY_SEED), f"--time={LIMIT_S}", "--json"]
        with tempfile.TemporaryDirectory() as folder:
            output = subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
        trials = [trial for trial in json.loads(output)["trials"] if trial["status"] == "ok"]
        trials.sort(key=lambda trial: trial["time_ns"])
        bar = SURVEY_MARGIN * trials[0]["time_ns"]
        return [trial["config"] for trial in trials[:SURVEY_MOST] if trial["time_ns"] <= bar]

    def command(self, tuner: str, seed: int) -> list[Any]:
        if tuner == "tune":
            return [self.tune, "run", self.spec, f"--seed={seed}"]
        return [sys.executable, Path(__file__).parent / "live_peer.py", self.spec, tuner, str(seed)]

    def may_be_near(self, ms: float) -> bool:
        return ms < 2 * self.referee.best_ms()

    def is_over(self, tuner: str, run: Run, config: Config, ms: float) -> bool:
        """A peer stands still while the referee decides. Our server and worker would not."""
        if tuner == "tune" or not self.may_be_near(ms):
            return self.referee.is_known_to_be_near(config)
        with run.paused():
            self.referee.ratio(config)
        return self.referee.is_known_to_be_near(config)

    def play(self, tuner: str, seed: int) -> tuple[Timeline, bool]:
        """Also says whether it was cut short, on an incumbent that then seemed near."""
        timeline, was_cut = [], False
        with tempfile.TemporaryDirectory() as folder:
            run = Run(self.command(tuner, seed), folder)
            for line in run.process.stdout or []:
                if incumbent := parse_incumbent(line):
                    timeline.append((run.seconds(), *incumbent))
                    if was_cut := self.is_over(tuner, run, *incumbent):
                        break
            run.end()
        assert timeline, f"{tuner} found nothing"
        return timeline, was_cut

    def seconds(self, tuner: str, seed: int) -> float:
        """Until the incumbent was near the best known. A run is repeated if it was cut too soon."""
        path = self.folder / f"{tuner}-{seed}.json"
        while True:
            timeline, was_cut = kept(path, lambda: self.play(tuner, seed))
            for seconds, config, ms in timeline:
                if self.may_be_near(ms) and self.referee.is_near(config):
                    return min(float(seconds), LIMIT_S)
            if not was_cut:
                return LIMIT_S
            path.unlink()

    def review(self) -> None:
        kept(self.folder / "review.json", self.referee.review)
