#!/bin/sh
# Compresses the log with the given options for zstd, and prints the size.
set -e
zstd --single-thread "$@" --stdout server.log > packed.zst
echo "size: $(wc -c < packed.zst)"
