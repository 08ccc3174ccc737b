/* coverage.c: see coverage.h. */
#include "judge/coverage.h"

#include "model/each.h"
#include "model/metric.h"
#include "model/nearest.h"

/* What was not measured rules out a pass, but does not hide a leak or a regression. */
static void withhold_pass(struct result *result, enum fault fault, const char *cause)
{
    if (result->verdict != VERDICT_PASS) {
        result_add_notice(result, "Also, %s.", cause);
        return;
    }
    result_fail(result, "%s", cause);
    result->fault = fault;
}

static void check_named_metrics(struct result *result, GHashTable *limits, const char *kind)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(limits), (GCompareFunc)g_strcmp0);
    for (const GList *at = names; at; at = at->next) {
        const char *name = at->data;
        const struct metric_result *metric = result_find_metric(result, name);
        if (!metric && metric_info(name)->flags & METRIC_OCCASIONAL)
            continue;
        if (!metric) {
            g_autoptr(GPtrArray) known = g_ptr_array_new();
            FOR_EACH (struct metric_result, other, result->metrics)
                g_ptr_array_add(known, other->name);
            g_ptr_array_add(known, NULL);
            g_autofree char *suggestion = nearest_suggestion(name, (const char **)known->pdata);
            result_fail(result,
                        "\"%s\" has %s, but is neither a metric nor a gauge that the program "
                        "reported%s",
                        name, kind, suggestion);
            result->fault = FAULT_INPUT;
        } else if (metric->unmeasured) {
            g_autofree char *cause = g_strdup_printf("%s has %s, but was not measured: %s", name,
                                                     kind, metric->unmeasured);
            withhold_pass(result, FAULT_RUN, cause);
        }
    }
}

static void list_missing(GString *missing, const struct result *result, GTree *stored)
{
    for (GTreeNode *at = stored ? g_tree_node_first(stored) : NULL; at; at = g_tree_node_next(at)) {
        const char *name = g_tree_node_key(at);
        const struct metric_result *metric = result_find_metric(result, name);
        if (metric ? metric_is_judged(metric) : metric_info(name)->flags & METRIC_OCCASIONAL)
            continue;
        g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", name);
        if (metric && metric->unmeasured)
            g_string_append_printf(missing, " (%s)", metric->unmeasured);
    }
}

static void check_stored_metrics(struct result *result, const struct baseline *baseline)
{
    g_autoptr(GString) missing = g_string_new("");
    list_missing(missing, result, baseline->metrics);
    list_missing(missing, result, baseline_environment(baseline, result->environment));
    if (!missing->len)
        return;
    g_autofree char *cause = g_strdup_printf(
        "the baseline has metrics that this run did not measure: %s; if they are meant to be "
        "gone, `plateau update` drops them",
        missing->str);
    withhold_pass(result, FAULT_STALE_BASELINE, cause);
}

const char *coverage_lost_screen(const struct result *result, const struct baseline *baseline)
{
    return baseline->cycles_create_objects && result->objects_created == 0
               ? "the cycles created no GL object, though the baseline's did: check that they "
                 "still reach the screen under test, or delete the baseline and record a new one"
               : NULL;
}

/* One that loops for a fixed time does a few cycles more or fewer. */
bool coverage_ended_early(const struct result *result, const struct baseline *baseline)
{
    return result->chose_its_cycles && result->cycles < baseline->cycles * 0.75;
}

static void check_length(struct result *result, const struct baseline *baseline)
{
    if (baseline && coverage_ended_early(result, baseline)) {
        g_autofree char *cause = g_strdup_printf(
            "the program ended after %d cycles, and the baseline's ran at least %d; if that is "
            "intended, give --cycles or run `plateau update`",
            result->cycles, baseline->cycles);
        withhold_pass(result, FAULT_STALE_BASELINE, cause);
    } else if (result->chose_its_cycles && result->verdict == VERDICT_PASS &&
               result->cycles <
                   (baseline && baseline->cycles ? baseline->cycles : WORKLOAD_DEFAULT_CYCLES)) {
        result_add_notice(result,
                          "The program ended after only %d cycles. --cycles says how many it has "
                          "to run, and a rare or late leak needs %d.",
                          result->cycles, WORKLOAD_DEFAULT_CYCLES);
    }
}

void coverage_check(struct result *result, const struct workload *workload,
                    const struct baseline *baseline)
{
    check_named_metrics(result, workload->allow, "an allowance");
    check_named_metrics(result, workload->budget, "a budget");
    check_named_metrics(result, workload->tolerance, "a tolerance");
    const char *lost = baseline ? coverage_lost_screen(result, baseline) : NULL;
    if (lost)
        withhold_pass(result, FAULT_RUN, lost);
    if (baseline)
        check_stored_metrics(result, baseline);
    check_length(result, baseline);
}
