/* terms.c: holds a run to its allowances, budgets and baseline. */
#include "judge/terms.h"

#include "judge/accepted.h"
#include "judge/coverage.h"
#include "judge/screens.h"
#include "judge/tolerance.h"
#include "model/each.h"
#include "model/metric.h"
#include "model/units.h"

#include <math.h>

struct review {
    struct result *result;
    const struct workload *workload;
    const struct baseline *baseline;
    /* Names of metrics, for one notice each. */
    GString *accepted;
    GString *lower;
    GString *unrecorded;
    GString *foreign;
    GString *other_environment;
};

static void list_name(GString *list, const char *name)
{
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
}

/* A leak that was accepted anywhere is the program's, so it is known in a new environment too. */
static const struct baseline_metric *find_rate(const struct baseline *baseline, const char *name,
                                               const char *environment)
{
    const struct baseline_metric *found = baseline_find_metric(baseline, name, environment);
    if (found || !baseline)
        return found;
    for (GTreeNode *at = g_tree_node_first(baseline->environments); at; at = g_tree_node_next(at)) {
        const struct baseline_metric *other = g_tree_lookup(g_tree_node_value(at), name);
        if (other && other->accepted && (!found || other->growth > found->growth))
            found = other;
    }
    /* Format 1 knew mappings only as RSS. */
    if (!found && metric_id(name) == METRIC_MAPPED_BYTES && baseline->format == 1)
        return find_rate(baseline, metric_infos[METRIC_RSS_BYTES].name, environment);
    return found;
}

static double plain_allowance(const struct metric_result *metric, const struct workload *workload)
{
    const struct limit *given = g_hash_table_lookup(workload->allow, metric->name);
    return given ? given->amount : tolerance_default_allowance(metric);
}

double judge_allowance(const struct metric_result *metric, const char *environment,
                       const struct workload *workload, const struct baseline *baseline,
                       struct acceptance acceptance)
{
    double plain = plain_allowance(metric, workload);
    const struct baseline_metric *stored = find_rate(baseline, metric->name, environment);
    if (!stored)
        return plain;
    if (stored->accepted && accepted_by_cause(baseline, metric_id(metric->name)))
        return plain + acceptance.rate;

    double known = stored->growth + tolerance_on_growth(metric, stored);
    if (metric->info->source == SOURCE_RESIDENT)
        known -= acceptance.gone_bytes;
    bool given = g_hash_table_contains(workload->allow, metric->name);
    bool tightens = metric->info->terms->tightens;
    if (stored->accepted)
        return given || !tightens ? fmax(plain, known) : known;
    if (given || plain == 0)
        return plain;
    /* A rate that was recorded just under the default must not fail when it lands just over. */
    double ceiling = fmax(plain, stored->growth * 1.25);
    return tightens ? fmin(known, ceiling) : ceiling;
}

static void regress(struct metric_result *metric, const char *figure, int64_t value,
                    const char *bound, int64_t limit)
{
    if (metric->verdict != VERDICT_PASS)
        return;
    g_autofree char *value_text = units_format(metric->name, (double)value);
    g_autofree char *limit_text = units_format(metric->name, (double)limit);
    g_autofree char *excess = units_format(metric->name, (double)value - (double)limit);
    metric->verdict = VERDICT_REGRESSION;
    bool says_more = metric_is_bytes(metric->name) && limit != 0;
    metric->reason = g_strdup_printf("%s is %s, above %s %s%s%s", figure, value_text, bound,
                                     limit_text, says_more ? " by " : "", says_more ? excess : "");
}

static struct baseline_entry find_entry(const struct review *review,
                                        const struct metric_result *metric)
{
    const struct baseline *baseline = review->baseline;
    const char *environment = review->result->environment;
    struct baseline_entry entry = {.figures =
                                       baseline_find_metric(baseline, metric->name, environment)};
    /* Tracked objects are new when a program starts to use plateau.h, not when it grows. */
    static const struct baseline_metric none = {0};
    bool here = baseline_metrics_for(baseline, metric->name, environment);
    bool was_known = baseline->format >= metric->info->since && here;
    if (!entry.figures && was_known && metric->info->flags & METRIC_OCCASIONAL &&
        metric->info->source == SOURCE_GPU)
        entry.figures = &none;
    if (entry.figures)
        return entry;

    if (!here && environment && metric->info->terms->foreign.share > 0)
        entry = baseline_find_nearest(baseline, metric->name, environment);
    list_name(here            ? review->unrecorded
              : entry.figures ? review->foreign
                              : review->other_environment,
              metric->name);
    return entry;
}

static void compare_with_baseline(struct review *review, struct metric_result *metric)
{
    struct result *result = review->result;
    struct baseline_entry entry = find_entry(review, metric);
    const struct baseline_metric *stored = entry.figures;
    if (!stored)
        return;
    struct comparison comparison =
        tolerance_compare(metric, stored, circumstances_of(result, entry.distance));
    /* Engines size their thread pools by the machine. */
    if (stored->processors && stored->processors != result->processors &&
        (comparison.level || comparison.peak)) {
        result_add_notice(result,
                          "The level of %s was not compared: the baseline was recorded with %d "
                          "processors, and this run had %d.",
                          metric->name, stored->processors, result->processors);
        return;
    }

    metric->has_baseline = true;
    metric->baseline = *stored;
    metric->net_level = comparison.net.level;
    metric->net_peak = comparison.net.peak;
    const char *bound = entry.environment ? "another environment's" : "the baseline's";
    if (comparison.level > 0)
        regress(metric, "level", metric->net_level, bound, stored->level);
    if (comparison.peak > 0)
        regress(metric, "peak", metric->net_peak, bound, stored->peak);

    bool slower = stored->accepted &&
                  metric->per_cycle < stored->growth - tolerance_on_growth(metric, stored);
    bool stopped = stored->accepted && metric->per_cycle <= 0;
    if (!entry.environment && (comparison.level < 0 || comparison.peak < 0 || slower || stopped))
        list_name(review->lower, metric->name);
}

