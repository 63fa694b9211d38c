#!/bin/sh
# usage: daemon_uses.sh SOURCE_DIR BUILD_DIR
# Prints "FILE OTHER HOW" wherever one file of daemon/ includes another, or uses its symbol.
set -eu
cd "$1"
grep -rE --include='*.[ch]' '^#include "daemon/' daemon | sed -E 's/:#include "(.*)".*/ \1 include/'
sources=$(cd daemon && find . -name '*.c' ! -name main.c | sed 's|^\./||; s|$|.o|')
cd "$2/daemon/CMakeFiles/tune_daemon.dir"
symbols=$(nm -A -P -g $sources)
echo "$symbols" | sed 's|^|daemon/|; s|\.o:||' | awk '
    $3 == "U" { used[$1 " " $2] = $2; next }
    { home[$2] = $1 }
    END {
        for (use in used)
            if (used[use] in home)
                print substr(use, 1, index(use, " ")) home[used[use]], used[use]
    }'
