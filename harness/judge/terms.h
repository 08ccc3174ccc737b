/* terms.h: holds a run to its allowances, budgets and baseline. `baseline` may be NULL. */
#pragma once

#include "model/result.h"
#include "model/workload.h"

/* What became of the causes that the baseline accepts. */
struct acceptance {
    double rate;       /* What they add to the metric in this run. */
    double gone_bytes; /* What those that have gone used to add to memory, per cycle. */
};

/* The growth per cycle that is tolerated in `metric`, whose name, samples and level are set. */
double judge_allowance(const struct metric_result *metric, const char *environment,
                       const struct workload *workload, const struct baseline *baseline,
                       struct acceptance acceptance);

/* Takes a result whose metrics are each VERDICT_PASS or VERDICT_LEAK, or unmeasured. Adds the
 * baseline's figures, budgets, regressions and notices, and sets the result's verdict. */
void judge_compare(struct result *result, const struct workload *workload,
                   const struct baseline *baseline);
