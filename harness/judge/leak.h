/* leak.h: how some groups of objects grow together. */
#pragma once

#include "judge/growth.h"

struct leak {
    enum kind kind;
    struct growth count, bytes;
    int longest_life; /* Of its objects that were born after the first cycle. */
    bool is_level;    /* As many go as come, in each of the late cycles. */

    /* The rest is filled in once it is found to be one. */
    GPtrArray *groups; /* Borrowed from the recording. The one that gained most comes first. */
    const struct group *missed_delete; /* A call that misses them about as often as they leak. */
    double accepted_count, accepted_bytes; /* As much of its rates as the baseline accepts. */

    /* Set for objects that do not grow, but that this screen has left. The rates are then amounts.
     */
    const struct screen *screen;
    int seen_in; /* The cycle, from 0, at whose end. */
};

/* Before the cycle `start`, their objects were filed in other groups. */
struct leak leak_measure(const struct recording *recording, const GPtrArray *groups, int start);

/* What the leak adds to a metric in each cycle. */
double leak_rate(const struct leak *leak, enum metric_id metric);
/* The part of that which the baseline accepts. */
double leak_accepted_rate(const struct leak *leak, enum metric_id metric);
/* Whether more than is accepted goes into a metric that has been judged a leak. */
bool leak_fails(const struct leak *leak, const struct result *result);
