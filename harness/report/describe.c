/* describe.c: puts results into words. */
#include "report/describe.h"

#include "model/each.h"
#include "model/screen.h"
#include "model/units.h"
#include "report/select.h"

#include <inttypes.h>

char *describe_tally(const GPtrArray *results)
{
    static const char *const outcomes[] = {
        [VERDICT_PASS] = "passed",
        [VERDICT_LEAK] = "leaked",
        [VERDICT_REGRESSION] = "regressed",
        [VERDICT_ERROR] = "could not be judged",
    };
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%u workload%s", results->len, units_plural(results->len));
    const char *separator = ": ";
    for (enum verdict verdict = VERDICT_PASS; verdict <= VERDICT_ERROR; verdict++) {
        guint count = select_count(results, verdict);
        if (count == 0)
            continue;
        g_string_append_printf(out, "%s%u %s", separator, count, outcomes[verdict]);
        separator = ", ";
    }
    return g_string_free(out, FALSE);
}

char *describe_run(const struct result *result)
{
    return g_strdup_printf("%d cycle%s%s%s", result->cycles, units_plural(result->cycles),
                           result->renderer ? ", " : "", result->renderer ? result->renderer : "");
}

char *describe_failure(const struct result *result)
{
    if (result->error)
        return g_strndup(result->error, strcspn(result->error, "\n"));
    if (result->verdict != VERDICT_PASS && result->findings->len > 0)
        return describe_finding(result->findings->pdata[0]);
    FOR_EACH (struct metric_result, metric, result->metrics) {
        if (select_is_failing(metric) && metric->verdict == result->verdict) {
            g_autofree char *change = describe_metric(metric);
            return g_strdup_printf("%s: %s", metric->name, change);
        }
    }
    FOR_EACH (struct screen, screen, result->screens)
        if (screen->verdict == VERDICT_REGRESSION && screen->reason)
            return g_strdup_printf("%s: %s", screen->name, screen->reason);
    return g_strdup("");
}

char *describe_metric(const struct metric_result *metric)
{
    if (metric->reason)
        return g_strdup(metric->reason);
    g_autofree char *peak = units_format(metric->name, (double)metric->peak);
    if (metric->verdict == VERDICT_ERROR)
        return g_strdup_printf("not judged, peak %s", peak);

    if (select_is_flat(metric)) {
        g_autofree char *level = units_format(metric->name, (double)metric->level);
        return g_str_equal(level, peak) ? g_strdup_printf("flat at %s", level)
                                        : g_strdup_printf("flat at %s, peak %s", level, peak);
    }

    g_autofree char *rate = units_format_change(metric->name, metric->per_cycle);
    if (!metric->has_baseline || !metric->baseline.accepted)
        return g_strdup_printf("%s per cycle%s", rate,
                               metric->verdict == VERDICT_PASS ? ", within the allowance" : "");
    if (metric->verdict == VERDICT_LEAK && metric->per_cycle <= metric->baseline.growth)
        return g_strdup_printf("%s per cycle, and not from the leak that the baseline accepts",
                               rate);
    g_autofree char *accepted = units_format_change(metric->name, metric->baseline.growth);
    return g_strdup_printf("%s per cycle, where the baseline accepts %s", rate, accepted);
}

GPtrArray *describe_unmeasured(const struct result *result, const char *after_one,
                               const char *after_several)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) names = g_string_new(NULL);
    struct metric_result *const *all = (void *)result->metrics->pdata;
    for (guint i = 0; i < result->metrics->len; i++) {
        const struct metric_result *metric = all[i];
        if (!metric->unmeasured)
            continue;
        const char *joint = names->len ? after_several : after_one;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", metric->name);
        if (i + 1 < result->metrics->len &&
            g_strcmp0(all[i + 1]->unmeasured, metric->unmeasured) == 0)
            continue;
        g_ptr_array_add(rows, g_strconcat(names->str, joint, metric->unmeasured, NULL));
        g_string_truncate(names, 0);
    }
    return rows;
}

static void append_name(GString *out, const char *kind, const char *label)
{
    g_string_append(out, kind);
    if (label)
        g_string_append_printf(out, " \"%s\"", label);
}

