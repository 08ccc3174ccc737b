/* cycles.h: how a run divides into warm-up and the rest. */
#pragma once

/* How many of the first cycles warm-up may take: 60% of them. */
static inline int cycles_of_warm_up(int cycles)
{
    return cycles * 6 / 10;
}

/* When a run that is in doubt is judged again. Each look can err, so there are few. */
static inline int cycles_to_go_on_to(int cycles, int max_cycles)
{
    return 2 * cycles < max_cycles ? 2 * cycles : max_cycles;
}
