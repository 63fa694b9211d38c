"""Trials, as the programs and the library report them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas


class Trial(NamedTuple):
    """A configuration's result. Only an `ok` or `slow` one has a time, or a command's `value`."""

    config: dict[str, Any]
    status: str = "ok"
    time_ns: float | None = None
    value: float | None = None
    metrics: Mapping[str, float] = {}
    message: str | None = None
    within_limits: bool | None = None

    def __str__(self) -> str:
        words = " ".join(f"{name}={value}" for name, value in self.config.items())
        cost = duration_text(self.time_ns) if self.time_ns else self.value
        return f"{words or '(no knobs)'}  {self.status if cost is None else cost}"


def read_trial(record: Mapping[str, Any]) -> Trial:
    return Trial(**{key: record[key] for key in Trial._fields if key in record})


def duration_text(nanoseconds: float) -> str:
    for unit, size in ("s", 1e9), ("ms", 1e6), ("µs", 1e3):
        if nanoseconds >= 0.9995 * size:
            return f"{nanoseconds / size:.3g} {unit}"
    return f"{nanoseconds:.3g} ns"


class Trials(list[Trial]):
    """In the order of their arrival."""

    def records(self) -> list[dict[str, Any]]:
        """A flat dict for each, of its knobs, status, time and metrics."""
        rows = []
        for trial in self:
            own = {
                key: getattr(trial, key)
                for key in Trial._fields
                if key not in ("config", "metrics")
            }
            known = {key: value for key, value in own.items() if value is not None}
            results = {**known, **trial.metrics}
            named = {key + "_" * (key in trial.config): value for key, value in results.items()}
            rows.append({**trial.config, **named})
        return rows

    def to_pandas(self) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame(self.records())

    def summary(self) -> str:
        counts = Counter(trial.status for trial in self)
        return ", ".join(f"{count} {status}" for status, count in counts.items())
