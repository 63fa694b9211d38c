"""A spec that is put together in Python, with the files and functions that it stands on."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Sequence
from typing import IO, TYPE_CHECKING, Any

from ._arguments import Argument
from ._callbacks import Handler, serving
from ._errors import InputError
from ._generator import Generator
from ._native import HOME
from ._program import SPEC, Finished, as_list, call_tune, memory_file
from ._progress import Progress
from ._types import elements

if TYPE_CHECKING:
    from numpy.typing import NDArray

LARGE_BYTES = 1 << 20
EXTENSIONS = {"c": "c", "c++": "cc", "fortran": "f90", "opencl": "cl", "cuda": "cu"}


def is_text(source: Any) -> bool:
    return isinstance(source, str) and ("\n" in source or "{" in source)


def guess_language(text: str) -> str:
    signs = {
        "cuda": r"\b__global__\b",
        "opencl": r"\b(__)?kernel\s+(void|__attribute__)",
        "fortran": r"(?im)^\s*end\s+subroutine",
        "c++": r'\bextern\s+"C"|\btemplate\s*<|\w::\w',
    }
    return next((name for name, sign in signs.items() if re.search(sign, text)), "c")


def plain_name(entry: str) -> str:
    """Without the namespace and the template's arguments."""
    return entry.partition("<")[0].rpartition(":")[2].strip()


def guess_entry(text: str) -> str:
    """The only function that it defines and does not call."""
    text = re.sub(
        r"(?sm)/\*.*?\*/|//[^\n]*|^\s*#(\\\n|[^\n])*|__attribute__\s*\(\(.*?\)\)+", " ", text
    )
    defined = re.findall(r"\w[\s*&]+(\w+)\s*\((?:[^(){};]|\([^()]*\))*\)\s*\{", text)
    defined = [name for name in defined if name not in ("if", "for", "while", "switch", "main")]
    defined += re.findall(r"(?im)^\s*subroutine\s+(\w+)", text)
    calls = {
        name: len(re.findall(rf"\b{name}\s*[(<]", text)) - defined.count(name) for name in defined
    }
    names = [name for name in calls if calls[name] <= 0 or len(calls) == 1]
    if len(names) != 1:
        raise InputError(f"entry: name the function to tune; the source has {list(calls)}")
    return names[0]


class Problem:
    """Its files last as long as it does, since a winner is built only when it is wanted."""

    def __init__(self, folder: str, store: list[str]) -> None:
        self.folder = folder  # Where the spec's paths start.
        self.store = store  # The option that names it.
        self.spec: dict[str, Any] = {}
        self.arguments: list[Argument] = []
        self.handlers: dict[str, Handler] = {}  # By the variable that gives their socket.
        self.generator: Generator | None = None
        self.held: list[IO[bytes]] = []
        self.temporary = tempfile.mkdtemp(prefix="tune-python-")
        weakref.finalize(self, _remove, self.temporary, self.held, os.getpid())

    @property
    def is_on_farm(self) -> bool:
        return self.store[0] == "--join"

    @property
    def entry(self) -> str:
        source = as_list(self.spec.get("source", self.spec.get("name")))[0]
        return self.spec.get("entry") or os.path.splitext(os.path.basename(source))[0]

    @property
    def language(self) -> str:
        source = os.fspath(as_list(self.spec.get("source", ""))[0]).lower()
        names = (name for name, ending in EXTENSIONS.items() if source.endswith(f".{ending}"))
        return str(self.spec.get("language") or next(names, "c")).lower()

    def relative(self, path: str) -> str:
        """Only files with relative paths travel to a farm."""
        return os.path.relpath(os.path.realpath(path), os.path.realpath(self.folder))

    def add_file(self, name: str, contents: bytes | memoryview) -> str:
        path = os.path.join(self.temporary, name)
        with open(path, "wb") as file:
            file.write(contents)
        return self.relative(path) if self.is_on_farm else path

    def add_text(self, key: str, text: str, language: str) -> str:
        """Its #include lines find the current folder's headers, as a file's would."""
        if re.search(r'#\s*include\s*"', text):
            self.spec["include"] = [*as_list(self.spec.get("include", [])), "."]
        return self.add_file(f"{key}.{EXTENSIONS.get(language, language)}", text.encode())

    def add_array(self, name: str, array: NDArray[Any]) -> str:
        """A large one stays in memory, where a private worker reads it."""
        contents = elements(array).view("u1").data
        if self.is_on_farm or len(contents) < LARGE_BYTES:
            return self.add_file(name, contents)
        self.held.append(memory_file(contents))
        return f"{os.path.realpath('/proc/self')}/fd/{self.held[-1].fileno()}"

    def add_arguments(self, arguments: list[Argument]) -> None:
        self.arguments = arguments
        checksum = 0
        for i, each in enumerate(arguments):
            arrays = {"file": each.value if each.is_sample else None, "expected": each.expected}
            for key, array in arrays.items():
                if array is not None:
                    each.keys[key] = self.add_array(f"{key}-{i}.raw", array)
                    checksum = zlib.crc32(elements(array).view("u1").data, checksum)
            if each.is_sample:  # Integers are often indices, which may not be just anything.
                each.keys.setdefault("redraw", each.is_real or "range" in each.keys)
            each.expected = None
        if any(each.value is not None and each.role != "scalar" for each in arguments):
            self.spec["samples"] = f"{checksum:08x}"
        self.spec["args"] = [each.keys for each in arguments]

    def call(
        self, command: str, options: Sequence[str], progress: Progress | None = None
    ) -> Finished:
        environment = {"TUNE_PYTHON": sys.executable, "TUNE_PYTHON_RELAY": f"{HOME}/relay.py"}
        with contextlib.ExitStack() as stack:
            for variable, handler in self.handlers.items():
                environment[variable] = stack.enter_context(serving(handler))
            return call_tune(
                [command, SPEC, *self.store, *options],
                self.spec,
                folder=self.folder,
                environment=environment,
                progress=progress,
            )


def _remove(folder: str, held: list[IO[bytes]], owner: int) -> None:
    for file in held:
        file.close()
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