static void note_tolerated_growth(const struct review *review, struct metric_result *metric)
{
    if (metric->verdict == VERDICT_LEAK || metric->per_cycle <= 0)
        return;
    struct result *result = review->result;
    const struct baseline_metric *stored =
        find_rate(review->baseline, metric->name, result->environment);
    metric->accepted = stored && stored->accepted &&
                       (metric->per_cycle > plain_allowance(metric, review->workload) ||
                        (accepted_by_cause(review->baseline, metric_id(metric->name)) &&
                         metric->allowance > plain_allowance(metric, review->workload)));

    /* Jitter is no news, and neither is the driver's own drift of a few KiB in RSS. */
    double noise = tolerance_margin(metric);
    if (metric->info->source == SOURCE_RESIDENT)
        noise = fmax(noise, tolerance_default_allowance(metric) / 16);
    g_autofree char *rate = units_format(metric->name, metric->per_cycle);
    g_autofree char *allowance = units_format(metric->name, metric->allowance);
    if (metric->accepted)
        list_name(review->accepted, metric->name);
    else if (metric->per_cycle > noise || tolerance_default_allowance(metric) == 0)
        result_add_notice(result, "%s grows by %s per cycle, within its allowance of %s.",
                          metric->name, rate, allowance);
}

/* In one pass, that is all that a metric is judged by. */
static void apply_budget(struct metric_result *metric, const struct workload *workload)
{
    const struct limit *budget = g_hash_table_lookup(workload->budget, metric->name);
    metric->has_budget = budget;
    metric->budget = budget ? (int64_t)budget->amount : 0;
    if (!budget || metric->peak <= metric->budget)
        return;
    if (metric->verdict == VERDICT_ERROR) {
        metric->verdict = VERDICT_PASS;
        metric->level = g_array_index(metric->samples, int64_t, metric->samples->len - 1);
    }
    regress(metric, "peak", metric->peak, "the budget of", metric->budget);
}

static void judge_metric(struct review *review, struct metric_result *metric)
{
    const struct workload *workload = review->workload;
    const struct limit *tolerance = g_hash_table_lookup(workload->tolerance, metric->name);
    if (tolerance) {
        metric->has_tolerance = true;
        metric->tolerance = *tolerance;
    }
    apply_budget(metric, workload);
    note_tolerated_growth(review, metric);
    if (review->baseline)
        compare_with_baseline(review, metric);
}

static void add_notices(const struct review *review)
{
    struct result *result = review->result;
    if (review->accepted->len)
        result_add_notice(result, "Growing through a leak that the baseline accepts: %s.",
                          review->accepted->str);
    if (review->foreign->len || review->other_environment->len) {
        g_autoptr(GString) text = g_string_new("");
        g_string_printf(text, "The baseline has no entry for %s, which `plateau update` adds.",
                        result->environment ? result->environment : "this environment");
        if (review->foreign->len)
            g_string_append_printf(
                text, " The levels of %s were compared with the nearest, with a wide tolerance.",
                review->foreign->str);
        if (review->other_environment->len)
            g_string_append_printf(text, " The levels of %s were not compared, only their growth.",
                                   review->other_environment->str);
        result_add_notice(result, "%s", text->str);
    }
    if (review->unrecorded->len)
        result_add_notice(result,
                          "The baseline lacks %s, so only growth was judged there. `plateau "
                          "update` adds what is new.",
                          review->unrecorded->str);
    if (review->lower->len && result->verdict == VERDICT_PASS)
        result_add_notice(result, "Well below the baseline: %s. `plateau update` keeps the gain.",
                          review->lower->str);
}

void judge_compare(struct result *result, const struct workload *workload,
                   const struct baseline *baseline)
{
    g_autoptr(GString) accepted = g_string_new("");
    g_autoptr(GString) lower = g_string_new("");
    g_autoptr(GString) unrecorded = g_string_new("");
    g_autoptr(GString) foreign = g_string_new("");
    g_autoptr(GString) other_environment = g_string_new("");

    struct review review = {
        result, workload, baseline, accepted, lower, unrecorded, foreign, other_environment,
    };

    result->verdict = VERDICT_PASS;
    FOR_EACH (struct metric_result, metric, result->metrics) {
        if (metric_is_judged(metric))
            judge_metric(&review, metric);
        else if (!metric->unmeasured)
            apply_budget(metric, workload);
        if (metric_is_judged(metric) && metric->verdict != VERDICT_PASS &&
            result->verdict != VERDICT_LEAK)
            result->verdict = metric->verdict;
    }
    screens_judge(result, workload, baseline);
    coverage_check(result, workload, baseline);
    add_notices(&review);
}
