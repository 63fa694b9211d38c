"""Times a kernel's configurations apart from any tuner, and says which are near the best known."""

import json
import statistics
import time
from pathlib import Path

from live_kernel import Config, Kernel

NEAR = 1.05
HOPELESS = 1.4  # Of the best time.
FEWEST_ROUNDS = 9
MOST_ROUNDS = 1000
ENOUGH_MS = 50
LONG_MS = 10
REVIEW_S = 20  # A shared core can be busy for seconds on end, and then ranks kernels otherwise.
QUANTILES = 50  # The first of them is the second percentile.


def key_of(config: Config) -> str:
    return json.dumps(config, sort_keys=True)


class Referee:
    """Keeps times as multiples of a control's, with which they take turns, so drift cancels out."""

    def __init__(self, kernel: Kernel, control: Config, path: Path) -> None:
        self.kernel, self.path = kernel, path
        self.control = kernel.build(control)
        self.control_ms = min(self.control() for _ in range(FEWEST_ROUNDS))
        self.ratios: dict[str, float] = json.loads(path.read_text()) if path.exists() else {}
        self.ratio(control)

    def time_together(self, keys: list[str], least_s: float = 0) -> dict[str, float]:
        """Noise only adds time, so it takes the second percentile of each one's turns."""
        runs = [self.kernel.build(json.loads(key)) for key in keys]
        for run in runs:
            self.kernel.verify(run)
        rounds = max(FEWEST_ROUNDS, min(MOST_ROUNDS, int(ENOUGH_MS / self.control_ms)))
        calls = 2 if self.control_ms < LONG_MS else 1  # A short run needs warming up.
        turns: list[list[float]] = []
        until = time.perf_counter() + least_s
        while len(turns) < rounds or time.perf_counter() < until:
            turns.append([min(run() for _ in range(calls)) for run in (self.control, *runs)])
        control, *times = (
            statistics.quantiles(each, n=QUANTILES, method="inclusive")[0]
            for each in zip(*turns, strict=True)
        )
        ratios = {key: ms / control for key, ms in zip(keys, times, strict=True)}
        self.ratios |= ratios
        self.path.write_text(json.dumps(self.ratios))
        return ratios

    def ratio(self, config: Config) -> float:
        if key_of(config) not in self.ratios:
            self.time_together([key_of(config)])
        return self.ratios[key_of(config)]

    def review(self) -> dict[str, float]:
        """Times all contenders side by side, since one may have been timed in a noisy spell."""
        bar = HOPELESS * min(self.ratios.values())
        keys = [key for key, ratio in self.ratios.items() if ratio < bar]
        return self.time_together(keys, REVIEW_S)

    def best_ms(self) -> float:
        return self.control_ms * min(self.ratios.values())

    def is_near(self, config: Config) -> bool:
        return self.ratio(config) <= NEAR * min(self.ratios.values())

    def is_known_to_be_near(self, config: Config) -> bool:
        """Runs nothing, so it may be asked while a tuner is timing."""
        return key_of(config) in self.ratios and self.is_near(config)
