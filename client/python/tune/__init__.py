"""Finds the fastest correct configuration of a kernel, or of any Python callable.

`run` tunes C, C++, Fortran, OpenCL and CUDA sources, plain loops and commands. `autotune` tunes a
callable in this process. `best` reads a store.
"""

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
