/* measure.c: see measure.h. */
#include "cli/measure.h"

#include "explain/explain.h"

struct result *measure_workload(const struct workload *workload, const struct baseline *baseline,
                                const struct run_params *params)
{
    struct recording *recording = run_workload(workload, params);
    struct stacks stacks;
    stacks_init(&stacks);
    struct judgement judgement;
    judgement_init(&judgement, recording, workload, baseline, &stacks);
    struct result *result = explain(recording, &judgement, workload, baseline, &stacks);
    judgement_finish(&judgement);
    stacks_finish(&stacks);
    recording_destroy(recording);
    return result;
}
