# What test_limits.c makes its inputs with. The spec is always s.json.

# repeat COUNT TEXT
repeat() {
    yes "$2" | head -n "$1" | tr -d '\n'
}

# items COUNT FORMAT: a list whose items have their numbers in place of %.0f.
items() {
    seq -s , -f "$2" "$1"
}

# spec MEMBERS, with ' for ".
spec() {
    printf '{%s}' "$1" | tr "'" '"' >s.json
}

knob() {
    spec "'knobs': {'X': $1}"
}

constraints() {
    spec "'knobs': {'X': [1, 2]}, 'constraints': [$1]"
}

# kernel MEMBERS [SIZE]
kernel() {
    echo 'void k(int *y) { *y = X; }' >>k.c
    spec "'source': 'k.c', 'knobs': {'X': [1]}, $1
          'args': [{'name': 'y', 'type': 'int', 'size': ${2:-1}, 'role': 'out'}]"
}

# pad FILE SIZE BYTE
pad() {
    head -c $(($2 - $(wc -c <"$1"))) /dev/zero | tr '\0' "$3" >>"$1"
}

# includes DEPTH, counting k.c.
includes() {
    echo '#include "2.h"' >k.c
    for depth in $(seq 2 "$1"); do
        echo "#include \"$((depth + 1)).h\"" >"$depth.h"
    done
    : >"$1.h"
}

# log_line EXTRA: a result from AutoTVM, with one more field.
log_line() {
    printf '{"input": ["llvm", "d", [1], {}], "config": {"index": 1, "entity": [["u", "ot", 1]]}, '
    printf '"result": [[0.1], 0, 1.0, 1], "version": 0.2, "extra": %s}\n' "$1"
}

# bomb START BYTE: gzip data that comes to over 4 GiB.
bomb() {
    head -c 16777216 /dev/zero | tr '\0' "$2" | gzip >part.gz
    printf %s "$1" | gzip
    yes part.gz | head -n 256 | xargs cat
}
