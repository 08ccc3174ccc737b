/* ignore.h: takes the groups that --ignore names out of a run's metrics. */
#pragma once

#include "judge/judge.h"

/* Fills in the judgement's ignored groups, and lists them in its result. */
void ignore_apply(struct judgement *judgement, GArray *allocated_rss,
                  const struct recording *recording, const struct workload *workload,
                  struct stacks *stacks);
