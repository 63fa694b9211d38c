# Turns a page of the manual into a script, line for line, so that the shell's line numbers are the
# page's. The words after a block's fence say what becomes of it:
#
#   sh, console     runs; of a console block, only the lines that start with "$ "
#   sh full         runs only if `full` is set, since it needs the packages of ./dev deps --full
#   sh not-run      is for another machine, or installs something
#   c scale.c       is written to that file

/^```/ && !block {
    language = substr($1, 4)
    if (language != "sh" && language != "console") {
        block = $2 == "" ? "skip" : "file"
    } else if ($2 != "" && $2 != "full" && $2 != "not-run") {
        print FILENAME ":" FNR ": unknown word after the fence: " $2 >"/dev/stderr"
        exit 1
    } else {
        block = $2 == "" || ($2 == "full" && full) ? language : "skip"
    }
    print (block == "file" ? "cat >" $2 " <<'```'" : "")
    next
}

/^```/ {
    print (block == "file" ? $0 : "")
    block = ""
    next
}

block == "sh" || block == "file" { print; next }
block == "console" && /^\$ / { print substr($0, 3); next }
{ print "" }
