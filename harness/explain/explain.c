/* explain.c: see explain.h. */
#include "explain/explain.h"

#include "explain/findings.h"
#include "explain/garbage.h"
#include "explain/regressions.h"
#include "explain/screens.h"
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
    if (result->verdict == VERDICT_LEAK || result->verdict == VERDICT_REGRESSION)
        stacks_allow_fetching(stacks, recording);
    if (result->verdict == VERDICT_LEAK || result->verdict == VERDICT_PASS)
        findings_add(result, recording, judgement->leaks.list, stacks);
    g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
    screens_explain(result, recording, judgement->retained, workload->is_brief, stacks, blamed);
    garbage_add_notice(result);
    if (result->verdict == VERDICT_LEAK && !judgement->proven)
        add_cache_notice(result);
    if (result->verdict == VERDICT_PASS && judgement->in_doubt)
        result_add_notice(result, "What came and went late in the run is no leak, but could hide a "
                                  "slow one. More cycles would tell.");
    bool has_regressed = baseline && result->verdict == VERDICT_REGRESSION;
    if (recording->measured->verdict == VERDICT_ERROR || (workload->is_brief && !has_regressed))
        return result;
    g_autoptr(GHashTable) members = summaries_add(result, recording, judgement, stacks);
    if (has_regressed)
        regressions_add(result, recording, members, blamed, baseline, stacks);
    return result;
}
