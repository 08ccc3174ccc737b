/* screens.c: see screens.h. */
#include "judge/screens.h"

#include "judge/tolerance.h"
#include "model/each.h"
#include "model/recording.h"
#include "model/units.h"

#include <math.h>
#include <string.h>

enum { LISTED_NAMES = 5, LISTED_CHANGES = 20 };

/* The first visit also fills the caches. */
static void sum_up(struct screen *screen)
{
    int64_t low = INT64_MAX, high = 0;
    screen->own_peak_bytes = 0;
    for (guint i = 0; i < screen->own_peaks->len; i++) {
        int64_t peak = MAX(recording_clamp(g_array_index(screen->own_peaks, int64_t, i)), 0);
        screen->own_peak_bytes = MAX(screen->own_peak_bytes, peak);
        low = i > 0 ? MIN(low, peak) : low;
        high = i > 0 ? MAX(high, peak) : high;
    }
    screen->spread = MAX(high - low, 0);
}

/* What the run as a whole makes uncertain about each of its screens. */
struct slack {
    double on_peak, on_retained;
};

/* Loading that goes on in the background may end just before the first screen opens, or just after.
 */
static double moved_from_start_up(const struct result *result, const struct baseline *baseline,
                                  int64_t level, int64_t stored_level)
{
    double moved = (double)stored_level - (double)level;
    FOR_EACH (struct baseline_screen, stored, baseline->screens)
        moved -= (double)stored->retained_bytes;
    FOR_EACH (struct screen, screen, result->screens)
        moved += (double)screen->retained_bytes;
    return result->threaded || result->driven ? MAX(moved, 0) : 0;
}

static struct slack find_slack(const struct result *result, const struct baseline *baseline)
{
    const struct metric_result *gpu = result_metric(result, METRIC_GPU_BYTES);
    if (!gpu || !gpu->has_baseline)
        return (struct slack){0};
    double timing = moved_from_start_up(result, baseline, gpu->net_level, gpu->baseline.level) +
                    circumstances_of(result, 0).gpu_slack;
    return (struct slack){timing + (double)gpu->peak_leeway,
                          timing + (double)MAX(gpu->spread, gpu->baseline.spread)};
}

static double apply_limit(const struct limit *limit, int64_t stored, double otherwise)
{
    return limit ? limit_amount(limit, (double)stored) : otherwise;
}

/* With threads, one visit does not show how much of its peak is down to timing. */
static double tolerance_on_peak(const struct result *result, const struct screen *screen,
                                const struct baseline_screen *stored, struct slack slack)
{
    if (result->threaded && MIN(screen->visits, stored->visits) < 3)
        return G_MAXDOUBLE;
    double share = metric_infos[METRIC_GPU_BYTES].terms->peak_share;
    return slack.on_peak +
           MAX(share * (double)stored->own_peak_bytes, (double)MAX(screen->spread, stored->spread));
}

static void regress(struct screen *screen, const char *verb, int64_t value, const char *bound,
                    int64_t limit)
{
    g_autofree char *value_text = units_format_bytes((double)value),
                    *limit_text = units_format_bytes((double)limit);
    if (screen->verdict == VERDICT_PASS)
        screen->verdict = VERDICT_REGRESSION;
    if (!screen->reason)
        screen->reason = g_strdup_printf("%s %s, above %s %s", verb, value_text, bound, limit_text);
}

static void compare(struct screen *screen, const struct baseline_screen *stored,
                    const struct result *result, const struct workload *workload,
                    struct slack slack)
{
    const struct limit *on_retained = g_hash_table_lookup(workload->tolerance, METRIC_RETAINED);
    const struct limit *on_peak =
        g_hash_table_lookup(workload->tolerance, metric_infos[METRIC_GPU_BYTES].name);
    if ((double)screen->retained_bytes - (double)stored->retained_bytes >
        apply_limit(on_retained, stored->retained_bytes, slack.on_retained)) {
        screen->leaves_more = true;
        regress(screen, "leaves", screen->retained_bytes, "the baseline's", stored->retained_bytes);
    }
    if (stored->visits > 0 && (double)screen->own_peak_bytes - (double)stored->own_peak_bytes >
                                  apply_limit(on_peak, screen->peak_bytes,
                                              tolerance_on_peak(result, screen, stored, slack))) {
        screen->needs_more = true;
        regress(screen, "its own objects need", screen->own_peak_bytes, "the baseline's",
                stored->own_peak_bytes);
    }
}

