/* judge.c: finds each metric's growth, from its own series and from its groups'. */
#include "judge/judge.h"

#include "judge/ignore.h"
#include "judge/resident.h"
#include "judge/terms.h"
#include "model/each.h"
#include "model/metric.h"

static const struct growth *share_of(const struct leak *leak, const char *metric)
{
    enum measure measure = kind_feeds(leak->kind, metric_id(metric));
    return measure == MEASURE_COUNT ? &leak->count : measure == MEASURE_BYTES ? &leak->bytes : NULL;
}

/* The groups know better than their sum, in which something else may shrink, or two single steps
 * may look like a trend. But where the sum is regular, it has the exact rate. */
static struct growth combine(struct growth total, const GPtrArray *leaks, const char *metric)
{
    struct growth groups = {0};
    double regular_rate = 0;
    FOR_EACH (struct leak, leak, leaks) {
        const struct growth *share = share_of(leak, metric);
        if (share) {
            groups.rate += share->rate;
            groups.sure_rate += share->sure_rate;
            regular_rate += share->regular ? share->rate : 0;
        }
    }
    /* Sums of fractions such as thirds differ in their last bits. */
    return total.regular && total.rate > 0 && total.rate * (1 + 1e-9) >= regular_rate ? total
                                                                                      : groups;
}

/* A real heap has hundreds of small groups that wander, so only large, clear leaks add to its
 * sum. */
static struct growth combine_heap(struct growth total, const GPtrArray *leaks)
{
    enum { LARGE_BYTES = 4 << 10 };
    struct growth groups = {0};
    FOR_EACH (struct leak, leak, leaks) {
        if (leak->kind == KIND_HEAP && !leak->bytes.falls && leak->bytes.sure_rate >= LARGE_BYTES) {
            groups.rate += leak->bytes.rate;
            groups.sure_rate += leak->bytes.sure_rate;
        }
    }
    return groups.sure_rate > total.sure_rate ? groups : total;
}

static void summarise(struct metric_result *metric, int cycles)
{
    const int64_t *samples = (const void *)metric->samples->data;
    int64_t highest = metric->level = samples[cycles - 1];
    for (int i = growth_settled_index(cycles); i < cycles; i++) {
        metric->level = MIN(metric->level, samples[i]);
        highest = MAX(highest, samples[i]);
    }
    metric->spread = highest - metric->level;
}

static void judge_metric(struct metric_result *metric, const struct recording *recording,
                         const GArray *allocated_rss, const GPtrArray *leaks,
                         const struct workload *workload, const struct baseline *baseline)
{
    const int64_t *samples = (const void *)metric->samples->data;
    int cycles = recording->usable_cycles;
    struct growth growth;
    if (metric->info->source == SOURCE_GPU || metric->info->source == SOURCE_TRACKED)
        growth = combine(growth_measure(samples, cycles, SERIES_EXACT), leaks, metric->name);
    else if (metric_id(metric->name) == METRIC_HEAP_BYTES)
        growth = combine_heap(growth_measure(samples, cycles, SERIES_NOISY), leaks);
    else if (metric->info->source == SOURCE_RESIDENT)
        growth = resident_growth(samples, (const void *)allocated_rss->data, cycles);
    else
        growth = growth_measure(samples, cycles,
                                metric_is_bytes(metric->name) ? SERIES_NOISY : SERIES_EXACT);

    summarise(metric, cycles);
    metric->teardown_samples = (int)metric->samples->len - recording->usable_cycles;
    metric->allowance =
        judge_allowance(metric, recording->measured->environment, workload, baseline);
    metric->verdict = growth.sure_rate > metric->allowance ? VERDICT_LEAK : VERDICT_PASS;
    metric->per_cycle = (growth.rate > metric->allowance) == (metric->verdict == VERDICT_LEAK)
                            ? growth.rate
                            : growth.sure_rate;
}

void judgement_init(struct judgement *judgement, const struct recording *recording,
                    const struct workload *workload, const struct baseline *baseline,
                    struct stacks *stacks)
{
    struct result *result = result_copy(recording->measured);
    bool failed = result->verdict == VERDICT_ERROR;
    g_autoptr(GArray) allocated_rss = g_array_copy(recording->allocated_rss);
    *judgement = (struct judgement){result, .ignored = g_hash_table_new(NULL, NULL)};
    if (!failed && workload->ignore->len > 0)
        ignore_apply(judgement, allocated_rss, recording, workload, stacks);
    judgement->leaks = failed ? g_ptr_array_new() : leaks_find(recording, judgement->ignored);

    FOR_EACH (struct metric_result, metric, result->metrics) {
        metric->verdict = VERDICT_ERROR;
        for (guint i = 0; i < metric->peaks->len; i++)
            metric->peak = MAX(metric->peak, g_array_index(metric->peaks, int64_t, i));
        if (!failed && !metric->unmeasured)
            judge_metric(metric, recording, allocated_rss, judgement->leaks, workload, baseline);
    }
    if (!failed)
        judge_compare(result, workload, baseline);
}

void judgement_finish(struct judgement *judgement)
{
    result_destroy(judgement->result);
    g_ptr_array_unref(judgement->leaks);
    g_hash_table_unref(judgement->ignored);
}
