/* page.c: the HTML report. All but the charts is plain markup, since some CI servers serve
 * artifacts with scripts turned off. */
#include "model/each.h"
#include "model/units.h"
#include "report/describe.h"
#include "report/html/assets.h"
#include "report/html/chart.h"
#include "report/html/finding.h"
#include "report/html/markup.h"
#include "report/html/screens.h"
#include "report/report.h"
#include "report/select.h"
#include "report/text.h"

enum { OPEN_FINDINGS = 3, OPEN_WORKLOADS = 5, SHA256_BYTES = 32 };

static void append_cell(GString *out, const struct metric_result *metric, bool known, double value)
{
    g_autofree char *text = known ? units_format(metric->name, value) : g_strdup("–");
    markup_append(out, "<td class=\"number\">%s</td>", text);
}

static void append_peak_cell(GString *out, const struct result *result, enum metric_id id)
{
    const struct metric_result *metric = result_metric(result, id);
    bool known = metric && metric_is_judged(metric);
    append_cell(out, metric, known, known ? (double)metric->peak : 0);
}

/* By name, so that a link outlasts a rerun. Names may hold anything, and merged results repeat
 * them. */
static GPtrArray *name_anchors(const GPtrArray *results)
{
    GPtrArray *anchors = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (struct result, result, results) {
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, result->workload)) + 1;
        g_hash_table_insert(counts, result->workload, GINT_TO_POINTER(count));
        g_autofree char *name = g_uri_escape_string(result->workload, NULL, FALSE);
        g_ptr_array_add(anchors, count > 1 ? g_strdup_printf("workload-%s:%d", name, count)
                                           : g_strdup_printf("workload-%s", name));
    }
    return anchors;
}

