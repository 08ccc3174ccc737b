/* chart.c: chooses the points to plot. Only numbers are embedded, never the program's text. */
#include "report/html/chart.h"

#include "model/metric.h"
#include "report/select.h"

#include <cJSON.h>
#include <math.h>

/* About one stretch per pixel, so that a long run costs no more than a chart can show. */
enum { METRIC_STRETCHES = 200, TIMELINE_STRETCHES = 1000 };

struct point {
    double x;
    double y;
};

static void add_point(cJSON *line, struct point point)
{
    cJSON_AddItemToArray(line, cJSON_CreateDoubleArray((double[]){point.x, point.y}, 2));
}

/* Keeps the ends and each stretch's extremes, so that no spike or floor is lost. */
static void add_series(cJSON *chart, const char *name, const struct point *points, size_t count,
                       size_t stretches)
{
    cJSON *line = cJSON_AddArrayToObject(chart, name);
    size_t length = (count + stretches - 1) / stretches;
    for (size_t start = 0; start < count; start += length) {
        size_t end = MIN(start + length, count);
        size_t low = start;
        size_t high = start;
        for (size_t i = start; i < end; i++) {
            low = points[i].y < points[low].y ? i : low;
            high = points[i].y > points[high].y ? i : high;
        }
        for (size_t i = start; i < end; i++)
            if (i == low || i == high || i == 0 || i == count - 1)
                add_point(line, points[i]);
    }
}

static void add_cycles(cJSON *chart, const char *name, const GArray *values)
{
    struct point *points = g_new(struct point, values->len);
    for (guint i = 0; i < values->len; i++)
        points[i] = (struct point){i + 1, (double)g_array_index(values, int64_t, i)};
    add_series(chart, name, points, values->len, METRIC_STRETCHES);
    g_free(points);
}

static void add_ray(cJSON *chart, const char *name, struct point from, double slope, double to_x)
{
    cJSON *line = cJSON_AddArrayToObject(chart, name);
    add_point(line, from);
    add_point(line, (struct point){to_x, from.y + slope * (to_x - from.x)});
}

/* Growth is judged on the second half of a run, so the allowance starts from the floor there. */
static void add_allowance(cJSON *chart, const struct metric_result *metric)
{
    guint count = metric->samples->len;
    guint first = (count - 1) / 2;
    int64_t lowest = INT64_MAX;
    for (guint i = first; i < count; i++)
        lowest = MIN(lowest, g_array_index(metric->samples, int64_t, i));
    add_ray(chart, "allowance", (struct point){first + 1, (double)lowest}, metric->allowance,
            count);
}

static bool has_higher_peaks(const struct metric_result *metric)
{
    for (guint i = 0; i < MIN(metric->peaks->len, metric->samples->len); i++)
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

void chart_append_metric(GString *out, const struct metric_result *metric)
{
    double cycles = metric->samples->len;
    cJSON *chart = cJSON_CreateObject();
    cJSON_AddBoolToObject(chart, "bytes", metric_is_bytes(metric->name));
    cJSON_AddBoolToObject(chart, "fromZero", metric->verdict != VERDICT_LEAK);
    cJSON *lines = cJSON_AddObjectToObject(chart, "lines");
    add_cycles(lines, "samples", metric->samples);
    bool peaks = has_higher_peaks(metric);
    if (peaks)
        add_cycles(lines, "peaks", metric->peaks);
    if (metric->has_baseline) {
        const struct baseline_metric *baseline = &metric->baseline;
        double slope = baseline->growth;
        add_ray(lines, "baseline", (struct point){1, (double)baseline->level}, slope, cycles);
        if (peaks || baseline->peak != baseline->level)
            add_ray(lines, "baselinePeak", (struct point){1, (double)baseline->peak}, slope,
                    cycles);
    }
    if (metric_is_judged(metric))
        add_allowance(lines, metric);
    if (metric->has_budget)
        add_ray(lines, "budget", (struct point){1, (double)metric->budget}, 0, cycles);
    append_chart(out, chart);
}

static void add_memory(cJSON *lines, const char *name, const GArray *timeline, bool gpu)
{
    struct point *points = g_new(struct point, timeline->len);
    for (guint i = 0; i < timeline->len; i++) {
        const struct timeline_point *moment = &g_array_index(timeline, struct timeline_point, i);
        points[i] = (struct point){round(moment->seconds * 1e4) / 1e4,
                                   (double)(gpu ? moment->gpu_bytes : moment->rss_bytes)};
    }
    add_series(lines, name, points, timeline->len, TIMELINE_STRETCHES);
    g_free(points);
}

void chart_append_timeline(GString *out, const GArray *timeline)
{
    cJSON *chart = cJSON_CreateObject();
    cJSON_AddTrueToObject(chart, "bytes");
    cJSON_AddTrueToObject(chart, "fromZero");
    cJSON_AddTrueToObject(chart, "seconds");
    cJSON *lines = cJSON_AddObjectToObject(chart, "lines");
    add_memory(lines, "gpu", timeline, true);
    add_memory(lines, "rss", timeline, false);
    append_chart(out, chart);
}
