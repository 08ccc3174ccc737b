# shellcheck shell=bash
# Bash completion for plateau. Options come from its own --help, so they cannot fall behind.

_plateau_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@")
}

_plateau() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 index
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _plateau_offer -W 'run update report judge diff init doctor --help --version' -- "$current"
        return
    fi
    for ((index = 2; index < COMP_CWORD; index++)); do
        [[ ${COMP_WORDS[index]} == -- ]] || continue
        compopt -o filenames 2>/dev/null
        if ((index + 1 == COMP_CWORD)); then
            _plateau_offer -c -- "$current"
        else
            _plateau_offer -f -- "$current"
        fi
        return
    done

    # One line for each option: its name, and the name of its value if it has one.
    local options value
    options=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
        sed -nE 's/^  (-., )?(--[a-z0-9-]+( [^ ]+)?) .*/\2/p')
    [[ $previous != -j ]] || previous=--jobs
    value=$(awk -v option="$previous" '$1 == option { print $2 }' <<<"$options")

    case $value in
    FILE | 'FILE|URL')
        compopt -o filenames 2>/dev/null
        _plateau_offer -f -- "$current"
        ;;
    DIR)
        compopt -o filenames 2>/dev/null
        _plateau_offer -d -- "$current"
        ;;
    METRIC=N)
        compopt -o nospace 2>/dev/null
        _plateau_offer -S = -W 'textures buffers renderbuffers framebuffers vertex_arrays shaders
            programs samplers queries syncs contexts surfaces images texture_bytes buffer_bytes
            renderbuffer_bytes gpu_bytes rss_bytes heap_bytes mapped_bytes fds threads' \
            -- "$current"
        ;;
    *'|'*) _plateau_offer -W "${value//|/ }" -- "$current" ;;
    '')
        if [[ $current == -* ]]; then
            _plateau_offer -W "$(cut -d ' ' -f 1 <<<"$options")" -- "$current"
        else
            compopt -o filenames 2>/dev/null
            _plateau_offer -o plusdirs -f -X '!*.[jJ][sS][oO][nN]' -- "$current"
        fi
        ;;
    esac
}

complete -F _plateau plateau
