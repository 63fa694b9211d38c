# Completes {PROGRAM} in bash.
_{PROGRAM}() {
    local commands='{COMMANDS}' command= words=
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}

    # Bash reads --name=value as three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if [[ $commands && $current != -* && ($COMP_CWORD == 1 || $COMP_CWORD$previous == 2help) ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$current")
        return
    elif [[ $commands && $COMP_CWORD -gt 1 ]]; then
        command=${COMP_WORDS[1]}
    fi

    case $command,$previous,$current in
{ROWS}    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -F _{PROGRAM} {PROGRAM}
