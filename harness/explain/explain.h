/* explain.h: a judgement in, a result with its findings out. */
#pragma once

#include "judge/judge.h"

/* The caller owns the result. `baseline` may be NULL. */
struct result *explain(const struct recording *recording, const struct judgement *judgement,
                       const struct workload *workload, const struct baseline *baseline,
                       struct stacks *stacks);
