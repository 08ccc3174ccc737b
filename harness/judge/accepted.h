/* accepted.h: recognises the leaks that a baseline accepts, by their causes. */
#pragma once

#include "judge/leaks.h"
#include "naming/stacks.h"

/* Fills in how much of each leak is accepted. Returns the bytes per cycle of the accepted causes
 * that have gone. */
double accepted_apply(const struct leaks *leaks, const struct baseline *baseline,
                      struct stacks *stacks);
/* Whether the baseline knows which causes it accepts in that metric. One of format 1 does not. */
bool accepted_by_cause(const struct baseline *baseline, enum metric_id metric);

/* Gives a judged result the causes behind its leaking and accepted metrics. */
void accepted_list_causes(struct result *result, const struct leaks *leaks, struct stacks *stacks);
/* Whether two are the same cause, at what may be the same rates. */
bool accepted_is_unchanged(const struct leak_cause *stored, const struct leak_cause *now);
