/* growth.h: the rule that tells a leak from garbage, caches and steps. docs/metrics.md gives it in
 * words. */
#pragma once

#include "judge/cohorts.h"

/* Survivors are beyond chance once their ages add up to this many of the longest lives. */
enum { TELLING_LIVES = 4 };

struct growth {
    double rate;    /* Per cycle. 0: no leak. */
    double doubt;   /* Where there is no leak: the rate that a longer run might yet show. */
    double scatter; /* The standard deviation of what one cycle leaves. */
    bool regular;   /* What the cycles leave repeats, so the rate is exact. */
    bool steady;    /* Each of the late cycles left something. */
    bool by_total;  /* No lifetimes were used. */
    bool blind;     /* Too few cycles are old enough to tell. */
    bool doubling;

    int since; /* The cycle, from 1, in which it began. */
    int left,
        judged;   /* From then on: the cycles that left something, of those old enough to tell. */
    int measured; /* How many cycles the rate was taken over. */
    int longest_life, longest_later_life; /* As in struct cohorts. */
    bool any_freed;
    int64_t summed_ages; /* Of the cycles that left something. */
};

/* Needs at least six cycles. */
struct growth growth_measure(const struct history *history);
/* The same for a series that has no objects. */
struct growth growth_of_series(const int64_t *samples, int count);
/* "24 of 24 cycles left one behind, and none was ever freed". The caller frees it. */
char *growth_describe(const struct growth *growth);
/* The length after which the values repeat, or 0 unless they go through it twice. */
int growth_period(const int64_t *values, int count);
