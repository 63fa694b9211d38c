"""Tunes a command's spec with OpenTuner, and prints the winner.

    python3 bench/commands_opentuner.py SPEC OPTION...

The options are OpenTuner's. A limit must be "size <= NUMBER".
"""

import json
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any

import opentuner
from opentuner import tuningrunmain
from opentuner.search import manipulator, objective


class Command(opentuner.MeasurementInterface):
    """Builds in parallel and stops slow runs at OpenTuner's limit, as its own examples do."""

    def __init__(self, arguments: Any, path: Path, folder: str) -> None:
        super().__init__(arguments)
        self.path = path
        self.folder = folder
        self.spec = json.loads(path.read_text())
        self.parallel_compile = "build" in self.spec

    def objective(self) -> Any:
        """Its accuracy is to reach a threshold, so a size counts as its inverse."""
        if "limits" not in self.spec:
            return objective.MinimizeTime()
        return objective.ThresholdAccuracyMinimizeTime(1 / float(self.spec["limits"][0][7:]))

    def manipulator(self) -> Any:
        """Numbers are ordered, so that its climbers can use their order."""
        space = manipulator.ConfigurationManipulator()
        for name, values in self.spec["knobs"].items():
            if values[0] == "":  # A flag, as in its gccflags example.
                space.add_parameter(manipulator.EnumParameter(name, list(range(len(values)))))
            else:
                space.add_parameter(manipulator.IntegerParameter(name, 0, len(values) - 1))
        return space

    def seed_configurations(self) -> list[dict[str, int]]:
        """The default, which tune too measures first."""
        return [dict.fromkeys(self.spec["knobs"], 0)]

    def values(self, indices: dict[str, int]) -> dict[str, Any]:
        return {name: self.spec["knobs"][name][index] for name, index in indices.items()}

    def line(self, step: str, indices: dict[str, int]) -> str:
        values = self.values(indices)
        return shlex.join(filter(None, (word.format(**values) for word in self.spec[step])))

    def compile(self, indices: dict[str, int], number: int) -> str:
        place = f"{self.folder}/{number}"
        copy = f"mkdir {place} && cp {shlex.quote(str(self.path.parent))}/* {place}"
        self.call_program(f"{copy} && cd {place} && {self.line('build', indices)}")
        return place

    def run_precompiled(self, wish: Any, _input: Any, limit: Any, place: str, _number: int) -> Any:
        line = f"cd {shlex.quote(place)} && exec {self.line('run', wish.configuration.data)}"
        ran = self.call_program(line, limit=None if "objective" in self.spec else limit)
        if ran["timeout"] or ran["returncode"]:
            state = "TIMEOUT" if ran["timeout"] else "ERROR"
            return opentuner.Result(state=state, time=float("inf"), accuracy=0.0)
        if "limits" in self.spec:
            return opentuner.Result(time=ran["time"], accuracy=1 / float(ran["stdout"].split()[-1]))
        return opentuner.Result(
            time=float(ran["stdout"] if "objective" in self.spec else ran["time"])
        )

    def run(self, wish: Any, given: Any, limit: Any) -> Any:
        return self.run_precompiled(wish, given, limit, str(self.path.parent), 0)

    def save_final_config(self, configuration: Any) -> None:
        print(json.dumps({"best": {"config": self.values(configuration.data)}}))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = [*sys.argv[2:], f"--database={folder}/db", "--no-dups"]
        arguments = opentuner.default_argparser().parse_args(options)
        command = Command(arguments, Path(sys.argv[1]), folder)
        tuningrunmain.TuningRunMain(command, arguments).main()


if __name__ == "__main__":
    main()