static void append_regression(GString *out, const struct finding *finding)
{
    g_autofree char *bytes = units_format_bytes((double)finding->bytes_change);
    if (finding->count_change > 0 && finding->bytes_change > 0)
        g_string_append_printf(out, ", %" PRId64 " more (+%s) than in the baseline",
                               finding->count_change, bytes);
    else if (finding->count_change > 0)
        g_string_append_printf(out, ", %" PRId64 " more than in the baseline",
                               finding->count_change);
    else if (finding->bytes_change > 0)
        g_string_append_printf(out, ", %s more than in the baseline", bytes);
}

char *describe_left_behind(int64_t objects, int64_t bytes)
{
    return bytes > 0     ? units_format_bytes((double)bytes)
           : objects > 0 ? g_strdup_printf("%" PRId64 " object%s", objects, units_plural(objects))
                         : g_strdup("nothing");
}

char *describe_finding(const struct finding *finding)
{
    GString *out = g_string_new(NULL);
    append_name(out, finding->what, finding->label);
    if (finding->left_behind) {
        g_autofree char *amount =
            describe_left_behind(finding->count_change, finding->bytes_change);
        if (finding->count_change > 1 && finding->bytes_change > 0)
            g_string_append_printf(out, ", %" PRId64 " of them", finding->count_change);
        g_string_append_printf(out, ", %s left behind", amount);
    } else if (finding->verdict == VERDICT_REGRESSION) {
        append_regression(out, finding);
    } else {
        g_autofree char *rate = finding->bytes_per_cycle > 0
                                    ? units_format_bytes(finding->bytes_per_cycle)
                                    : units_format_number(finding->per_cycle);
        g_string_append_printf(out, ", %s per cycle", rate);
    }
    return g_string_free(out, FALSE);
}

char *describe_growth(const struct finding *finding)
{
    if (finding->verdict == VERDICT_REGRESSION || finding->left_behind)
        return NULL;
    GString *out = g_string_new(NULL);
    if (finding->bytes_per_cycle > 0 && finding->per_cycle > 0 &&
        finding->per_cycle != finding->bytes_per_cycle) {
        g_autofree char *count = units_format_number(finding->per_cycle);
        g_string_append_printf(out, "%s per cycle", count);
    }
    if (finding->since_cycle > 0)
        g_string_append_printf(out, "%ssince cycle %d", out->len ? " " : "", finding->since_cycle);
    return g_string_free(out, out->len == 0);
}

const char *describe_origin(const struct finding *finding)
{
    bool has_storage = finding->bytes_per_cycle > 0 || finding->bytes_change > 0;
    return has_storage ? "allocated in" : "created in";
}

char *describe_inside(const struct finding *finding)
{
    const GPtrArray *stack = finding->stack;
    guint first = select_native_depth(stack), own = first;
    while (own < stack->len && ((const struct frame *)stack->pdata[own])->library)
        own++;
    const char *function = own > first && own < stack->len
                               ? ((const struct frame *)stack->pdata[first])->function
                               : NULL;
    if (!function || own - first == 1)
        return g_strdup(function);
    return g_strdup_printf("%s, %u calls deep in libraries", function, own - first);
}

char *describe_holder(const struct holder *holder)
{
    GString *out = g_string_new(NULL);
    if (holder->per_cycle > 1) {
        g_autofree char *count = units_format_number(holder->per_cycle);
        g_string_append_printf(out, "%s x ", count);
    }
    append_name(out, holder->kind, holder->label);
    if (holder->state)
        g_string_append_printf(out, ", %s", holder->state);
    return g_string_free(out, FALSE);
}

const char *describe_retain(const struct holder *holder)
{
    return holder->is_path ? "declared at" : "retained at";
}

char *describe_place(const struct frame *frame)
{
    if (frame->file && frame->line > 0)
        return g_strdup_printf("%s:%d", frame->file, frame->line);
    if (frame->file)
        return g_strdup(frame->file);
    if (frame->module)
        return g_strdup_printf("%s+0x%" PRIx64, frame->module, frame->offset);
    return g_strdup("unknown place");
}

char *describe_frame(const struct frame *frame)
{
    g_autofree char *place = describe_place(frame);
    return frame->function ? g_strdup_printf("%s (%s)", frame->function, place) : g_strdup(place);
}
