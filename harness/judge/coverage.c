/* coverage.c: see coverage.h. */
#include "judge/coverage.h"

#include "model/each.h"
#include "model/metric.h"
#include "model/nearest.h"
#include "model/screen.h"
#include "model/units.h"
#include "naming/objects.h"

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

static void check_named_metrics(struct result *result, GHashTable *limits, const char *kind,
                                bool takes_retained)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(limits), (GCompareFunc)g_strcmp0);
    for (const GList *at = names; at; at = at->next) {
        const char *name = at->data;
        const struct metric_result *metric = result_find_metric(result, name);
        if (!metric && metric_info(name)->flags & METRIC_OCCASIONAL)
            continue;
        if (!metric && takes_retained && g_str_equal(name, METRIC_RETAINED)) {
            g_autofree char *cause =
                g_strdup_printf("%s has %s, but no screen was opened: see --open", name, kind);
            if (result->screens->len == 0)
                withhold_pass(result, FAULT_RUN, cause);
        } else if (!metric) {
            g_autoptr(GPtrArray) known = g_ptr_array_new();
            FOR_EACH (struct metric_result, other, result->metrics)
                g_ptr_array_add(known, other->name);
            g_ptr_array_add(known, takes_retained ? METRIC_RETAINED : NULL);
            g_ptr_array_add(known, NULL);
            g_autofree char *gauge = metric_name_gauge(name);
            g_autofree char *suggestion =
                result_find_metric(result, gauge)
                    ? g_strdup_printf("; did you mean \"%s\"?", gauge)
                    : nearest_suggestion(name, (const char **)known->pdata);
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
    if (result->one_pass) {
        withhold_pass(result, FAULT_STALE_BASELINE,
                      "each screen was visited only once, and the baseline is that of a loop; if "
                      "that is intended, run `plateau update`");
        return;
    }
    g_autofree char *cause = g_strdup_printf(
        "the baseline has metrics that this run did not measure: %s; if they are meant to be "
        "gone, `plateau update` drops them",
        missing->str);
    withhold_pass(result, FAULT_STALE_BASELINE, cause);
}

const char *coverage_lost_screen(const struct result *result, const struct baseline *baseline)
{
    return baseline->cycles_create_objects && result->objects_created == 0
               ? "the cycles created no GPU object, though the baseline's did: check that they "
                 "still reach the screen under test, or delete the baseline and record a new one"
               : NULL;
}

/* Tests come and go, and a screen that is picked by chance may not come up. */
static void check_stored_screens(struct result *result, const struct baseline *baseline)
{
    enum { REGULAR_VISITS = 3 };
    g_autoptr(GHashTable) opened = screens_by_name(result->screens);
    const struct baseline_screen *example = NULL;
    guint missing = 0;
    FOR_EACH (struct baseline_screen, stored, baseline->screens) {
        if (g_hash_table_contains(opened, stored->name))
            continue;
        missing++;
        example = example && example->visits >= stored->visits ? example : stored;
    }
    if (!example)
        return;
    g_autofree char *cause = g_strdup_printf("%u of the baseline's %u screens, such as \"%s\", did "
                                             "not open; if that is intended, run `plateau update`",
                                             missing, baseline->screens->len, example->name);
    if (example->visits >= REGULAR_VISITS ||
        (result->one_pass && missing * 4 > baseline->screens->len))
        withhold_pass(result, FAULT_STALE_BASELINE, cause);
    else
        result_add_notice(result, "%s.", cause);
}

static void add_trait(GHashTable *traits, char *trait)
{
    if (trait)
        g_hash_table_add(traits, trait);
}

/* Art is resized and functions are renamed, but seldom both at once. */
void coverage_check_driven(struct result *result, const struct recording *recording,
                           const struct baseline *baseline, struct stacks *stacks)
{
    if (!recording->has_idled)
        return;
    g_autoptr(GHashTable) traits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (struct group, group, recording->groups) {
        if (group->driven_cycles == 0 || group->peak_bytes == 0)
            continue;
        g_autoptr(GPtrArray) stack = stacks_own(stacks, group);
        add_trait(traits, naming_group(group));
        add_trait(traits, g_strdup(group->label));
        add_trait(traits, stack_callers(stack));
    }
    const struct group_summary *largest = NULL;
    double balance = 0;
    FOR_EACH (struct group_summary, stored, baseline->groups) {
        if (!stored->driven || !stored->what)
            continue;
        bool is_made = g_hash_table_contains(traits, stored->what) ||
                       (stored->label && g_hash_table_contains(traits, stored->label)) ||
                       (stored->from && g_hash_table_contains(traits, stored->from));
        balance += (is_made ? 1 : -1) * (double)stored->peak_bytes;
        if (!is_made && (!largest || stored->peak_bytes > largest->peak_bytes))
            largest = stored;
    }
    if (balance >= 0 || !largest)
        return;
    g_autofree char *cause = g_strdup_printf(
        "the --drive command no longer makes most of what the baseline's did, such as a %s: check "
        "that it still reaches the same screen, and if so run `plateau update`",
        largest->what);
    withhold_pass(result, FAULT_STALE_BASELINE, cause);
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
            "the program ended after %d cycle%s, and the baseline's ran at least %d; if that is "
            "intended, give --cycles or run `plateau update`",
            result->cycles, units_plural(result->cycles), baseline->cycles);
        withhold_pass(result, FAULT_STALE_BASELINE, cause);
    } else if (result->chose_its_cycles && !result->one_pass && result->verdict == VERDICT_PASS &&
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
    check_named_metrics(result, workload->allow, "an allowance", false);
    check_named_metrics(result, workload->budget, "a budget", true);
    check_named_metrics(result, workload->tolerance, "a tolerance", true);
    const char *lost = baseline ? coverage_lost_screen(result, baseline) : NULL;
    if (lost)
        withhold_pass(result, FAULT_RUN, lost);
    if (baseline) {
        check_stored_metrics(result, baseline);
        check_stored_screens(result, baseline);
    }
    check_length(result, baseline);
}
