"""Declares libtune's functions, as tune.h and tune_session.h do."""

from __future__ import annotations

import functools
import os
import threading
from ctypes import CDLL, POINTER, Structure, c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p
from typing import Any

HOME = os.path.dirname(os.path.abspath(__file__))


class NativeAnswer(Structure):
    _fields_ = [
        ("status", c_int),
        ("message", c_char_p),
        ("config", c_char_p),
        ("macros", POINTER(c_char_p)),
        ("time_ns", c_double),
        ("verified", c_int),
        ("from_shape", c_char_p),
        ("device", c_char_p),
        ("compiler", c_char_p),
        ("objective", c_char_p),
        ("value", c_double),
        ("audited", c_int),
        ("assumptions", c_char_p),
        ("metrics", c_char_p),
    ]


class NativeLap(Structure):
    _fields_ = [
        ("config", POINTER(NativeAnswer)),
        ("calls", c_size_t),
        ("is_check", c_int),
        ("is_reference", c_int),
        ("other_inputs", c_int),
        ("nudge", c_double),
        ("seed", c_uint),
    ]


SIGNATURES: dict[str, list[Any]] = {
    "open": [c_void_p, c_char_p],
    "lookup_within": [POINTER(NativeAnswer), c_void_p, *[c_char_p] * 3, c_int, c_char_p, c_int],
    "answer_free": [None, POINTER(NativeAnswer)],
    "close": [None, c_void_p],
    "session_open": [c_void_p, c_char_p, c_char_p, c_char_p],
    "session_close": [None, c_void_p],
    "session_is_ready": [c_int, c_void_p],
    "session_ask": [POINTER(NativeLap), c_void_p],
    "session_input": [None, c_void_p, c_char_p, c_void_p, c_size_t],
    "session_output": [None, c_void_p, c_char_p, c_char_p, c_void_p, c_size_t],
    "session_tell": [None, c_void_p, c_double],
    "session_fail": [None, c_void_p, c_char_p, c_char_p],
    "session_best": [POINTER(NativeAnswer), c_void_p],
    "session_trials": [c_char_p, c_void_p],
}

# A child that was forked in the middle of a call would inherit SQLite's locks, held for good.
lock = threading.RLock()
os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)


@functools.cache
def _functions() -> dict[str, Any]:
    library = CDLL(os.path.join(HOME, "lib", "libtune.so"))
    functions = {name: library[f"tune_{name}"] for name in SIGNATURES}
    for name, (result, *parameters) in SIGNATURES.items():
        functions[name].restype, functions[name].argtypes = result, parameters
    return functions


def call(name: str, *args: Any) -> Any:
    """Calls tune_NAME()."""
    encoded = [os.fsencode(arg) if isinstance(arg, str) else arg for arg in args]
    with lock:
        return _functions()[name](*encoded)


def text(value: bytes | None) -> str | None:
    return None if value is None else value.decode(errors="replace")
