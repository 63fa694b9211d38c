"""Times a kernel's configurations apart from any tuner, and says which are near the best known."""

import json
import statistics
from pathlib import Path

from live_kernel import Config, Kernel

NEAR = 1.05
HOPELESS = 1.3  # Of the control's time: it is not worth timing closely.
FEWEST_ROUNDS = 9
MOST_ROUNDS = 2000
ENOUGH_MS = 100


def key_of(config: Config) -> str:
    return json.dumps(config, sort_keys=True)


class Referee:
    """Each configuration takes turns with a good one, the control, so that drift cancels out."""

    def __init__(self, kernel: Kernel, control: Config, path: Path) -> None:
        self.kernel, self.path = kernel, path
        self.control = kernel.build(control)
        self.control_ms = min(self.control() for _ in range(FEWEST_ROUNDS))
        self.ratios: dict[str, float] = json.loads(path.read_text()) if path.exists() else {}
        self.ratio(control)

    def time_against_control(self, config: Config) -> float:
        run = self.kernel.build(config)
        self.kernel.verify(run)
        ratios: list[float] = []
        rounds = max(FEWEST_ROUNDS, min(MOST_ROUNDS, ENOUGH_MS / self.control_ms))
        while len(ratios) < rounds and (len(ratios) < 2 or min(ratios) < HOPELESS):
            ratios.append(min(run(), run()) / min(self.control(), self.control()))
        return statistics.median(ratios)

    def ratio(self, config: Config) -> float:
        if key_of(config) not in self.ratios:
            self.ratios[key_of(config)] = self.time_against_control(config)
            self.path.write_text(json.dumps(self.ratios))
        return self.ratios[key_of(config)]

    def best_ms(self) -> float:
        return self.control_ms * min(self.ratios.values())

    def is_near(self, config: Config) -> bool:
        return self.ratio(config) <= NEAR * min(self.ratios.values())

    def is_known_to_be_near(self, config: Config) -> bool:
        """Runs nothing, so it may be asked while a tuner is timing."""
        return key_of(config) in self.ratios and self.is_near(config)
