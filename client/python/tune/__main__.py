"""Starts the programs that the package carries."""

import os
import signal
import sys

from ._native import HOME


def main(name: str = "") -> None:
    program = os.path.join(HOME, "bin", name or os.path.basename(sys.argv[0]))
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores these.
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main("tune")
