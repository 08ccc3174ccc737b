/* explain.c: see explain.h. */
#include "explain/explain.h"

#include "explain/findings.h"
#include "explain/summaries.h"

struct result *explain(const struct recording *recording, const struct judgement *judgement,
                       const struct workload *workload, const struct baseline *baseline,
                       struct stacks *stacks)
{
    struct result *result = result_copy(judgement->result);
    if (result->verdict == VERDICT_LEAK)
        findings_add(result, recording, judgement->leaks, stacks);
    if (recording->measured->verdict != VERDICT_ERROR && workload->name)
        summaries_add(result, recording, judgement, baseline, stacks);
    return result;
}
