/* garbage.c: see garbage.h. */
#include "explain/garbage.h"

#include "model/each.h"
#include "model/units.h"

/* The largest fall at a collection. A toolkit may put its deletes off until the next cycle. */
static int64_t highest_pile(const struct result *result, const struct metric_result *metric)
{
    const int64_t *samples = (const void *)metric->samples->data;
    int64_t count = (int64_t)metric->samples->len - metric->teardown_samples, highest = 0;
    for (guint i = 0; i < result->collections->len; i++) {
        int64_t cycle = g_array_index(result->collections, int64_t, i);
        for (int64_t after = cycle; cycle > 0 && after < count && after <= cycle + 1; after++)
            highest = MAX(highest, samples[cycle - 1] - samples[after]);
    }
    return highest;
}

void garbage_add_notice(struct result *result)
{
    if (!result->collected_from)
        return;
    if (!result->collector) {
        if (result->verdict == VERDICT_LEAK)
            result_add_notice(result, "The script's collector could not be made to run, so this "
                                      "may be garbage. Collect before the mark to find out.");
        return;
    }
    g_autoptr(GString) piles = g_string_new("");
    FOR_EACH (struct metric_result, metric, result->metrics) {
        bool is_part_of_total = metric->info->source == SOURCE_GPU &&
                                metric_is_bytes(metric->name) &&
                                metric_id(metric->name) != METRIC_GPU_BYTES;
        int64_t pile =
            metric_is_judged(metric) && metric->info->source != SOURCE_RESIDENT && !is_part_of_total
                ? highest_pile(result, metric)
                : 0;
        g_autofree char *amount = units_format(metric->name, (double)pile);
        if (pile > 0 && (double)pile > metric->info->terms->allowance)
            g_string_append_printf(piles, "%s%s by %s", piles->len ? ", " : "", metric->name,
                                   amount);
    }
    if (piles->len)
        result_add_notice(result,
                          "Garbage went only because plateau asked %s to collect, from cycle %d "
                          "on. It had piled up: %s.",
                          result->collector, result->collected_from, piles->str);
    if (result->verdict == VERDICT_LEAK)
        result_add_notice(result,
                          "The leak is no garbage: plateau asked %s to collect, from cycle %d on.",
                          result->collector, result->collected_from);
}
