"""Draws a run's progress in a terminal or a notebook."""

from __future__ import annotations

import html
import shutil
import sys
from typing import Any

BAR_WIDTH = 24


def describe(event: dict[str, Any]) -> str:
    parts = [f"{event['trials']} trials in {event['elapsed_s']:.0f} s", event["best"]]
    waiting = event["waiting_for"] and not event["best"]
    parts.append(f"waiting for {event['waiting_for']}" if waiting else event["config"])
    return "  ".join(filter(None, parts))


class Progress:
    """Shows nothing."""

    def show(self, event: dict[str, Any]) -> None:
        pass

    def note(self, line: str) -> None:
        pass

    def end(self) -> None:
        pass


class TerminalProgress(Progress):
    def show(self, event: dict[str, Any]) -> None:
        if event["fraction"] is None:  # With no end in sight, a block goes round.
            start = int(8 * event["elapsed_s"]) % (BAR_WIDTH - 3)
            bar = "─" * start + "━" * 4
        else:
            bar = "━" * int(BAR_WIDTH * event["fraction"])
        line = f"{bar.ljust(BAR_WIDTH, '─')} {describe(event)}"
        self.draw(line[: shutil.get_terminal_size().columns - 1])

    def note(self, line: str) -> None:
        self.draw(line + "\n")

    def end(self) -> None:
        self.draw("")

    def draw(self, text: str) -> None:
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)


class NotebookProgress(Progress):
    def __init__(self) -> None:
        from IPython.display import display

        self.handle = display({"text/html": ""}, raw=True, display_id=True)

    def show(self, event: dict[str, Any]) -> None:
        value = "" if event["fraction"] is None else f' value="{event["fraction"]}"'
        line = f"<progress{value}></progress> <code>{html.escape(describe(event))}</code>"
        self.handle.update({"text/html": line}, raw=True)

    def note(self, line: str) -> None:
        print(line)

    def end(self) -> None:
        self.handle.update({"text/html": ""}, raw=True)


def choose_progress(wanted: bool | None) -> Progress:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if wanted is not False and hasattr(shell, "kernel"):
        return NotebookProgress()
    if wanted or (wanted is None and sys.stderr and sys.stderr.isatty()):
        return TerminalProgress()
    return Progress()
