"""The package's exceptions, which follow the programs' exit statuses."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._result import Result


class Error(Exception):
    """Tuning failed. `result` has the trials, if there were any."""

    result: Result | None = None


class InputError(Error, ValueError):
    """A mistake in the call, the reference or the store."""


class NoResult(Error, LookupError):
    """The store has no answer."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` has the best so far, and the same call carries on."""

    result: Result | None = None


def error_for(status: int, message: str) -> Error:
    return {2: InputError, 3: NoResult}.get(status, Error)(message)
