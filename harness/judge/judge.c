/* judge.c: gives each metric the growth of its leaks or, if it has no objects, of its series. */
#include "judge/judge.h"

#include "judge/accepted.h"
#include "judge/coverage.h"
#include "judge/ignore.h"
#include "judge/peaks.h"
#include "judge/retention.h"
#include "judge/terms.h"
#include "judge/tolerance.h"
#include "model/cycles.h"
#include "model/each.h"
#include "model/screen.h"

enum { PAGE_BYTES = 4096 };

struct trial {
    const struct recording *recording;
    const struct workload *workload;
    const struct baseline *baseline;
    struct judgement *judgement;
    GArray *allocated_rss;
    GPtrArray *series_notices; /* What decided for the metrics that have no objects. */
    double gone_bytes;         /* Per cycle, of accepted leaks that have been fixed. */
    bool suspects;
};

static struct growth growth_of_objects(const struct leaks *leaks, enum metric_id metric)
{
    struct growth total = {0};
    FOR_EACH (struct leak, leak, leaks->list)
        total.rate += leak_rate(leak, metric);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        enum measure measure = kind_feeds(kind, metric);
        if (measure)
            total.doubt = MAX(total.doubt, measure == MEASURE_COUNT ? leaks->doubted_count[kind]
                                                                    : leaks->doubted_bytes[kind]);
    }
    return total;
}

static struct growth capped(struct growth growth, struct growth cap)
{
    growth.doubt = MIN(MAX(growth.rate, growth.doubt), MAX(cap.rate, cap.doubt));
    growth.rate = MIN(growth.rate, cap.rate);
    return growth;
}

/* RSS without the objects that come and go, whose lifetimes have already cleared them. Device
 * memory is resident only where its resources lie. */
static struct growth growth_beside_objects(const struct trial *trial, const int64_t *rss)
{
    int cycles = trial->recording->usable_cycles;
    int64_t *counts = g_new0(int64_t, cycles), *rest = g_new0(int64_t, cycles);
    FOR_EACH (struct group, group, trial->recording->groups)
        if (group->kind != KIND_DEVICE_MEMORY &&
            !g_hash_table_contains(trial->judgement->ignored, group) &&
            !g_hash_table_contains(trial->judgement->leaks.by_group, group))
            group_accumulate(group, cycles, counts, rest);
    for (int i = 0; i < cycles; i++)
        rest[i] = rss[i] - rest[i];
    struct growth growth = growth_of_series(rest, cycles);
    g_free(counts);
    g_free(rest);
    return growth;
}

/* A driver's large blocks turn resident bit by bit, so RSS can creep with nothing allocated. Unless
 * it rises in every cycle, it has to rise with what is allocated. */
static struct growth growth_of_rss(const struct trial *trial, const int64_t *rss)
{
    int cycles = trial->recording->usable_cycles, half = cycles / 2;
    struct growth growth = growth_of_series(rss, cycles);
    if (growth.steady && !growth.any_freed)
        return growth;
    const int64_t *allocated = (const int64_t *)trial->allocated_rss->data;
    double rise = (double)MAX(rss[cycles - 1] - rss[half - 1], 0) / (cycles - half);
    growth = capped(growth_of_series(allocated, cycles), (struct growth){.rate = rise});
    /* RSS is counted in pages. */
    if (MAX(growth.rate, growth.doubt) < PAGE_BYTES)
        return (struct growth){0};
    /* Not all of an object is resident, so what is left is only good for a rough check. */
    struct growth rest = growth_beside_objects(trial, allocated);
    return rest.rate * 2 < growth.rate || growth.rate == 0 ? capped(growth, rest) : growth;
}

/* A collector gives pages back and takes fresh ones as it pleases. Until RSS has gained more than
 * the script's heap has room for, that may be all there is to it. */
static struct growth beyond_script_heap(const struct recording *recording, struct growth rss)
{
    double gain = rss.rate * (recording->usable_cycles - rss.since + 1);
    return gain > 0 && gain <= (double)recording->measured->script_heap_room
               ? (struct growth){.doubt = rss.rate}
               : rss;
}

