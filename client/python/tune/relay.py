"""A generator that passes its request on to the Python process which is tuning."""

import _socket
import os
import sys

if __name__ == "__main__":
    link = _socket.socket(_socket.AF_UNIX)
    link.connect("\0" + os.environ["TUNE_PYTHON_GENERATOR"])
    link.sendall(sys.stdin.buffer.read() + b"\n")
    reply = b"".join(iter(lambda: link.recv(1 << 20), b""))
    (sys.stderr if reply[0] else sys.stdout).buffer.write(reply[1:])
    sys.exit(reply[0])
