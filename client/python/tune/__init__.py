"""Finds the fastest correct configuration of a kernel, or of any Python callable.

`run` tunes C, C++, Fortran, OpenCL and CUDA sources, plain loops and commands. `autotune` tunes a
callable in this process. `best` reads a store.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._arguments import In, InOut, Out, Return, Scratch
    from ._autotune import Tuned, autotune
    from ._errors import Error, InputError, Interrupted, NoResult
    from ._exchange import export_results, import_results
    from ._lookup import Answer, best
    from ._result import Result
    from ._run import run
    from ._trials import Trial, Trials
    from ._tuner import Tuning

__all__ = [
    "Answer",
    "Error",
    "In",
    "InOut",
    "InputError",
    "Interrupted",
    "NoResult",
    "Out",
    "Result",
    "Return",
    "Scratch",
    "Trial",
    "Trials",
    "Tuned",
    "Tuning",
    "autotune",
    "best",
    "export_results",
    "import_results",
    "run",
]

# Each is imported on first use, so that the programs and lookups start without numpy.
_MODULES = {
    "._arguments": ["In", "InOut", "Out", "Return", "Scratch"],
    "._autotune": ["Tuned", "autotune"],
    "._errors": ["Error", "InputError", "Interrupted", "NoResult"],
    "._exchange": ["export_results", "import_results"],
    "._lookup": ["Answer", "best"],
    "._result": ["Result"],
    "._run": ["run"],
    "._trials": ["Trial", "Trials"],
    "._tuner": ["Tuning"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(module, __name__), name)
                return globals()[name]
        raise AttributeError(f"module 'tune' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