/* What a script's heap holds between two collections raises no doubt. */
static struct growth growth_of_gauge(const struct trial *trial, const struct metric_result *metric)
{
    const int64_t *samples = (const void *)metric->samples->data;
    int64_t cycles = trial->recording->usable_cycles, first = -1, last = -1;
    struct growth growth = growth_of_series(samples, (int)cycles);
    const GArray *collections = trial->recording->measured->collections;
    for (guint i = 0; metric->has_garbage && i < collections->len; i++) {
        int64_t cycle = g_array_index(collections, int64_t, i);
        if (cycle > last && cycle < cycles) {
            first = first < 0 ? cycle : first;
            last = cycle;
        }
    }
    if (last > first)
        growth.doubt =
            MIN(growth.doubt, (double)(samples[last] - samples[first]) / (double)(last - first));
    return growth;
}

static void summarise(struct metric_result *metric, int cycles)
{
    const int64_t *samples = (const void *)metric->samples->data;
    int64_t highest = metric->level = samples[cycles - 1];
    for (int i = cycles_of_warm_up(cycles) - 1; i < cycles; i++) {
        metric->level = MIN(metric->level, samples[i]);
        highest = MAX(highest, samples[i]);
    }
    metric->spread = highest - metric->level;
    metric->teardown_samples = (int)metric->samples->len - cycles;
}

static void judge_metric(struct trial *trial, struct metric_result *metric)
{
    const int64_t *samples = (const void *)metric->samples->data;
    int cycles = trial->recording->usable_cycles;
    enum metric_id id = metric_id(metric->name);
    enum metric_source source = metric->info->source;
    struct growth growth = source == SOURCE_GAUGE ? growth_of_gauge(trial, metric)
                           : source == SOURCE_RESIDENT
                               ? beyond_script_heap(trial->recording, growth_of_rss(trial, samples))
                               : growth_of_objects(&trial->judgement->leaks, id);
    summarise(metric, cycles);
    /* Under llvmpipe, what GL holds is in RSS too. */
    const struct result *measured = trial->recording->measured;
    const struct metric_result *timed = source == SOURCE_RESIDENT
                                            ? result_metric(measured, METRIC_GPU_BYTES)
                                            : result_find_metric(measured, metric->name);
    metric->peak_leeway =
        (timed ? peaks_leeway(timed, cycles) : 0) + peaks_of_idling(trial->recording, id);
    metric->per_cycle = growth.rate;
    struct acceptance acceptance = {.gone_bytes = trial->gone_bytes};
    FOR_EACH (struct leak, leak, trial->judgement->leaks.list)
        acceptance.rate += leak_accepted_rate(leak, id);
    metric->allowance = judge_allowance(metric, trial->recording->measured->environment,
                                        trial->workload, trial->baseline, acceptance);
    bool leaks = growth.rate > metric->allowance;
    metric->verdict = leaks ? VERDICT_LEAK : VERDICT_PASS;

    if (leaks && (source == SOURCE_GAUGE || source == SOURCE_RESIDENT)) {
        g_autofree char *evidence = growth_describe(&growth);
        g_ptr_array_add(trial->series_notices,
                        g_strdup_printf("In %s, %s.", metric->name, evidence));
    }
    double alarming = metric->info->terms->alarming;
    trial->suspects |=
        leaks || growth.doubt > MAX(metric->allowance, tolerance_default_allowance(metric));
    trial->judgement->proven |=
        leaks && alarming > 0 && (growth.rate - acceptance.rate) * cycles >= alarming;
}

