# Completes {PROGRAM} in fish.

# Prints the word after the program's name and any `help`, once that word is complete.
function __{PROGRAM}_command
    set -l words (commandline -opc)
    if test "$words[2]" = help
        set -e words[2]
    end
    echo $words[2]
end

# Takes a command, or '' for the program itself, and options of `complete`.
function __{PROGRAM}_offer --argument-names command
    if test {HAS_COMMANDS} = true
        set -a argv -n "test (__{PROGRAM}_command) = '$command'"
    end
    complete -c {PROGRAM} $argv[2..]
end

set -l offer __{PROGRAM}_offer
{COMMANDS}{ROWS}
