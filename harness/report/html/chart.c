/* chart.c: hands view.js every figure of a chart. Only numbers are embedded, never the program's
 * text. */
#include "report/html/chart.h"

#include "model/metric.h"

#include <cJSON.h>
#include <math.h>

/* Each value is written as its step from the one before, which is mostly 0. */
static void add_step(cJSON *series, double value, double *previous)
{
    cJSON_AddItemToArray(series, cJSON_CreateNumber(value - *previous));
    *previous = value;
}

static void add_cycles(cJSON *lines, const char *name, const GArray *values, guint count)
{
    cJSON *series = cJSON_AddArrayToObject(lines, name);
    double previous = 0;
    for (guint i = 0; i < count; i++)
        add_step(series, (double)g_array_index(values, int64_t, i), &previous);
}

static void add_guide(cJSON *guides, const char *name, double cycle, double value, double slope)
{
    cJSON *guide = cJSON_AddObjectToObject(guides, name);
    cJSON_AddNumberToObject(guide, "x", cycle);
    cJSON_AddNumberToObject(guide, "y", value);
    cJSON_AddNumberToObject(guide, "slope", slope);
}

/* Growth is judged on the second half of a run, so the allowance starts from the floor there. */
static void add_allowance(cJSON *guides, const struct metric_result *metric, guint count)
{
    guint first = (count - 1) / 2;
    int64_t lowest = INT64_MAX;
    for (guint i = first; i < count; i++)
        lowest = MIN(lowest, g_array_index(metric->samples, int64_t, i));
    add_guide(guides, "allowance", first + 1, (double)lowest, metric->allowance);
}

static bool has_higher_peaks(const struct metric_result *metric, guint count)
{
    for (guint i = 0; i < count && metric->peaks->len >= count; i++)
        if (g_array_index(metric->peaks, int64_t, i) > g_array_index(metric->samples, int64_t, i))
            return true;
    return false;
}

static void append_chart(GString *out, cJSON *chart)
{
    char *json = cJSON_PrintUnformatted(chart);
    g_string_append_printf(out, "<div class=\"plot\" data-chart='%s'></div>", json);
    cJSON_free(json);
    cJSON_Delete(chart);
}

/* What was sampled after GL's teardown was not judged, and is not drawn. */
void chart_append_metric(GString *out, const struct metric_result *metric)
{
    guint count = MAX((int)metric->samples->len - metric->teardown_samples, 1);
    cJSON *chart = cJSON_CreateObject();
    cJSON_AddBoolToObject(chart, "bytes", metric_is_bytes(metric->name));
    cJSON_AddBoolToObject(chart, "grows",
                          metric->verdict == VERDICT_LEAK ||
                              (metric->verdict == VERDICT_PASS && metric->per_cycle > 0));
    cJSON *lines = cJSON_AddObjectToObject(chart, "lines");
    add_cycles(lines, "samples", metric->samples, count);
    bool peaks = has_higher_peaks(metric, count);
    if (peaks)
        add_cycles(lines, "peaks", metric->peaks, count);

    cJSON *guides = cJSON_AddObjectToObject(chart, "guides");
    if (metric->has_baseline) {
        const struct baseline_metric *baseline = &metric->baseline;
        add_guide(guides, "baseline", 1, (double)baseline->level, baseline->growth);
        if (peaks || baseline->peak != baseline->level)
            add_guide(guides, "baselinePeak", 1, (double)baseline->peak, baseline->growth);
    }
    if (metric_is_judged(metric))
        add_allowance(guides, metric, count);
    if (metric->has_budget)
        add_guide(guides, "budget", 1, (double)metric->budget, 0);
    append_chart(out, chart);
}

void chart_append_timeline(GString *out, const GArray *timeline)
{
    cJSON *chart = cJSON_CreateObject();
    cJSON_AddTrueToObject(chart, "bytes");
    cJSON_AddObjectToObject(chart, "guides");
    cJSON *seconds = cJSON_AddArrayToObject(chart, "seconds");
    cJSON *lines = cJSON_AddObjectToObject(chart, "lines");
    cJSON *gpu = cJSON_AddArrayToObject(lines, "gpu"), *rss = cJSON_AddArrayToObject(lines, "rss");
    double last_gpu = 0, last_rss = 0;
    bool has_rss = false;
    for (guint i = 0; i < timeline->len; i++) {
        const struct timeline_point *moment = &g_array_index(timeline, struct timeline_point, i);
        /* A result file may lose a double's last bit, which must not tip a half microsecond. */
        double nanoseconds = round(moment->seconds * 1e9);
        cJSON_AddItemToArray(seconds, cJSON_CreateNumber(round(nanoseconds / 1e3) / 1e6));
        add_step(gpu, (double)moment->gpu_bytes, &last_gpu);
        add_step(rss, (double)moment->rss_bytes, &last_rss);
        has_rss |= moment->rss_bytes > 0;
    }
    if (!has_rss)
        cJSON_DeleteItemFromObjectCaseSensitive(lines, "rss");
    append_chart(out, chart);
}