/* No cache is dropped while full, or tries to delete what it keeps. */
static void weigh_leaks(const struct trial *trial)
{
    struct judgement *judgement = trial->judgement;
    g_autoptr(GHashTable) screens = screens_by_name(judgement->result->screens);
    bool has_objects = false, has_others = false;
    FOR_EACH (struct leak, leak, judgement->leaks.list) {
        if (!leak_fails(leak, judgement->result))
            continue;
        const struct group *group = leak->groups->pdata[0];
        judgement->proven |= leak->missed_delete || group->dropped_by ||
                             group->flags & (GROUP_ORPHANED | GROUP_DROPPED);
        has_objects = true;
        bool is_in_pool = leak->kind == KIND_DESCRIPTOR_SET && group->owner &&
                          group->owner->flags & GROUP_RESET_ONLY;
        has_others |= !is_in_pool && leak->kind != KIND_DESCRIPTOR_POOL;
        FOR_EACH (struct group, part, leak->groups) {
            struct screen *screen =
                part->screen ? g_hash_table_lookup(screens, part->screen) : NULL;
            if (screen && !screen->reason) {
                screen->verdict = VERDICT_LEAK;
                screen->reason = g_strdup("it leaks, which is not counted here");
            }
        }
    }
    judgement->fills_pools = has_objects && !has_others;
    /* Otherwise the findings say what decided. */
    if (!has_objects)
        FOR_EACH (char, notice, trial->series_notices)
            result_add_notice(judgement->result, "%s", notice);
}

void judgement_init(struct judgement *judgement, const struct recording *recording,
                    const struct workload *workload, const struct baseline *baseline,
                    struct stacks *stacks)
{
    struct result *result = result_copy(recording->measured);
    bool failed = result->verdict == VERDICT_ERROR;
    *judgement = (struct judgement){result, .retained = leaks_create(),
                                    .ignored = g_hash_table_new(NULL, NULL)};
    g_autoptr(GArray) allocated_rss = g_array_copy(recording->allocated_rss);
    g_autoptr(GPtrArray) series_notices = g_ptr_array_new_with_free_func(g_free);
    struct trial trial = {recording, workload,      baseline,
                          judgement, allocated_rss, .series_notices = series_notices};
    if (!failed)
        ignore_apply(judgement, allocated_rss, recording, workload, stacks);
    leaks_init(&judgement->leaks, recording, judgement->ignored);
    trial.gone_bytes = accepted_apply(&judgement->leaks, baseline, stacks);

    FOR_EACH (struct metric_result, metric, result->metrics) {
        metric->verdict = VERDICT_ERROR;
        g_array_set_size(metric->freed, 0);
        for (guint i = 0; i < metric->peaks->len; i++)
            metric->peak = MAX(metric->peak, g_array_index(metric->peaks, int64_t, i));
        if (!failed && !metric->unmeasured && !result->one_pass)
            judge_metric(&trial, metric);
    }
    if (failed)
        return;
    weigh_leaks(&trial);
    retention_find(judgement, recording);
    judge_compare(result, workload, baseline);
    if (baseline)
        coverage_check_driven(result, recording, baseline, stacks);
    if (workload->name)
        accepted_list_causes(result, &judgement->leaks, stacks);
    judgement->in_doubt = trial.suspects && !judgement->proven;
}

void judgement_finish(struct judgement *judgement)
{
    result_destroy(judgement->result);
    leaks_finish(&judgement->leaks);
    g_ptr_array_unref(judgement->retained);
    g_hash_table_unref(judgement->ignored);
}

static int compare_blame(const void *first, const void *second)
{
    const struct leak *a = *(struct leak *const *)first, *b = *(struct leak *const *)second;
    if ((a->kind == KIND_CONTEXT) != (b->kind == KIND_CONTEXT))
        return a->kind == KIND_CONTEXT ? -1 : 1;
    return (a->bytes.rate < b->bytes.rate) - (a->bytes.rate > b->bytes.rate);
}

void judgement_blame(const struct judgement *judgement, GPtrArray *groups)
{
    g_autoptr(GPtrArray) failing = g_ptr_array_new();
    FOR_EACH (struct leak, leak, judgement->leaks.list)
        if (leak_fails(leak, judgement->result))
            g_ptr_array_add(failing, leak);
    FOR_EACH (struct leak, leak, judgement->retained)
        if (leak->screen->is_over_budget || leak->screen->leaves_more)
            g_ptr_array_add(failing, leak);
    g_ptr_array_sort(failing, compare_blame);
    FOR_EACH (struct leak, leak, failing)
        g_ptr_array_add(groups, leak->groups->pdata[0]);
}
