/* runs.c: builds results from formulas, and judges their growth by the plain rule of thirds. */
#include "runs.h"

#include "judge/terms.h"
#include "judge/update.h"
#include "model/each.h"

#include <math.h>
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
    g_free(bench);
    return 0;
}

void bench_limit(GHashTable *limits, const char *metric, double amount)
{
    g_hash_table_insert(limits, g_strdup(metric),
                        g_memdup2(&(struct limit){.amount = amount}, sizeof(struct limit)));
}

static int64_t lowest(const int64_t *values, int count)
{
    int64_t low = values[0];
    for (int i = 1; i < count; i++)
        low = MIN(low, values[i]);
    return low;
}

static double rate_of(const int64_t *window, int count)
{
    for (int lag = 1; 2 * lag < count; lag++) {
        int i = lag;
        while (i < count && window[i] - window[i - lag] == window[lag] - window[0])
            i++;
        if (i == count)
            return fmax((double)(window[lag] - window[0]) / lag, 0);
    }
    int third = count / 3;
    const int64_t *end = window + count;
    int64_t first = lowest(end - 3 * third, third);
    int64_t middle = lowest(end - 2 * third, third);
    int64_t last = lowest(end - third, third);
    return first < middle && middle < last ? (double)(last - first) / (2 * third) : 0;
}

static const struct baseline *recorded(const struct bench *bench)
{
    return g_tree_nnodes(bench->baseline->environments) ? bench->baseline : NULL;
}

struct metric_result *bench_measure(struct bench *bench, struct run run)
{
    result_destroy(bench->result);
    struct result *result = bench->result = result_create("made-up");
    result->cycles = run.cycles ? run.cycles : WORKLOAD_DEFAULT_CYCLES;
    result->environment = g_strdup(run.environment ? run.environment : "here");
    result->baseline_path = g_strdup("baselines/made-up.json");
    result->objects_created = result->cycles;

    struct metric_result *metric = result_add_metric(result, run.metric);
    for (int i = 0; i < result->cycles; i++) {
        int64_t value = run.level + (int64_t)(run.rate * i + 1e-6) + (run.extra ? run.extra(i) : 0);
        int64_t peak = value + run.headroom;
        g_array_append_val(metric->samples, value);
        g_array_append_val(metric->peaks, peak);
        metric->peak = MAX(metric->peak, peak);
    }
    int count = MAX(result->cycles / 2 + 1, WORKLOAD_MIN_CYCLES);
    const int64_t *window = &g_array_index(metric->samples, int64_t, result->cycles - count);
    metric->level = lowest(window, count);
    for (int i = 0; i < count; i++)
        metric->spread = MAX(metric->spread, window[i] - metric->level);
    metric->per_cycle = rate_of(window, count);
    metric->allowance =
        judge_allowance(metric, result->environment, bench->workload, recorded(bench));
    metric->verdict = metric->per_cycle > metric->allowance ? VERDICT_LEAK : VERDICT_PASS;
    return metric;
}

enum verdict bench_compare(struct bench *bench)
{
    judge_compare(bench->result, bench->workload, recorded(bench));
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
