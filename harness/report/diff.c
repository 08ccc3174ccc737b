/* diff.c: how two results of a workload differ. */
#include "model/changes.h"
#include "model/each.h"
#include "model/screen.h"
#include "model/units.h"
#include "report/report.h"
#include "report/text.h"

enum { SHOWN_CHANGES = 100 };

static void append_line(GString *out, const char *text)
{
    g_autofree char *printable = text_printable_line(text);
    g_string_append_printf(out, "  %s\n", printable);
}

/* RSS and the heap are never quite the same twice. */
static void append_figure(GString *line, const char *metric, const char *figure, double before,
                          double after, double noise)
{
    g_autofree char *from = units_format(metric, before), *to = units_format(metric, after);
    if (ABS(after - before) > noise && !g_str_equal(from, to))
        g_string_append_printf(line, "%s%s %s -> %s", line->len ? ", " : "", figure, from, to);
}

static void append_metric(GString *out, const struct metric_result *before,
                          const struct metric_result *after)
{
    static const struct metric_result unused = {0};
    const struct metric_result *metric = after ? after : before;
    before = before ? before : &unused;
    after = after ? after : &unused;
    if (!metric_is_judged(before) || !metric_is_judged(after))
        return;
    const struct metric_terms *terms = metric->info->terms;
    g_autoptr(GString) figures = g_string_new("");
    append_figure(figures, metric->name, "level", (double)before->level, (double)after->level,
                  terms->least / 4);
    append_figure(figures, metric->name, "peak", (double)before->peak, (double)after->peak,
                  terms->least / 4);
    append_figure(figures, metric->name, "growth per cycle", before->per_cycle, after->per_cycle,
                  terms->jitter);
    g_autofree char *line = g_strdup_printf("%s: %s", metric->name, figures->str);
    if (figures->len)
        append_line(out, line);
}

static void append_screens(GString *out, const struct result *before, const struct result *after)
{
    g_autoptr(GHashTable) earlier = screens_by_name(before->screens);
    FOR_EACH (struct screen, screen, after->screens) {
        const struct screen *old = g_hash_table_lookup(earlier, screen->name);
        old = old ? old : &(struct screen){0};
        g_autoptr(GString) figures = g_string_new("");
        append_figure(figures, METRIC_RETAINED, "own peak", (double)old->own_peak_bytes,
                      (double)screen->own_peak_bytes, 0);
        append_figure(figures, METRIC_RETAINED, "left behind", (double)old->retained_bytes,
                      (double)screen->retained_bytes, 0);
        g_autofree char *line = g_strdup_printf("screen \"%s\": %s", screen->name, figures->str);
        if (figures->len)
            append_line(out, line);
    }
}

char *report_diff(const struct result *before, const struct result *after)
{
    g_autoptr(GString) out = g_string_new("");
    g_autoptr(GArray) changes = changes_between(before->groups, after->groups);
    for (guint i = 0; i < MIN(changes->len, SHOWN_CHANGES); i++) {
        g_autofree char *line = change_describe(&g_array_index(changes, struct change, i));
        append_line(out, line);
    }
    if (changes->len > SHOWN_CHANGES)
        g_string_append_printf(out, "  and %u smaller changes\n", changes->len - SHOWN_CHANGES);
    FOR_EACH (struct metric_result, metric, after->metrics)
        append_metric(out, result_find_metric(before, metric->name), metric);
    FOR_EACH (struct metric_result, metric, before->metrics)
        if (!result_find_metric(after, metric->name))
            append_metric(out, metric, NULL);
    append_screens(out, before, after);
    g_autofree char *name = text_printable_line(after->workload);
    return g_strdup_printf("%s:%s\n%s", name, out->len ? "" : " no change", out->str);
}
