/* cohorts.h: what is left, at the end of a run, of what each of its cycles made. */
#pragma once

#include "model/recording.h"

/* One figure of some objects, or of a series that has none, at the end of each cycle. */
struct history {
    int cycles;
    const int64_t *levels;
    const GArray *deaths; /* Of struct group_death, by cycle. NULL: only the levels are known. */
    enum measure measure; /* Which of a death's figures goes with the levels. */
    int start;            /* Before this cycle, its objects were filed elsewhere. */
};

struct cohorts {
    int64_t *kept; /* By cycle of birth. */
    /* In cycles. The batch that lived longest is left out, so that one pop-up says nothing about
     * the rest. 0 if nothing else outlived its cycle and died in the second half of the run. */
    int longest_life;
    int longest_later_life; /* Of all that were born after the first cycle. */
    int last_death;         /* The cycle, from 0. */
    int last_sweep; /* Likewise, the last in which things of nearly every age were freed at once,
                       after a cycle with no deaths. 0 if they are erratic. */
    bool any_freed; /* Counting all that was left out. */
    bool erratic;   /* Something that outlived one fall went in a later one. */
};

/* A fall that no death accounts for undoes a rise of its own size, or else the latest ones. Linear
 * in cycles and deaths. */
void cohorts_init(struct cohorts *cohorts, const struct history *history);
void cohorts_finish(struct cohorts *cohorts);
