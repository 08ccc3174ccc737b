/* runs.c: builds results from formulas, through the whole judge. */
#include "runs.h"

#include "judge/update.h"
#include "model/each.h"
#include "schedules.h"

#include <string.h>

int bench_create(void **state)
{
    struct bench *bench = g_new0(struct bench, 1);
    bench->workload = workload_create();
    bench->baseline = baseline_create();
    *state = bench;
    return 0;
}

int bench_destroy(void **state)
{
    struct bench *bench = *state;
    workload_destroy(bench->workload);
    baseline_destroy(bench->baseline);
    result_destroy(bench->result);
    recording_destroy(bench->recording);
    g_free(bench);
    return 0;
}

void bench_limit(GHashTable *limits, const char *metric, double amount)
{
    g_hash_table_insert(limits, g_strdup(metric),
                        g_memdup2(&(struct limit){.amount = amount}, sizeof(struct limit)));
}

static const struct baseline *recorded(const struct bench *bench)
{
    return g_tree_nnodes(bench->baseline->environments) ? bench->baseline : NULL;
}

/* One group stands behind a metric of objects. Where it has only bytes, each block has one. */
static void add_objects(struct recording *recording, const struct metric_result *metric)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        enum measure measure = kind_feeds(kind, metric_id(metric->name));
        if (!measure)
            continue;
        struct group *group = recording_add_group(recording, kind);
        for (guint i = 0; i < metric->samples->len; i++) {
            int64_t value = g_array_index(metric->samples, int64_t, i);
            group_record(group, (int)i, value, measure == MEASURE_BYTES ? value : 0);
        }
        return;
    }
}

struct metric_result *bench_measure(struct bench *bench, struct run run)
{
    recording_destroy(bench->recording);
    struct recording *recording = bench->recording = recording_create("made-up");
    struct result *result = recording->measured;
    recording->usable_cycles = result->cycles = run.cycles ? run.cycles : WORKLOAD_DEFAULT_CYCLES;
    result->environment = g_strdup(run.environment ? run.environment : "here");
    result->baseline_path = g_strdup("baselines/made-up.json");
    result->objects_created = result->cycles;

    g_ptr_array_set_size(result->metrics, 0);
    struct metric_result *metric = result_add_metric(result, run.metric);
    for (int i = 0; i < result->cycles; i++) {
        int64_t value = run.level + (int64_t)(run.rate * i + 1e-6) + (run.extra ? run.extra(i) : 0);
        int64_t peak = value + run.headroom;
        g_array_append_val(metric->samples, value);
        g_array_append_val(metric->peaks, peak);
        g_array_append_val(recording->allocated_rss, value);
    }
    add_objects(recording, metric);
    return metric;
}

enum verdict bench_compare(struct bench *bench)
{
    result_destroy(bench->result);
    bench->result = schedule_result(bench->recording, bench->workload, recorded(bench), NULL);
    return bench->result->verdict;
}

enum verdict bench_judge(struct bench *bench, struct run run)
{
    bench_measure(bench, run);
    return bench_compare(bench);
}

unsigned bench_record(struct bench *bench, struct run run)
{
    bench_judge(bench, run);
    g_autoptr(GPtrArray) changes = update_apply(bench->baseline, bench->result);
    return changes->len;
}

bool bench_noticed(const struct bench *bench, const char *text)
{
    FOR_EACH (char, notice, bench->result->notices)
        if (strstr(notice, text))
            return true;
    return false;
}
