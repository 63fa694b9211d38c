"""What a run found."""

from __future__ import annotations

import functools
import html
import os
import shlex
import tempfile
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ._errors import NoResult
from ._kernel import load_kernel
from ._lookup import shape_text
from ._problem import Problem
from ._trials import Trial, Trials, read_trial

if TYPE_CHECKING:
    import pandas


class Result:
    """One task's trials and winner. A run on several shapes or devices gives the first of them."""

    def __init__(self, problem: Problem, records: list[dict[str, Any]], index: int = 0) -> None:
        self._problem, self._records = problem, records
        self.json = record = records[index]  # As `tune run --json` prints it.
        self.name: str = record["kernel"]
        self.device: str = record["device"]
        self.shape: dict[str, int] = record["shape"]
        self.stopped: str | None = record["stopped"]
        self.trials = Trials(map(read_trial, record["trials"]))
        self.assumptions: list[str] = (record["best"] or {}).get("assumptions", [])

    @property
    def tasks(self) -> list[Result]:
        """A result for each shape and device."""
        return [Result(self._problem, self._records, i) for i in range(len(self._records))]

    @property
    def best(self) -> Trial:
        """The winner. Raises NoResult if there is none."""
        if not self.json["best"]:
            raise NoResult(f"nothing has won: {self.trials.summary() or 'there are no trials'}")
        return read_trial(self.json["best"])

    def _ask(self, command: str, *options: str) -> str:
        shape = [f"--shape={shape_text(self.shape)}"] if self.shape else []
        return self._problem.call(command, [*shape, f"--device={self.device}", *options]).checked()

    @functools.cached_property
    def kernel(self) -> Callable[..., Any]:
        """The winner, as a function of the kernel's arguments. It is built on first use."""
        return load_kernel(self._problem, self, self._ask)

    @property
    def cflags(self) -> list[str]:
        """The winner's macros, as flags for a build of your own."""
        return shlex.split(self._ask("best", "--cflags"))

    @property
    def source(self) -> str:
        """A derived winner, as C with the entry's signature."""
        with tempfile.TemporaryDirectory() as folder:
            self._ask("emit", "--source", f"--output={folder}/winner.c")
            with open(f"{folder}/winner.c", errors="replace") as file:
                return file.read()

    def to_pandas(self) -> pandas.DataFrame:
        return self.trials.to_pandas()

    def report(self, path: str | os.PathLike[str] | None = None) -> str:
        """The page of plots and tables that `tune report` makes. Also writes it, given a path."""
        if path:
            self._ask("report", f"--output={os.path.abspath(path)}")
        return self._ask("report", "--output=-")

    def __repr__(self) -> str:
        lines = [f"{self.name} {shape_text(self.shape)} on {self.device}"]
        lines.append(f"  winner    {self.best if self.json['best'] else 'none'}")
        lines += [f"  assumes   {line}" for line in self.assumptions]
        lines.append(f"  trials    {len(self.trials)}: {self.trials.summary()}")
        failed = {trial.status: trial for trial in reversed(self.trials) if trial.message}
        for status, trial in failed.items():
            lines.append(
                f"  {status:9} first at {trial.config}: {str(trial.message).splitlines()[0]}"
            )
        return "\n".join([*lines, f"  stopped   {self.stopped or 'cancelled'}"])

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 640px; border: 0"
        page = html.escape(self.report())
        frame = f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
        return f"<pre>{html.escape(repr(self))}</pre>{frame}"
