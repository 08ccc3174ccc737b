/* coverage.h: whether a run tested all that its terms and its baseline call for. */
#pragma once

#include "model/workload.h"
#include "naming/stacks.h"

/* Takes a result that has its verdict, and turns a pass that falls short into an error. `baseline`
 * may be NULL. */
void coverage_check(struct result *result, const struct workload *workload,
                    const struct baseline *baseline);

/* Why the run cannot have reached the screen that the baseline's did, or NULL. */
const char *coverage_lost_screen(const struct result *result, const struct baseline *baseline);
/* Whether the program gave up well before the baseline's did. */
bool coverage_ended_early(const struct result *result, const struct baseline *baseline);
/* Withholds a pass from driven cycles that make other things than the baseline's did. */
void coverage_check_driven(struct result *result, const struct recording *recording,
                           const struct baseline *baseline, struct stacks *stacks);
