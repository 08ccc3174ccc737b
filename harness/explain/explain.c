/* explain.c: see explain.h. */
#include "explain/explain.h"

#include "explain/findings.h"
#include "explain/summaries.h"
#include "model/cycles.h"

static void add_cache_notice(struct result *result)
{
    int cycles = MIN(result->cycles * 4, WORKLOAD_MAX_CYCLES);
    if (cycles > result->cycles)
        result_add_notice(result,
                          "A cache that is still filling looks like a leak. If the program can go "
                          "on, --max-cycles %d passes one that is full by cycle %d.",
                          cycles, cycles_of_warm_up(cycles));
}

struct result *explain(const struct recording *recording, const struct judgement *judgement,
                       const struct workload *workload, const struct baseline *baseline,
                       struct stacks *stacks)
{
    struct result *result = result_copy(judgement->result);
    if (result->verdict == VERDICT_LEAK || result->verdict == VERDICT_PASS)
        findings_add(result, recording, judgement->leaks.list, stacks);
    if (result->verdict == VERDICT_LEAK && !judgement->proven)
        add_cache_notice(result);
    if (result->verdict == VERDICT_PASS && judgement->in_doubt)
        result_add_notice(result, "What came and went late in the run is no leak, but could hide a "
                                  "slow one. More cycles would tell.");
    if (recording->measured->verdict != VERDICT_ERROR && workload->name)
        summaries_add(result, recording, judgement, baseline, stacks);
    return result;
}
