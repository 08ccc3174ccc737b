/* judge.h: a recording and a baseline in, a verdict out. */
#pragma once

#include "judge/leaks.h"
#include "naming/stacks.h"

struct judgement {
    struct result *result; /* With every verdict and figure, but no findings. */
    struct leaks leaks;    /* Whether or not an allowance covers them. */
    GPtrArray *retained;   /* Of struct leak: what the screens have left behind, group by group. */
    GHashTable *ignored;   /* The groups that --ignore names, and the JVM's own. */
    bool proven;           /* A leak is beyond doubt, or too large to be harmless whatever it is. */
    bool in_doubt;         /* A longer run might change the verdict. */
    bool fills_pools; /* Nothing fails but descriptor pools, and sets that only a reset can free. */
};

/* A failed run gets only its peaks. `baseline` may be NULL. The judgement borrows from the
 * recording. */
void judgement_init(struct judgement *judgement, const struct recording *recording,
                    const struct workload *workload, const struct baseline *baseline,
                    struct stacks *stacks);
void judgement_finish(struct judgement *judgement);
/* Appends the main group of each leak, and each screen's remains, that the run fails for. Contexts
 * come first, since they keep all the rest, and then the costliest. */
void judgement_blame(const struct judgement *judgement, GPtrArray *groups);
