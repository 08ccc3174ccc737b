/* measure.c: see measure.h. */
#include "cli/measure.h"

#include "explain/explain.h"
#include "files/recording_file.h"
#include "model/each.h"
#include "model/screen.h"
#include "run/shader_cache.h"

struct result *measure_recording(const struct recording *recording, const struct workload *workload,
                                 const struct baseline *baseline, char **saved)
{
    struct stacks stacks;
    stacks_init(&stacks, recording);
    struct judgement judgement;
    judgement_init(&judgement, recording, workload, baseline, &stacks);
    struct result *result = explain(recording, &judgement, workload, baseline, &stacks);
    if (saved) {
        g_autoptr(GPtrArray) symbols = symbols_of_recording(stacks.symbols, recording);
        *saved = recording_format(recording, symbols, workload);
    }
    judgement_finish(&judgement);
    stacks_finish(&stacks);
    return result;
}

struct question {
    const struct workload *workload;
    const struct baseline *baseline;
};

static void judge(struct judgement *judgement, const struct recording *recording,
                  const struct question *question)
{
    struct stacks stacks;
    stacks_init(&stacks, recording);
    judgement_init(judgement, recording, question->workload, question->baseline, &stacks);
    stacks_finish(&stacks);
}

static enum verdict blame(const struct recording *recording, GPtrArray *groups, void *data)
{
    struct judgement judgement;
    judge(&judgement, recording, data);
    judgement_blame(&judgement, groups);
    enum verdict verdict = judgement.result->verdict;
    judgement_finish(&judgement);
    return verdict;
}

static enum outlook judge_so_far(const struct recording *recording, void *data)
{
    struct judgement judgement;
    judge(&judgement, recording, data);
    enum outlook outlook = judgement.proven ? OUTLOOK_PROVEN : OUTLOOK_CLEAR;
    if (judgement.in_doubt)
        outlook = judgement.fills_pools ? OUTLOOK_SLOW_DOUBT : OUTLOOK_IN_DOUBT;
    judgement_finish(&judgement);
    return outlook;
}

/* A cold shader cache raises RSS and nothing else, and the run has now warmed it. */
static bool may_have_been_cold(const struct result *result)
{
    FOR_EACH (struct metric_result, metric, result->metrics)
        if (metric_is_judged(metric) && metric->verdict != VERDICT_PASS &&
            metric->info->source != SOURCE_RESIDENT)
            return false;
    FOR_EACH (struct screen, screen, result->screens)
        if (screen->verdict != VERDICT_PASS)
            return false;
    return result->verdict == VERDICT_REGRESSION && !result_over_budget(result);
}

static struct result *measure_once(const struct workload *workload, const struct baseline *baseline,
                                   const struct run_params *params, char **saved)
{
    struct recording *recording = run_workload(workload, params);
    struct result *result = measure_recording(recording, workload, baseline, saved);
    recording_destroy(recording);
    return result;
}

struct result *measure_workload(const struct workload *workload, const struct baseline *baseline,
                                const struct run_params *params, char **saved)
{
    struct shader_cache cache;
    shader_cache_init(&cache);
    struct run_params own = *params;
    own.shader_cache = cache.folder;
    own.collect_from = baseline ? baseline->collected_from : 0;
    own.outlook = judge_so_far;
    own.blame = blame;
    own.outlook_data = &(struct question){workload, baseline};
    struct result *result = measure_once(workload, baseline, &own, saved);
    if (may_have_been_cold(result)) {
        struct result *first = result;
        if (saved)
            g_clear_pointer(saved, g_free);
        result = measure_once(workload, baseline, &own, saved);
        result->seconds += first->seconds;
        if (result->verdict == VERDICT_PASS)
            result_add_notice(result,
                              "This is a second run. In the first, only rss_bytes was too high, as "
                              "it is with a cold shader cache: %s.",
                              result_metric(first, METRIC_RSS_BYTES)->reason);
        result_destroy(first);
    }
    shader_cache_finish(&cache);
    return result;
}