static void note_unknown(struct result *result, const GPtrArray *names)
{
    g_autoptr(GString) list = g_string_new("");
    for (guint i = 0; i < MIN(names->len, LISTED_NAMES); i++)
        g_string_append_printf(list, "%s\"%s\"", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > LISTED_NAMES)
        g_string_append_printf(list, " and %u more", names->len - LISTED_NAMES);
    if (names->len > 0)
        result_add_notice(result,
                          "The baseline lacks the screen%s %s, which `plateau update` adds.",
                          units_plural(names->len), list->str);
}

void screens_judge(struct result *result, const struct workload *workload,
                   const struct baseline *baseline)
{
    /* No level is compared in one pass, so nothing else would notice what a new test leaves. */
    static const struct baseline_screen new_test = {0};
    const struct limit *budget = g_hash_table_lookup(workload->budget, METRIC_RETAINED);
    g_autoptr(GHashTable) known = baseline_screens_by_name(baseline);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    struct slack slack = baseline ? find_slack(result, baseline) : (struct slack){0};
    FOR_EACH (struct screen, screen, result->screens) {
        sum_up(screen);
        screen->is_over_budget = budget && (double)screen->retained_bytes > budget->amount;
        if (budget && screen->is_over_budget)
            regress(screen, "leaves", screen->retained_bytes, "the budget of",
                    (int64_t)budget->amount);
        const struct baseline_screen *stored = g_hash_table_lookup(known, screen->name);
        if (baseline && !stored)
            g_ptr_array_add(unknown, screen->name);
        if (stored || (result->one_pass && g_hash_table_size(known) > 0))
            compare(screen, stored ? stored : &new_test, result, workload, slack);
        if (screen->verdict != VERDICT_PASS && result->verdict == VERDICT_PASS)
            result->verdict = VERDICT_REGRESSION;
    }
    note_unknown(result, unknown);
    screens_sort(result->screens);
    if (result->one_pass)
        result_add_notice(result, "Each screen was visited once, so growth was not judged.%s",
                          budget || baseline ? ""
                                             : " To fail on what is left behind, give --budget "
                                               "retained_bytes=0 or record a baseline.");
}

/* A figure that is within tolerance stays, so that the file does. `stored` may be NULL. */
static struct baseline_screen merge(const struct screen *screen,
                                    const struct baseline_screen *stored,
                                    const struct result *result, struct slack slack)
{
    struct baseline_screen merged = {screen->name, screen->visits, screen->own_peak_bytes,
                                     screen->spread, screen->retained_bytes};
    if (stored && screen->verdict == VERDICT_PASS &&
        ABS((double)merged.retained_bytes - (double)stored->retained_bytes) <= slack.on_retained &&
        ABS((double)merged.own_peak_bytes - (double)stored->own_peak_bytes) <=
            tolerance_on_peak(result, screen, stored, slack))
        return *stored;
    return merged;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(struct baseline_screen *const *)a)->name,
                  (*(struct baseline_screen *const *)b)->name);
}

void screens_record(struct baseline *baseline, const struct result *result, GPtrArray *changes)
{
    struct slack slack = find_slack(result, baseline);
    g_autoptr(GHashTable) known = baseline_screens_by_name(baseline);
    g_autoptr(GPtrArray) before = g_steal_pointer(&baseline->screens);
    baseline->screens = baseline_screens_create();
    guint changed = 0;
    FOR_EACH (struct screen, screen, result->screens) {
        const struct baseline_screen *stored = g_hash_table_lookup(known, screen->name);
        struct baseline_screen merged = merge(screen, stored, result, slack);
        baseline_screens_add(baseline->screens, &merged);
        g_hash_table_remove(known, screen->name);
        g_autoptr(GString) line = g_string_new("");
        units_append_shift(line, METRIC_RETAINED, "own peak",
                           stored ? (double)stored->own_peak_bytes : NAN,
                           (double)merged.own_peak_bytes);
        units_append_shift(line, METRIC_RETAINED, "left behind",
                           stored ? (double)stored->retained_bytes : NAN,
                           (double)merged.retained_bytes);
        if (line->len && changed++ < LISTED_CHANGES)
            g_ptr_array_add(changes, g_strdup_printf("screen \"%s\": %s", screen->name, line->str));
    }
    FOR_EACH (struct baseline_screen, stored, before)
        if (g_hash_table_contains(known, stored->name) && changed++ < LISTED_CHANGES)
            g_ptr_array_add(changes, g_strdup_printf("screen \"%s\": dropped, as it was not opened",
                                                     stored->name));
    if (changed > LISTED_CHANGES)
        g_ptr_array_add(changes, g_strdup_printf("and %u more screens", changed - LISTED_CHANGES));
    g_ptr_array_sort(baseline->screens, compare_names);
}
