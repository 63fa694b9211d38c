#compdef {PROGRAM}

local command=
local -a specifications subcommands=({COMMANDS})

if (($#subcommands)) && [[ $PREFIX != -* && ($CURRENT == 2 || $CURRENT$words[2] == 3help) ]]; then
    _describe command subcommands
    return
elif (($#subcommands && CURRENT > 2)); then
    command=$words[2]
    shift words
    ((CURRENT--))
fi

case $command in
{ROWS}esac
_arguments -S $specifications
