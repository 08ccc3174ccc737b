# Shared by the benchmarks: times commands in interleaved rounds, and prints their medians.
# shellcheck shell=bash disable=SC2034

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$(realpath "${PLATEAU_BUILD:-$root/build}")
rounds=${ROUNDS:-11}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# plateau would set these itself. Here every tool gets them.
export LP_NUM_THREADS=0 LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=llvmpipe VK_LOADER_DRIVERS_SELECT='lvp*'
export PLATEAU_BUILD=$build LC_ALL=C
unset CI

# A verdict, whichever it is. Any other status means that nothing worth timing happened.
plateau() {
    "$build/plateau" "$@" || (($? == 1))
}

median() {
    sort -n | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}

# compare LABEL COMMAND...: each is a line of shell. After one round that is not counted, prints
# the first one's median, and each other's with the median of its ratios to the first.
compare() {
    local label=$1 round i start
    shift
    rm -f times.*
    for ((round = 0; round <= rounds; round++)); do
        for ((i = 1; i <= $#; i++)); do
            start=${EPOCHREALTIME/./}
            eval "${!i}" >log 2>&1 || { cat log >&2; echo "failed: ${!i}" >&2; exit 1; }
            ((round == 0)) || echo $((${EPOCHREALTIME/./} - start)) >>"times.$i"
        done
    done
    printf '%-34s' "$label"
    for ((i = 1; i <= $#; i++)); do
        printf '%9.0f ms' "$(median <"times.$i")e-3"
        ((i == 1)) || printf ' %6.2fx' "$(paste "times.$i" times.1 | awk '{ print $1 / $2 }' | median)"
    done
    echo
}
