#!/bin/sh
# Compresses a table of numbers with the given options for xz, and prints the size.
set -e
seq 100000 7 200000 > data
xz "$@" --stdout data > packed.xz
echo "bytes: $(wc -c < packed.xz)"
