"""Takes in other tuners' results, and gives ours out."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from ._lookup import shape_text, store_path
from ._program import call_tune, option_words


def _options(shape: Mapping[str, int] | None, db: Any, **others: Any) -> list[str]:
    return option_words({"shape": shape_text(shape or {}) or None, "db": store_path(db), **others})


def import_results(
    path: str | os.PathLike[str],
    *,
    kernel: str | None = None,
    device: str | None = None,
    shape: Mapping[str, int] | None = None,
    db: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Stores a Kernel Tuner cache, an AutoTVM log or a T4 file, and returns the counts.

    `kernel`, `device` and `shape` override the names in the file.
    """
    options = _options(shape, db, kernel=kernel, device=device, json=True)
    return dict(json.loads(call_tune(["import", os.path.abspath(path), *options]).checked()))


def export_results(
    kernel: str,
    format: str = "csv",
    *,
    device: str | None = None,
    shape: Mapping[str, int] | None = None,
    db: str | os.PathLike[str] | None = None,
) -> str:
    """A kernel's trials as the text of a "csv", "t4" or "autotvm" file."""
    options = _options(shape, db, device=device, format=format)
    return call_tune(["export", kernel, *options]).checked()