static void append_overview(GString *out, const GPtrArray *results, const GPtrArray *anchors)
{
    g_string_append(out, "<nav class=\"table\"><table><tr><th>Workload</th><th>Verdict</th>"
                         "<th>Cause</th><th class=\"number\">GPU peak</th>"
                         "<th class=\"number\">RSS peak</th></tr>\n");
    for (guint i = 0; i < results->len; i++) {
        const struct result *result = results->pdata[i];
        g_autofree char *failure = describe_failure(result);
        markup_append(out, "<tr><td><a href=\"#%s\">%s</a></td><td>", (char *)anchors->pdata[i],
                      result->workload);
        markup_append_badge(out, result->verdict);
        markup_append(out, "</td><td>%s</td>", failure);
        append_peak_cell(out, result, METRIC_GPU_BYTES);
        append_peak_cell(out, result, METRIC_RSS_BYTES);
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table></nav>\n");
}

static void append_error(GString *out, const struct result *result)
{
    if (result->error)
        markup_append(out, "<pre class=\"cause\">%s</pre>", result->error);
    if (result->output && *result->output) {
        g_auto(GStrv) lines = text_output_lines(result->output);
        g_string_append(out, "<h3>The program's last lines</h3><pre class=\"output\">");
        for (char **line = lines; *line; line++) {
            g_autofree char *repeats = text_skip_repeats(&line);
            markup_append(out, "%s%s\n", *line, repeats);
        }
        g_string_append(out, "</pre>");
    }
}

/* The legend names only the lines that the charts below it have; plot.js fills it in. */
static void append_section_start(GString *out, const char *title, const char *layout)
{
    markup_append(out, "<section><h3>%s<span class=\"legend\"></span></h3><div class=\"%s\">",
                  title, layout);
}

static void append_metric_charts(GString *out, const struct result *result, const char *title,
                                 bool failing)
{
    bool started = false;
    FOR_EACH (struct metric_result, metric, result->metrics) {
        if (!select_is_used(metric) || metric->samples->len == 0 ||
            select_is_failing(metric) != failing)
            continue;
        if (!started)
            append_section_start(out, title, "charts");
        started = true;
        g_autofree char *change = describe_metric(metric);
        markup_append(out, "<figure class=\"%s\"><figcaption><b>%s</b><span>%s</span></figcaption>",
                      verdict_name(metric->verdict), metric->name, change);
        chart_append_metric(out, metric);
        g_string_append(out, "</figure>\n");
    }
    if (started)
        g_string_append(out, "</div></section>\n");
}

static void append_findings(GString *out, const struct result *result)
{
    if (result->findings->len > 0)
        g_string_append(out, "<h3>Findings</h3>");
    for (guint i = 0; i < result->findings->len; i++)
        finding_append_card(out, result->findings->pdata[i], i < OPEN_FINDINGS);
}

static void append_timeline(GString *out, const GArray *timeline)
{
    if (timeline->len < 2)
        return;
    append_section_start(out, "Memory over time", "timeline");
    g_string_append(out, "<figure>");
    chart_append_timeline(out, timeline);
    g_string_append(out, "</figure></div></section>\n");
}

static void append_notes(GString *out, const struct result *result)
{
    g_string_append(out, "<ul class=\"notes\">");
    FOR_EACH (char, change, result->changes)
        markup_append(out, "<li>Also changed: %s</li>", change);
    FOR_EACH (char, group, result->ignored)
        markup_append(out, "<li>Ignored: %s</li>", group);
    FOR_EACH (char, notice, result->notices)
        markup_append(out, "<li>%s</li>", notice);
    g_autoptr(GPtrArray) unmeasured =
        describe_unmeasured(result, " was not measured: ", " were not measured: ");
    FOR_EACH (char, row, unmeasured)
        if (result->verdict != VERDICT_ERROR)
            markup_append(out, "<li>%s</li>", row);

    g_string_append(out, "</ul>\n");
}

static void append_figures_row(GString *out, const struct metric_result *metric, bool is_compared)
{
    bool judged = metric_is_judged(metric);
    markup_append(out, "<tr><td><code>%s</code></td><td>", metric->name);
    if (judged)
        markup_append_badge(out, metric->verdict);
    else
        g_string_append(out, metric->unmeasured ? "not measured" : "not judged");
    g_string_append(out, "</td>");
    append_cell(out, metric, judged, metric->per_cycle);
    append_cell(out, metric, judged, metric->allowance);
    append_cell(out, metric, judged, (double)metric->level);
    append_cell(out, metric, metric->samples->len > 0, (double)metric->peak);
    append_cell(out, metric, metric->has_budget, (double)metric->budget);
    const int64_t compared[] = {metric->net_level, metric->baseline.level, metric->net_peak,
                                metric->baseline.peak};
    for (size_t i = 0; is_compared && i < G_N_ELEMENTS(compared); i++)
        append_cell(out, metric, metric->has_baseline, (double)compared[i]);
    g_string_append(out, "</tr>\n");
}

static void append_figures(GString *out, const struct result *result)
{
    enum { COLUMNS_WITHOUT_BASELINE = 5 };
    static const char *const columns[] = {"Per cycle",      "Allowance", "Level",
                                          "Peak",           "Budget",    "Net level",
                                          "Baseline level", "Net peak",  "Baseline peak"};
    bool is_compared = false;
    FOR_EACH (struct metric_result, metric, result->metrics)
        is_compared |= metric->has_baseline;
    if (result->metrics->len == 0)
        return;
    g_string_append(out, "<details class=\"figures\"><summary>All figures</summary>"
                         "<div class=\"table\"><table><tr><th>Metric</th><th>Verdict</th>");
    for (size_t i = 0; i < (is_compared ? G_N_ELEMENTS(columns) : COLUMNS_WITHOUT_BASELINE); i++)
        markup_append(out, "<th class=\"number\">%s</th>", columns[i]);
    g_string_append(out, "</tr>\n");
    FOR_EACH (struct metric_result, metric, result->metrics)
        append_figures_row(out, metric, is_compared);
    g_string_append(out, "</table></div>");
    if (is_compared)
        g_string_append(out,
                        "<p>Net figures leave out growth that passed, as the baseline's do.</p>");
    if (result->environment)
        markup_append(out, "<p>Environment: <code>%s</code></p>", result->environment);
    g_string_append(out, "</details>\n");
}

static void append_inventory(GString *out, const GPtrArray *inventory)
{
    if (inventory->len == 0)
        return;
    g_string_append(out,
                    "<details class=\"inventory\" open><summary>Largest live objects, at the last "
                    "mark</summary>"
                    "<div class=\"table\"><table><tr><th>What</th><th class=\"number\">Count</th>"
                    "<th class=\"number\">Size</th><th>Made in</th></tr>\n");
    FOR_EACH (struct group_summary, row, inventory) {
        g_autofree char *count = units_format_number((double)row->count),
                        *bytes = units_format_bytes((double)row->bytes);
        const char *callers = row->from ? row->from : row->function;
        markup_append(out,
                      "<tr><td>%s <b>%s</b></td><td class=\"number\">%s</td><td "
                      "class=\"number\">%s</td><td><code>%s</code> <span "
                      "class=\"place\">%s</span></td></tr>\n",
                      row->what ? row->what : row->metric, row->label ? row->label : "", count,
                      bytes, callers,
                      row->place && !g_str_equal(row->place, callers) ? row->place : "");
    }
    g_string_append(out, "</table></div></details>\n");
}

static void append_workload(GString *out, const struct result *result, const char *anchor,
                            bool open)
{
    g_autofree char *run = describe_run(result);
    g_autofree char *seconds = units_format_number(result->seconds);
    markup_append(out,
                  "<details class=\"workload %s\" id=\"%s\" %s><summary><h2>%s</h2>"
                  "<a class=\"anchor\" href=\"#%s\" aria-label=\"Link to this workload\">#</a>",
                  result->verdict == VERDICT_PASS ? "" : "failed", anchor, open ? "open" : "",
                  result->workload, anchor);
    markup_append_badge(out, result->verdict);
    markup_append(out, "<span class=\"run\">%s, %s s</span></summary>\n", run, seconds);
    append_error(out, result);
    /* After a pass, the findings are only small change. */
    if (result->verdict != VERDICT_PASS)
        append_findings(out, result);
    screens_append_section(out, result);
    screens_append_window(out, result);
    if (result->verdict == VERDICT_PASS)
        append_findings(out, result);
    append_notes(out, result);
    append_metric_charts(out, result, "Failing metrics", true);
    append_timeline(out, result->timeline);
    bool mixed = result->verdict == VERDICT_LEAK || result->verdict == VERDICT_REGRESSION;
    append_metric_charts(out, result, mixed ? "Passing metrics" : "Metrics", false);
    append_inventory(out, result->inventory);
    append_figures(out, result);
    g_string_append(out, "</details>\n");
}

static char *hash_script(const char *script)
{
    guint8 digest[SHA256_BYTES];
    gsize size = sizeof(digest);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* The policy lets the page load nothing, and run only its own two scripts. */
static void append_head(GString *out, const char *tally)
{
    g_autofree char *library = hash_script(html_chart_library);
    g_autofree char *script = hash_script(html_script);
    g_string_append_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'sha256-%s' 'sha256-%s'\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n"
        "<title>plateau: %s</title>\n<style>%s</style>\n</head>\n",
        library, script, tally, html_style);
}

char *report_html(const GPtrArray *results)
{
    g_autoptr(GPtrArray) sorted = select_failures_first(results);
    g_autoptr(GPtrArray) anchors = name_anchors(sorted);
    g_autofree char *tally = describe_tally(results);
    GString *out = g_string_new(NULL);
    append_head(out, tally);
    markup_append(out,
                  "<body>\n<header><h1><svg viewBox=\"0 0 28 20\" aria-hidden=\"true\">"
                  "<path d=\"M2 17C7 17 7 4 13 4H26\"/></svg>plateau</h1><p>%s</p></header>\n"
                  "<main>\n<p class=\"unscripted\">The charts need JavaScript.</p>\n",
                  tally);
    if (sorted->len > 1)
        append_overview(out, sorted, anchors);
    for (guint i = 0; i < sorted->len; i++) {
        const struct result *result = sorted->pdata[i];
        bool open = i == 0 || (result->verdict != VERDICT_PASS && i < OPEN_WORKLOADS);
        append_workload(out, result, anchors->pdata[i], open);
    }
    g_string_append_printf(out, "</main>\n<script>%s</script>\n<script>%s</script>\n",
                           html_chart_library, html_script);
    g_string_append(out, "</body>\n</html>\n");
    return g_string_free(out, FALSE);
}
