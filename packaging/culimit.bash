# shellcheck shell=bash
# Completion for bash, and for zsh after bashcompinit. The words come from culimit itself.

_culimit_words() {
    local program=$1 current=$2 previous=$3 command=$4
    if ((COMP_CWORD == 1)); then
        "$program" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'
        echo --help --version
    elif [[ $current == -* ]]; then
        "$program" "$command" --help | sed -n 's/^  \(-h,\)\?\(--[a-z-]\+\).*/\2/p'
    elif [[ $previous == --format ]]; then
        "$program" "$command" --help | sed -n 's/^  --format \([^ ]*\).*/\1/p' | tr '|' ' '
    elif [[ $previous == --device ]]; then
        echo 0 all host
    elif [[ $previous == --toolkit ]]; then
        echo embedded
    elif [[ $command == run || $command == check ]] && [[ $previous != --out && $previous != --known ]]; then
        "$program" list | sed -n 's/^Suites://p; /^Scenarios/,/^$/s/^  \([a-z][^ ]*\) .*/\1/p' | tr , ' '
    fi
}

_culimit() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} word
    COMPREPLY=()
    for word in $(_culimit_words "${COMP_WORDS[0]}" "$current" "$previous" "${COMP_WORDS[1]}" 2>/dev/null); do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
    # Scenario files may stand where suites do.
    if ((COMP_CWORD > 1)) && [[ $previous != --format && $previous != --device ]]; then
        while IFS= read -r word; do
            COMPREPLY+=("$word")
        done < <(compgen -f -- "$current")
    fi
}

complete -o filenames -F _culimit culimit
