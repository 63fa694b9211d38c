"""Tunes a command's spec with OpenTuner, and prints the winner. bench/commands.py runs this."""

import json
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any

import opentuner
from opentuner import tuningrunmain
from opentuner.search import manipulator


class Command(opentuner.MeasurementInterface):
    """Builds in parallel and stops slow runs at OpenTuner's limit, as its own examples do."""

    def __init__(self, arguments: Any, path: Path, folder: str) -> None:
        super().__init__(arguments)
        self.path = path
        self.folder = folder
        self.spec = json.loads(path.read_text())
        self.parallel_compile = "build" in self.spec

    def manipulator(self) -> Any:
        """Numbers are ordered, so that its climbers can use their order."""
        space = manipulator.ConfigurationManipulator()
        for name, values in self.spec["knobs"].items():
            space.add_parameter(manipulator.IntegerParameter(name, 0, len(values) - 1))
        return space

    def values(self, indices: dict[str, int]) -> dict[str, Any]:
        return {name: self.spec["knobs"][name][index] for name, index in indices.items()}

    def line(self, step: str, indices: dict[str, int]) -> str:
        return shlex.join(word.format(**self.values(indices)) for word in self.spec[step])

    def compile(self, indices: dict[str, int], number: int) -> str:
        place = f"{self.folder}/{number}"
        copy = f"mkdir {place} && cp {shlex.quote(str(self.path.parent))}/*.c {place}"
        self.call_program(f"{copy} && cd {place} && {self.line('build', indices)}")
        return place

    def run_precompiled(self, wish: Any, _input: Any, limit: Any, place: str, _number: int) -> Any:
        line = f"cd {place} && exec {self.line('run', wish.configuration.data)}"
        ran = self.call_program(line, limit=limit)
        if ran["timeout"]:
            return opentuner.Result(state="TIMEOUT", time=float("inf"))
        return opentuner.Result(time=ran["time"])

    def run(self, wish: Any, _input: Any, _limit: Any) -> Any:
        ran = self.call_program(self.line("run", wish.configuration.data))
        return opentuner.Result(time=float(ran["stdout"]))

    def save_final_config(self, configuration: Any) -> None:
        print(json.dumps({"best": {"config": self.values(configuration.data)}}))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = [f"--test-limit={sys.argv[2]}", f"--database={folder}/db", "--no-dups"]
        arguments = opentuner.default_argparser().parse_args(options)
        command = Command(arguments, Path(sys.argv[1]), folder)
        tuningrunmain.TuningRunMain(command, arguments).main()


if __name__ == "__main__":
    main()
