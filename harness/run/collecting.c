/* collecting.c: see collecting.h.
 *
 * Once begun, collections come at a steady pace, so that garbage piles as high in every run. */
#include "run/collecting.h"

#include "model/workload.h"

enum { LOOK_PERIOD = 4, PERIOD = 8, SHORT_PERIOD = 4 };

/* Looks get rarer as they get dearer. */
bool collecting_wants_look(struct collecting *collecting, const struct result *result)
{
    if (result->collected_from || result->cycles < MAX(collecting->next_look, WORKLOAD_MIN_CYCLES))
        return false;
    collecting->next_look = result->cycles + MAX(LOOK_PERIOD, result->cycles / 8);
    return true;
}

/* Only collections show how much of a script's heap lives, so one that grows needs more of them. */
static bool has_script_heap_grown(const struct result *result)
{
    const struct metric_result *heap = result_find_metric(result, METRIC_SCRIPT_HEAP);
    guint count = result->collections->len;
    if (!heap || count < 2)
        return false;
    const int64_t *cycles = &g_array_index(result->collections, int64_t, count - 2);
    const int64_t *samples = (const void *)heap->samples->data;
    return (double)(samples[cycles[1]] - samples[cycles[0]]) >
           heap->info->terms->allowance * (double)(cycles[1] - cycles[0]);
}

bool collecting_is_due(struct collecting *collecting, struct result *result)
{
    if (!result->collected_from) {
        if (!collecting->is_in_doubt && result->cycles != collecting->forced_from)
            return false;
        result->collected_from = result->cycles;
    } else if (result->cycles - collecting->last_request <
               (has_script_heap_grown(result) ? SHORT_PERIOD : PERIOD)) {
        return false;
    }
    collecting->last_request = result->cycles;
    return true;
}
