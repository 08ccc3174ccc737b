/* ignore.c: see ignore.h. */
#include "judge/ignore.h"

#include "judge/growth.h"
#include "model/each.h"

static void subtract(struct result *result, enum metric_id id, const int64_t *amounts)
{
    struct metric_result *metric = result_metric(result, id);
    for (guint i = 0; metric && i < metric->samples->len; i++) {
        int64_t *sample = &g_array_index(metric->samples, int64_t, i);
        int64_t *peak = &g_array_index(metric->peaks, int64_t, i);
        *sample -= amounts[i];
        *peak = MAX(*sample, *peak - amounts[i]);
    }
}

/* Ignored storage is resident only where it was written to, and then with some overhead. So RSS
 * loses as much of its own growth as the ignored growth can account for. */
static void subtract_from_rss(struct recording *recording, int64_t *ignored_bytes)
{
    const double overhead = 1.5;
    int cycles = recording->usable_cycles;
    const struct metric_result *rss = result_metric(recording->result, METRIC_RSS_BYTES);
    double own = growth_measure((const int64_t *)rss->samples->data, cycles, SERIES_NOISY).rate;
    double ignored = growth_measure(ignored_bytes, cycles, SERIES_GROUP).rate;
    double share = ignored > 0 ? MIN(own / ignored, overhead) : 0;
    for (int i = recording->result->cycles - 1; i >= 0; i--) {
        ignored_bytes[i] = (int64_t)(share * (double)(ignored_bytes[i] - ignored_bytes[0]));
        g_array_index(recording->allocated_rss, int64_t, i) -= ignored_bytes[i];
    }
    subtract(recording->result, METRIC_RSS_BYTES, ignored_bytes);
}

void ignore_subtract(struct recording *recording)
{
    struct result *result = recording->result;
    int64_t *all_bytes = g_new0(int64_t, result->cycles);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        int64_t *counts = g_new0(int64_t, result->cycles), *bytes = g_new0(int64_t, result->cycles);
        FOR_EACH (struct group, group, recording->groups)
            if (group->ignored && group->kind == (enum kind)kind)
                group_accumulate(group, result->cycles, counts, bytes);
        subtract(result, kind_infos[kind].count_metric, counts);
        subtract(result, kind_infos[kind].bytes_metric, bytes);
        subtract(result, kind_is_gpu(kind) ? METRIC_GPU_BYTES : METRIC_NONE, bytes);
        for (int i = 0; i < result->cycles; i++)
            all_bytes[i] += bytes[i];
        g_free(counts);
        g_free(bytes);
    }
    subtract_from_rss(recording, all_bytes);
    g_free(all_bytes);
}
