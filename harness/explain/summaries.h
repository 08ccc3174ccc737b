/* summaries.h: the groups as a baseline keeps them, and how they differ from it. */
#pragma once

#include "judge/judge.h"

/* Fills in the result's groups. After a regression, adds a finding for each that is new or larger
 * than in `baseline`, which may be NULL. */
void summaries_add(struct result *result, const struct recording *recording,
                   const struct judgement *judgement, const struct baseline *baseline,
                   struct stacks *stacks);
