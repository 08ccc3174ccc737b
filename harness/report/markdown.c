/* markdown.c: a job summary or pull-request comment, in GitHub's and GitLab's Markdown.
 *
 * The program's text appears only in code spans and blocks, where it cannot become markup, a link
 * or a mention. */
#include "model/each.h"
#include "model/screen.h"
#include "model/units.h"
#include "report/describe.h"
#include "report/report.h"
#include "report/select.h"
#include "report/sparkline.h"
#include "report/terminal.h"
#include "report/text.h"

/* GitHub refuses a comment of more than 65536 characters. */
enum { MAX_BYTES = 64000, MAX_OVERVIEW_BYTES = MAX_BYTES / 2 };

static const char *const verdict_cells[] = {
    [VERDICT_PASS] = "✅ pass",
    [VERDICT_LEAK] = "❌ **leak**",
    [VERDICT_REGRESSION] = "❌ **regression**",
    [VERDICT_ERROR] = "⚠️ **error**",
};

/* A run of backticks that is longer than any in `text`. */
static char *make_fence(const char *text, size_t length)
{
    for (const char *at = strchr(text, '`'); at; at = strchr(at, '`')) {
        size_t run = strspn(at, "`");
        length = MAX(length, run + 1);
        at += run;
    }
    return g_strnfill(length, '`');
}

static void append_code(GString *out, const char *text, bool in_table)
{
    g_autofree char *printable = text_printable_line(text);
    g_autofree char *fence = make_fence(printable, 1);
    g_autoptr(GString) code = g_string_new(printable);
    if (in_table)
        g_string_replace(code, "|", "\\|", 0);
    const char *padding = fence[1] || code->len == 0 ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence, padding, code->str, padding, fence);
}

static void append_value(GString *out, const struct metric_result *metric, int64_t value,
                         double difference)
{
    g_autofree char *text = units_format(metric->name, (double)value);
    g_string_append_printf(out, " %s", text);
    if (metric->has_baseline && difference != 0) {
        g_autofree char *change = units_format_change(metric->name, difference);
        g_string_append_printf(out, " (%s)", change);
    }
    g_string_append(out, " |");
}

static void append_level_and_peak(GString *out, const struct metric_result *metric)
{
    if (!metric || !metric_is_judged(metric)) {
        g_string_append(out, " – | – |");
        return;
    }
    append_value(out, metric, metric->level,
                 (double)metric->net_level - (double)metric->baseline.level);
    append_value(out, metric, metric->peak,
                 (double)metric->net_peak - (double)metric->baseline.peak);
}

static void append_overview(GString *out, const GPtrArray *results)
{
    g_string_append(out, "| Workload | Verdict | GPU level | GPU peak | RSS level | RSS peak |\n"
                         "|---|---|--:|--:|--:|--:|\n");
    guint shown = 0;
    for (; shown < results->len && out->len < MAX_OVERVIEW_BYTES; shown++) {
        const struct result *result = results->pdata[shown];
        g_string_append(out, "| ");
        append_code(out, result->workload, true);
        g_string_append_printf(out, " | %s |", verdict_cells[result->verdict]);
        append_level_and_peak(out, result_metric(result, METRIC_GPU_BYTES));
        append_level_and_peak(out, result_metric(result, METRIC_RSS_BYTES));
        g_string_append_c(out, '\n');
    }
    if (shown < results->len)
        g_string_append_printf(out, "| and %u more | | | | | |\n", results->len - shown);
    g_string_append(out, "\nFigures in brackets are changes against the baseline.\n");
}

static void append_failing_metrics(GString *out, const struct result *result)
{
    const char *header = "\n| Metric | Trend | Change | Level | Peak |\n|---|---|---|--:|--:|\n";
    FOR_EACH (struct metric_result, metric, result->metrics) {
        if (!select_is_failing(metric))
            continue;
        g_autofree char *sparkline = sparkline_draw(metric);
        g_autofree char *change = describe_metric(metric);
        g_string_append_printf(out, "%s| ", header);
        append_code(out, metric->name, true);
        g_string_append_printf(out, " | %s | ", sparkline);
        append_code(out, change, true);
        g_string_append(out, " |");
        append_level_and_peak(out, metric);
        g_string_append_c(out, '\n');
        header = "";
    }
}

static void append_details(GString *out, const struct result *result)
{
    g_autofree char *details = terminal_details(result);
    g_autofree char *fence = make_fence(details, 3);
    g_string_append_printf(out, "\n%stext\n%s%s\n", fence, details, fence);
}

static bool has_remarks(const struct result *result)
{
    FOR_EACH (struct metric_result, metric, result->metrics)
        if (metric->unmeasured)
            return true;
    FOR_EACH (struct screen, screen, result->screens)
        if (screen->retained_objects > 0)
            return true;
    return result->findings->len > 0 || result->notices->len > 0 || result->ignored->len > 0;
}

static void append_result(GString *out, const struct result *result)
{
    g_string_append(out, result->verdict == VERDICT_PASS ? "\n" : "\n### ");
    append_code(out, result->workload, false);
    g_string_append_printf(out, ": %s\n", verdict_name(result->verdict));
    append_failing_metrics(out, result);
    append_details(out, result);
}

char *report_markdown(const GPtrArray *results)
{
    g_autoptr(GPtrArray) sorted = select_failures_first(results);
    g_autofree char *tally = describe_tally(results);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "## plateau\n\n%s.\n\n", tally);
    append_overview(out, sorted);

    g_autoptr(GString) remarks = g_string_new(NULL);
    guint left_out = 0;
    FOR_EACH (struct result, result, sorted) {
        bool passed = result->verdict == VERDICT_PASS;
        if (passed && !has_remarks(result))
            continue;
        GString *part = passed ? remarks : out;
        gsize start = part->len;
        append_result(part, result);
        if (out->len + remarks->len > MAX_BYTES) {
            g_string_truncate(part, start);
            left_out++;
        }
    }
    if (remarks->len > 0)
        g_string_append_printf(
            out, "\n<details><summary>Notes on workloads that passed</summary>\n%s\n</details>\n",
            remarks->str);
    if (left_out > 0)
        g_string_append_printf(out, "\nThe details of %u more do not fit here; see `--html`.\n",
                               left_out);
    return g_string_free(out, FALSE);
}
