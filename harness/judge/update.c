/* update.c: decides what `update` may record, and merges it into the baseline. */
#include "judge/update.h"

#include "judge/accepted.h"
#include "judge/coverage.h"
#include "judge/screens.h"
#include "judge/tolerance.h"
#include "judge/update_groups.h"
#include "model/each.h"
#include "model/metric.h"
#include "model/units.h"

#include <math.h>

enum { SHOWN_FUNCTIONS = 3 };

char *update_refusal(const struct result *result, bool accept_growth)
{
    if (!result_was_measured(result))
        return g_strdup("the run could not be judged");
    if (!result->baseline_path)
        return g_strdup("a run with --param, or of a command without --name, has no baseline");
    FOR_EACH (struct metric_result, metric, result->metrics)
        if (!metric->unmeasured && !result->one_pass &&
            (metric->verdict == VERDICT_ERROR ||
             (int)metric->samples->len - metric->teardown_samples < WORKLOAD_MIN_CYCLES))
            return g_strdup_printf("%s was not judged over enough cycles", metric->name);
    const char *over = result_over_budget(result);
    if (over)
        return g_strdup_printf("%s is over its budget", over);
    if (result->verdict == VERDICT_LEAK && !accept_growth)
        return g_strdup("it leaks; fix the leak, or record its rate with --accept-growth");
    return NULL;
}

static bool has_same_growth(const struct metric_result *metric,
                            const struct baseline_metric *stored)
{
    double change = fabs(metric->per_cycle - stored->growth);
    if (stored->accepted)
        return metric->per_cycle > 0 && change <= tolerance_on_growth(metric, stored);
    if (metric->verdict == VERDICT_LEAK || metric->accepted)
        return false;
    /* Where the allowance does not follow the stored rate, nothing is gained by storing it anew. */
    const struct metric_terms *terms = metric->info->terms;
    return (terms->allowance > 0 && !terms->tightens) ||
           change <= tolerance_on_growth(metric, stored);
}

static struct baseline_metric figures_of(const struct metric_result *metric,
                                         const struct result *result)
{
    bool accepted = metric->verdict == VERDICT_LEAK || metric->accepted;
    double growth = fmax(metric->per_cycle, 0);
    /* Whole bytes read better in a diff, but the exact metrics need their exact rate. */
    bool whole = metric_is_bytes(metric->name) && metric->info->source != SOURCE_GPU;
    struct baseline_metric figures = tolerance_net_figures(metric, whole ? ceil(growth) : growth);
    figures.accepted = accepted;
    double margin = tolerance_margin(metric);
    figures.margin = metric_is_bytes(metric->name) ? ceil(margin) : ceil(margin * 1000) / 1000;
    if (metric->info->flags & METRIC_BY_PROCESSORS)
        figures.processors = result->processors;
    return figures;
}

/* What to store in place of `stored`. */
static struct baseline_metric merge(const struct metric_result *metric, const struct result *result,
                                    const struct baseline_metric *stored)
{
    struct baseline_metric fresh = figures_of(metric, result);
    if (!has_same_growth(metric, stored))
        return fresh;
    struct comparison comparison = tolerance_compare(metric, stored, circumstances_of(result, 0));
    struct baseline_metric merged = *stored;
    if (comparison.level) {
        merged.level = comparison.net.level;
        merged.spread = fresh.spread;
        merged.margin = fresh.margin;
        merged.peak = MAX(merged.peak, merged.level);
    }
    if (comparison.peak)
        merged.peak = comparison.net.peak;
    if (comparison.level || comparison.peak)
        merged.processors = fresh.processors;
    return merged;
}

/* NULL if they are the same. `before` may be NULL. */
static char *describe_change(const char *name, const struct baseline_metric *before,
                             const struct baseline_metric *after)
{
    g_autoptr(GString) line = g_string_new("");
    if (before) {
        units_append_shift(line, name, "level", (double)before->level, (double)after->level);
        units_append_shift(line, name, "peak", (double)before->peak, (double)after->peak);
        units_append_shift(line, name, "growth per cycle", before->growth, after->growth);
    } else if (after->level == 0 && after->peak == 0 && after->growth == 0) {
        g_string_assign(line, UPDATE_UNUSED);
    } else {
        g_autofree char *level = units_format(name, (double)after->level);
        g_autofree char *peak = units_format(name, (double)after->peak);
        g_autofree char *growth = units_format(name, after->growth);
        g_string_printf(line, "none -> level %s, peak %s", level, peak);
        if (after->growth > 0)
            g_string_append_printf(line, ", growth per cycle %s", growth);
    }
    if (after->accepted != (before && before->accepted))
        g_string_append_printf(line, "%s%s", line->len ? ", " : "",
                               after->accepted ? "accepted" : "no longer accepted");
    return line->len ? g_strdup_printf("%s: %s", name, line->str) : NULL;
}

