/* benchmark.c: levels and peaks for the services that chart them from commit to commit. */
#include "model/each.h"
#include "model/metric.h"
#include "report/report.h"
#include "report/select.h"
#include "report/text.h"

#include <cJSON.h>

enum { BENCHER_MAX_MEASURE_BYTES = 64, CHECKSUM_DIGITS = 8 };

static bool is_charted(const struct metric_result *metric)
{
    return metric_is_judged(metric) && select_is_used(metric);
}

static char *finish_json(cJSON *root)
{
    char *json = cJSON_Print(root);
    char *text = g_strconcat(json, "\n", NULL);
    cJSON_free(json);
    cJSON_Delete(root);
    return text;
}

static void add_benchmark(cJSON *list, const struct result *result,
                          const struct metric_result *metric, const char *figure, int64_t value)
{
    g_autofree char *name = g_strdup_printf("%s %s %s", result->workload, metric->name, figure);
    g_autofree char *printable = text_printable_line(name);
    cJSON *entry = cJSON_CreateObject();
    /* The action's alert comment puts the name between backticks in a table, unescaped. */
    cJSON_AddStringToObject(entry, "name", g_strdelimit(printable, "`|", '_'));
    cJSON_AddStringToObject(entry, "unit", metric_is_bytes(metric->name) ? "bytes" : "count");
    cJSON_AddNumberToObject(entry, "value", (double)value);
    cJSON_AddItemToArray(list, entry);
}

char *report_benchmark(const GPtrArray *results)
{
    cJSON *list = cJSON_CreateArray();
    FOR_EACH (struct result, result, results) {
        FOR_EACH (struct metric_result, metric, result->metrics) {
            if (is_charted(metric)) {
                add_benchmark(list, result, metric, "level", metric->level);
                add_benchmark(list, result, metric, "peak", metric->peak);
            }
        }
    }
    return finish_json(list);
}

/* Bencher refuses the whole report for one name that is too long. */
static char *name_measure(const char *metric, const char *figure)
{
    g_autofree char *printable = text_printable_line(metric);
    size_t room = BENCHER_MAX_MEASURE_BYTES - strlen(" level");
    if (strlen(printable) <= room)
        return g_strdup_printf("%s %s", printable, figure);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, metric, -1);
    const char *end = g_utf8_find_prev_char(printable, printable + room - CHECKSUM_DIGITS);
    return g_strdup_printf("%.*s~%.*s %s", (int)(end - printable), printable, CHECKSUM_DIGITS,
                           checksum, figure);
}

static void add_measure(cJSON *measures, const char *metric, const char *figure, int64_t value)
{
    g_autofree char *name = name_measure(metric, figure);
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(measures, name), "value", (double)value);
}

static cJSON *create_measures(const struct result *result)
{
    cJSON *measures = cJSON_CreateObject();
    FOR_EACH (struct metric_result, metric, result->metrics) {
        if (is_charted(metric)) {
            add_measure(measures, metric->name, "level", metric->level);
            add_measure(measures, metric->name, "peak", metric->peak);
        }
    }
    return measures;
}

static char *write_bencher(const GPtrArray *results, int version)
{
    cJSON *root = cJSON_CreateObject();
    FOR_EACH (struct result, result, results) {
        if (result->verdict == VERDICT_ERROR)
            continue;
        g_autofree char *name = text_printable_line(result->workload);
        if (version == 0) {
            cJSON_AddItemToObject(root, name, create_measures(result));
        } else {
            cJSON *entry = cJSON_CreateObject();
            cJSON_AddItemToObject(entry, "measures", create_measures(result));
            cJSON_AddItemToArray(cJSON_AddArrayToObject(root, name), entry);
        }
    }
    return finish_json(root);
}

char *report_bencher(const GPtrArray *results)
{
    return write_bencher(results, 1);
}

char *report_bencher_v0(const GPtrArray *results)
{
    return write_bencher(results, 0);
}
