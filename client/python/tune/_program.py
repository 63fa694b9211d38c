"""Runs `tune`. As a process of its own, it brings no threads or signal handlers into this one."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import sys
import warnings
from collections.abc import Mapping, Sequence
from typing import IO, Any, NamedTuple

from ._errors import Error, error_for
from ._native import HOME
from ._progress import Progress

SPEC = "/dev/stdin"

# Or a terminal's Ctrl-C would reach it twice.
OWN_GROUP: Any = (
    {"process_group": 0} if sys.version_info >= (3, 11) else {"start_new_session": True}
)


class Finished(NamedTuple):
    output: str
    error: Error | None
    was_interrupted: bool

    def checked(self) -> str:
        if self.was_interrupted:
            raise KeyboardInterrupt
        if self.error:
            raise self.error
        return self.output


def memory_file(contents: bytes | memoryview = b"") -> IO[bytes]:
    file = open(os.memfd_create("tune"), "w+b")  # noqa: SIM115
    os.fchmod(file.fileno(), 0o600)
    file.write(contents)
    file.seek(0)
    return file


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def option_words(given: Mapping[str, Any]) -> list[str]:
    words = []
    for name, values in given.items():
        for value in as_list(values):
            if value is not None and value is not False:
                words.append(f"--{name}" if value is True else f"--{name}={value}")
    return words


def plain(value: Any) -> Any:
    """For json.dumps(): numpy's numbers, paths, ranges and the like."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot stand here")


def to_json(document: Mapping[str, Any]) -> str:
    members = []
    for key, value in document.items():
        try:
            members.append(f"{json.dumps(key)}:{json.dumps(value, default=plain, allow_nan=False)}")
        except (TypeError, ValueError) as error:
            raise type(error)(f"{key}: {error}") from None
    return "{" + ",".join(members) + "}"


def _follow(child: subprocess.Popen[str], said: list[str], progress: Progress) -> None:
    """Reads its messages to the end. Those from an error on stay in `said`."""
    for line in child.stderr or ():
        line = line.rstrip("\n").replace(f"{SPEC}: ", "")
        if said or re.match(r"tune( \w+)?: ", line):
            said.append(line)
        elif line.startswith('{"elapsed_s"'):
            progress.show(json.loads(line))
        elif line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), stacklevel=6)
        elif line:
            progress.note(line)
    child.wait()


def _await(child: subprocess.Popen[str], said: list[str], progress: Progress) -> bool:
    """True after Ctrl-C, which it passes on. A second one does not wait for the audit."""
    try:
        _follow(child, said, progress)
        return False
    except KeyboardInterrupt:
        child.send_signal(signal.SIGINT)
        _follow(child, said, progress)
        return True
    finally:
        child.kill()
        progress.end()


def call_tune(
    words: Sequence[str],
    spec: Mapping[str, Any] | None = None,
    *,
    folder: str | None = None,
    environment: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> Finished:
    """`words` name the spec as SPEC, whose paths start from `folder`."""
    said: list[str] = []
    with memory_file(to_json(spec or {}).encode()) as source, memory_file() as output:
        with subprocess.Popen(
            [os.path.join(HOME, "bin", "tune"), *words],
            stdin=source,
            stdout=output,
            stderr=subprocess.PIPE,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            encoding="utf-8",
            errors="replace",
            **OWN_GROUP,
        ) as child:
            was_interrupted = _await(child, said, progress or Progress())
        output.seek(0)
        printed = output.read().decode(errors="replace")
    message = "\n".join(said).partition(": ")[2] or f"tune ended with status {child.returncode}"
    error = error_for(child.returncode, message) if child.returncode else None
    return Finished(printed, error, was_interrupted)
