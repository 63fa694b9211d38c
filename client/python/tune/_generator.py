"""A source that is a Python function of the configuration."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
import traceback
from collections.abc import Callable, Mapping
from typing import IO, Any

from ._constraints import by_names
from ._errors import InputError
from ._fingerprint import fingerprint
from ._program import SPEC, call_tune

INVALID = 77
MOST_SOURCES = 10_000  # For a farm.


class Generator:
    def __init__(self, function: Callable[..., Any], spec: Mapping[str, Any]) -> None:
        self.function = function
        self.space = {key: spec[key] for key in ("shape", "knobs", "constraints") if key in spec}
        names = [*spec.get("knobs", ()), *spec.get("shape", ())]
        self.write = by_names(function, names, "source")
        self.wants_shape = self.write is not function

    def source(self, config: dict[str, Any], shape: Mapping[str, int]) -> str | None:
        """None rules the configuration out."""
        text = self.write({**shape, **config} if self.wants_shape else config)
        if not isinstance(text, (str, type(None))):
            raise TypeError(f"source: it returned {type(text).__name__}, and not a string or None")
        return text

    def configs(self, *options: str) -> list[str]:
        return call_tune(["space", SPEC, *options], self.space).checked().splitlines()

    def example(self) -> str:
        for line in self.configs("--sample", "100"):
            text = self.source(json.loads(line), self.space.get("shape", {}))
            if text is not None:
                return text
        raise InputError("source: it returned None for each of 100 configurations")

    def answer(self, stream: IO[bytes]) -> None:
        """Speaks to relay.py."""
        request = json.loads(stream.readline())
        try:
            text = self.source(request["config"], request["shape"])
            status = INVALID if text is None else 0
        except Exception as error:
            status, text = 1, f"error: {error!r}\n{traceback.format_exc()}"
        stream.write(bytes([status]) + (text or "").encode())

    def relay_command(self) -> list[str]:
        """It is part of the version, so it has the function's, and names no path."""
        version = fingerprint(self.function, with_strings=True)
        return ["sh", "-c", 'exec "$TUNE_PYTHON" -IS "$TUNE_PYTHON_RELAY"', version]

    def table_script(self, shapes: list[dict[str, int]]) -> str:
        """For a farm, which cannot call the function: the path of a script with every source."""
        lines = ["#!/bin/sh", "case $(cat) in"]
        for shape in shapes:
            self.space["shape"] = shape
            if float(self.configs("--count")[0].lstrip("~")) * len(shapes) > MOST_SOURCES:
                raise InputError(
                    f"source: on a farm, a function may have at most {MOST_SOURCES} "
                    "configurations; for more, name a script in `generate`"
                )
            sizes = json.dumps(shape, sort_keys=True, separators=(",", ":"))
            for config in self.configs("--list"):
                text = self.source(json.loads(config), shape)
                request = shlex.quote(f'{{"config":{config},"shape":{sizes}}}')
                lines += [] if text is None else [f"{request}) printf %s {shlex.quote(text)};;"]
        script = "\n".join([*lines, f"*) exit {INVALID};;", "esac\n"]).encode()

        # Its path is part of the version too, so it depends on the contents alone.
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        path = os.path.join(cache, "tune", f"sources-{hashlib.sha256(script).hexdigest()[:32]}.sh")
        os.makedirs(os.path.dirname(path), exist_ok=True)
        draft = f"{path}.{os.urandom(4).hex()}"
        with open(draft, "wb") as file:
            file.write(script)
        os.replace(draft, path)
        return path
