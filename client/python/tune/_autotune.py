"""Tunes a callable in its own process."""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeVar, cast

from ._dispatch import dispatcher
from ._program import as_list
from ._tuner import Tuner, Tuning

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)


class Tuned(Protocol[R_co]):
    """A decorated function. Its callers leave the knobs out, or name them to bypass tuning."""

    def __call__(self, *args: Any, **kwargs: Any) -> R_co: ...

    def __getitem__(self, grid: Any) -> Callable[..., Any]:
        """Launches a Triton kernel."""

    def tuning(self, *args: Any, **kwargs: Any) -> Tuning:
        """The `shape`, `best` and `trials` for such a call, which it tunes if need be."""

    def tunings(self) -> list[Tuning]:
        """The same for each kind of call so far."""


class Launcher:
    """For a kernel that is called as kernel[grid](...). Its `tuning` takes the grid first."""

    def __init__(self, kernel: Any, options: dict[str, Any]) -> None:
        def launch(tune_grid: Any, *args: Any, **kwargs: Any) -> Any:
            return kernel[tune_grid](*args, **kwargs)

        own = list(inspect.signature(kernel.fn).parameters.values())
        grid = inspect.Parameter("tune_grid", inspect.Parameter.POSITIONAL_ONLY)
        settings = inspect.Parameter("tune_settings", inspect.Parameter.VAR_KEYWORD)  # num_warps.
        constants = [each.name for each in own if "constexpr" in str(each.annotation)]
        options["key"] += [name for name in constants if name not in options["knobs"]]
        options["ignore"] += ["tune_grid", "return"]
        signature = inspect.Signature([grid, *own, settings])
        self.launch = dispatcher(Tuner(launch, signature, kernel.fn, options))
        self.tuning, self.tunings = self.launch.tuning, self.launch.tunings

    def __getitem__(self, grid: Any) -> Callable[..., Any]:
        return functools.partial(self.launch, grid)


def autotune(
    knobs: Mapping[str, Any],
    *,
    constraints: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = (),
    default: Mapping[str, Any] | None = None,
    key: str | Sequence[str] = (),
    sync: Callable[[], Any] | None = None,
    verify: bool = True,
    ignore: str | Sequence[str] = (),
    rtol: float | None = None,
    atol: float | None = None,
    name: str | None = None,
    version: str = "",
    device: str | None = None,
    db: str | os.PathLike[str] | None = None,
    trials: int | None = None,
    time: float | None = None,
    strategy: str | None = None,
    seed: int | None = None,
    fresh: bool = False,
) -> Callable[[Callable[..., R]], Tuned[R]]:
    """Tunes a callable on its first call for each shape and type, and remembers the winner.

    Args:
        knobs: Each one's values, which the function gets as the parameter of that name.
        constraints: Expressions, or functions whose parameters are named after knobs or arguments.
        default: The configuration whose results are right. Otherwise it has the parameters' own
            defaults, or the knobs' first values.
        key: Numbers and other arguments whose every value is tuned by itself.
        sync: Waits for a device. torch's CUDA tensors need none.
        verify: False for a function whose results are random.
        ignore: Arguments that are scratch, and so are restored but not compared.
        rtol, atol: For real results, in place of the derived tolerances.
        name: In the store. By default, the function's.
        version: Any text, to be changed with what the function uses that is not Python code.
        device: The name that results are kept under, unless it is this CPU or torch's GPU.
        db, trials, time, strategy, seed, fresh: As the options of `tune run`, for each shape.
    """
    given = dict(locals())

    def decorate(function: Callable[..., R]) -> Tuned[R]:
        if not callable(function):
            raise TypeError(f"autotune: expected a callable, not {type(function).__name__}")
        source = getattr(function, "fn", function)
        options = {
            **given,
            "key": as_list(key),
            "ignore": as_list(ignore),
            "default": default or {},
        }
        options["name"] = name or getattr(source, "__name__", type(source).__name__)
        if hasattr(function, "fn") and hasattr(function, "__getitem__"):
            return cast("Tuned[R]", Launcher(function, options))
        return dispatcher(Tuner(function, inspect.signature(function), function, options))

    if callable(knobs):
        raise TypeError('knobs: write @tune.autotune(knobs={"BLOCK": [64, 256]})')
    return decorate
