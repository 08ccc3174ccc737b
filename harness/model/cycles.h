/* cycles.h: how a run divides into warm-up and the rest. */
#pragma once

/* How many of the first cycles warm-up may take: 60% of them. */
static inline int cycles_of_warm_up(int cycles)
{
    return cycles * 6 / 10;
}