static bool record_metric(GTree *metrics, const struct metric_result *metric,
                          const struct result *result, GPtrArray *changes)
{
    const struct baseline_metric *stored = g_tree_lookup(metrics, metric->name);
    struct baseline_metric figures =
        stored ? merge(metric, result, stored) : figures_of(metric, result);
    char *change = describe_change(metric->name, stored, &figures);
    if (!change)
        return false;
    g_ptr_array_add(changes, change);
    g_tree_replace(metrics, g_strdup(metric->name), g_memdup2(&figures, sizeof(figures)));
    return true;
}

static void drop_unmeasured(GTree *metrics, const struct result *result, GPtrArray *changes)
{
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    for (GTreeNode *at = g_tree_node_first(metrics); at; at = g_tree_node_next(at)) {
        const struct metric_result *metric = result_find_metric(result, g_tree_node_key(at));
        if (!metric || !metric_is_judged(metric))
            g_ptr_array_add(gone, g_tree_node_key(at));
    }
    FOR_EACH (char, name, gone) {
        g_ptr_array_add(changes, g_strdup_printf("%s: dropped, as it was not measured", name));
        g_tree_remove(metrics, name);
    }
}

static char *describe_cause(const char *verb, const struct leak_cause *cause)
{
    g_autofree char *rate = cause->bytes.per_cycle > 0
                                ? units_format_bytes(cause->bytes.per_cycle)
                                : units_format_number(cause->count.per_cycle);
    GString *line = g_string_new("");
    g_string_printf(line, "%s: %s", verb, cause->what ? cause->what : cause->kind);
    if (cause->label)
        g_string_append_printf(line, " \"%s\"", cause->label);
    g_string_append_printf(line, ", %s per cycle", rate);
    for (guint i = 0; i < MIN(cause->functions->len, SHOWN_FUNCTIONS); i++)
        g_string_append_printf(line, "%s%s", i ? " < " : ", from ",
                               (char *)cause->functions->pdata[i]);
    return g_string_free(line, FALSE);
}

/* Those of other environments stay. */
static void record_causes(struct baseline *baseline, const struct result *result,
                          GPtrArray *changes)
{
    g_autoptr(GPtrArray) before = g_steal_pointer(&baseline->accepted);
    baseline->accepted = leak_causes_create();
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct leak_cause, stored, before) {
        bool stays =
            stored->environment && g_strcmp0(stored->environment, result->environment) != 0;
        FOR_EACH (struct leak_cause, now, result->causes)
            stays = stays || (accepted_is_unchanged(stored, now) && g_hash_table_add(kept, now));
        if (stays)
            leak_causes_add(baseline->accepted, stored);
        else
            g_ptr_array_add(changes, describe_cause("no longer accepted", stored));
    }
    FOR_EACH (struct leak_cause, now, result->causes)
        if (!g_hash_table_contains(kept, now))
            g_ptr_array_add(changes,
                            describe_cause("accepted", leak_causes_add(baseline->accepted, now)));
}

static void record_cycles(struct baseline *baseline, const struct result *result,
                          GPtrArray *changes)
{
    int cycles = MIN(result->cycles, WORKLOAD_DEFAULT_CYCLES);
    bool runs_longer = result->chose_its_cycles && cycles > baseline->cycles;
    if (baseline->cycles && !runs_longer && !coverage_ended_early(result, baseline))
        return;
    if (baseline->cycles)
        g_ptr_array_add(changes, g_strdup_printf("cycles: %d -> %d", baseline->cycles, cycles));
    else if (changes->len == 0)
        g_ptr_array_add(changes, g_strdup_printf("cycles: none -> %d", cycles));
    baseline->cycles = cycles;
}

GPtrArray *update_apply(struct baseline *baseline, const struct result *result)
{
    GPtrArray *changes = g_ptr_array_new_with_free_func(g_free);
    if (result->environment && !result->one_pass &&
        !g_tree_lookup(baseline->environments, result->environment))
        g_tree_insert(baseline->environments, g_strdup(result->environment),
                      baseline_create_metrics());

    struct renewal renewal = {0};
    FOR_EACH (struct metric_result, metric, result->metrics) {
        GTree *metrics = baseline_metrics_for(baseline, metric->name, result->environment);
        if (metrics && metric_is_judged(metric) &&
            record_metric(metrics, metric, result, changes)) {
            renewal.gpu |= metric->info->source == SOURCE_GPU;
            renewal.process |= metric->info->source == SOURCE_PROCESS;
        }
    }
    drop_unmeasured(baseline->metrics, result, changes);
    if (baseline_environment(baseline, result->environment))
        drop_unmeasured(baseline_environment(baseline, result->environment), result, changes);
    guint before_screens = changes->len;
    screens_record(baseline, result, changes);
    renewal.gpu |= changes->len > before_screens;

    record_causes(baseline, result, changes);
    record_cycles(baseline, result, changes);
    if (changes->len > 0 && result->collector)
        baseline->collected_from = result->collected_from;

    /* A few stragglers, such as a cache that fills, say nothing about what a cycle does. */
    bool creates = result->objects_created > (result->cycles - 1) / 4;
    if (creates && !baseline->cycles_create_objects && changes->len == 0)
        g_ptr_array_add(changes, g_strdup("cycles create GPU objects: no -> yes"));
    baseline->cycles_create_objects |= creates;

    update_groups(baseline, result, renewal, changes);
    return changes;
}
