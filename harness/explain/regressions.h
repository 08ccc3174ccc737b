/* regressions.h: what has changed since the baseline. */
#pragma once

#include "naming/stacks.h"

/* Adds a finding for each of the result's groups that is behind a regression, and a line for each
 * other change. `members` is from summaries_add, and `blamed` the groups that have a finding. */
void regressions_add(struct result *result, const struct recording *recording, GHashTable *members,
                     GHashTable *blamed, const struct baseline *baseline, struct stacks *stacks);
