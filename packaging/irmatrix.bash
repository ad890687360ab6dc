# shellcheck shell=bash
# Completion for irmatrix. Commands and options come from its --help, so they cannot go stale.

_irmatrix() {
    local word=${COMP_WORDS[COMP_CWORD]} command=("$1") help choices typed
    for typed in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ''; do
        help=$("${command[@]}" --help 2>/dev/null)
        choices=$(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' <<<"$help")
        if [[ -z $choices || -z $typed ]]; then break; fi
        command+=("$typed")
    done
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --mode) choices='legacy pt pir default' ;;
    --to-static) choices='ast sot sot_mgs10 none' ;;
    --platform) choices='linux windows macos' ;;
    --isolate) choices='file class case' ;;
    --to) choices='no-scalar scalar pir' ;;
    *) [[ $word != -* ]] || choices=$(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help") ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _irmatrix irmatrix
