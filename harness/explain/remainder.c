/* remainder.c: see remainder.h. */
#include "explain/remainder.h"

#include "model/each.h"
#include "model/units.h"

static void add_for_objects(struct result *result, const struct metric_result *metric,
                            const GPtrArray *leaks, GHashTable *shown)
{
    enum metric_id id = metric_id(metric->name);
    double left = 0;
    guint stacks = 0;
    FOR_EACH (struct leak, leak, leaks) {
        double rate = g_hash_table_contains(shown, leak)
                          ? 0
                          : leak_rate(leak, id) - leak_accepted_rate(leak, id);
        left += rate;
        stacks += rate > 0;
    }
    bool has_news = metric->verdict == VERDICT_LEAK ||
                    (result->verdict == VERDICT_PASS && result->findings->len > 0);
    if (!has_news || left * 100 <= metric->per_cycle)
        return;
    g_autofree char *part = units_format(metric->name, left),
                    *whole = units_format(metric->name, metric->per_cycle);
    bool beside_objects =
        metric->info->source == SOURCE_PROCESS && metric_is_bytes(metric->name) &&
        result->verdict == VERDICT_LEAK && result->findings->len > 0 &&
        metric_id(((const struct finding *)result->findings->pdata[0])->metric) != id;
    result_add_notice(
        result, "The findings leave out %s of the %s per cycle in %s, from %u other stack%s%s.",
        part, whole, metric->name, stacks, units_plural(stacks),
        beside_objects ? ", likely the host side of the same objects" : "");
}

/* What is allocated may be resident with some overhead, or not at all. */
static void add_for_rss(struct result *result, const struct metric_result *rss,
                        const GPtrArray *leaks)
{
    double left = rss->per_cycle, memory = 0, resources = 0;
    bool has_gl = false;
    FOR_EACH (struct leak, leak, leaks) {
        *(leak->kind == KIND_DEVICE_MEMORY ? &memory : &resources) += leak->bytes.rate;
        has_gl |= kind_is_gpu(leak->kind);
    }
    left -= MAX(memory, resources);
    FOR_EACH (struct finding, finding, result->findings)
        left -= g_str_equal(finding->metric, rss->name) ? finding->bytes_per_cycle : 0;
    FOR_EACH (struct metric_result, metric, result->metrics)
        left -= metric->has_garbage ? metric->per_cycle : 0;
    g_autofree char *part = units_format_bytes(left), *whole = units_format_bytes(rss->per_cycle);
    if (rss->verdict == VERDICT_LEAK && (left > rss->allowance || left == rss->per_cycle) &&
        left * 3 > rss->per_cycle)
        result_add_notice(
            result, "The findings leave out %s of the %s per cycle in rss_bytes. %s", part, whole,
            has_gl ? "That is likely what the driver keeps for those objects."
                   : "No GPU object, heap block or mapping accounts for it. Look at a "
                     "script engine's or allocator's own pools, and at the driver.");
}

void remainder_add_notices(struct result *result, const GPtrArray *leaks, GHashTable *shown)
{
    FOR_EACH (struct metric_result, metric, result->metrics) {
        if (!metric_is_judged(metric))
            continue;
        if (metric->info->source == SOURCE_RESIDENT)
            add_for_rss(result, metric, leaks);
        else
            add_for_objects(result, metric, leaks, shown);
    }
}
