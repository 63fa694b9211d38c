"""Lets a private farm call Python functions: a source that depends on the knobs, and a check."""

from __future__ import annotations

import contextlib
import os
import socket
import struct
import threading
from collections.abc import Callable, Iterator
from typing import IO

Handler = Callable[[IO[bytes]], None]


def _serve(listener: socket.socket, handler: Handler) -> None:
    while True:
        try:
            link, _ = listener.accept()
        except OSError:
            return
        with contextlib.suppress(OSError, EOFError), link, link.makefile("rwb") as stream:
            _, user, _ = struct.unpack(
                "3i", link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
            )
            if user == os.geteuid():
                handler(stream)  # type: ignore[arg-type]


@contextlib.contextmanager
def serving(handler: Handler) -> Iterator[str]:
    """Gives the name of an abstract socket, whose callers get the handler, one at a time."""
    name = f"tune-{os.urandom(16).hex()}"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"\0{name}")
        listener.listen(socket.SOMAXCONN)
        threading.Thread(target=_serve, args=(listener, handler), daemon=True).start()
        try:
            yield name
        finally:
            listener.shutdown(socket.SHUT_RDWR)
