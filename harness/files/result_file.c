/* result_file.c: writes results, and reads every part of them back. */
#include "files/result_file.h"

#include "files/baseline_file.h"
#include "model/each.h"
#include "model/screen.h"

static const char *const verdicts[] = {"pass", "leak", "regression", "error", NULL};
static const char *const faults[] = {"run", "input", "no-baseline", "stale-baseline", NULL};

void *frame_add(void *owner G_GNUC_UNUSED, GPtrArray *stack)
{
    return stack_add_frame(stack);
}

static void *add_holder(void *finding, GPtrArray *list G_GNUC_UNUSED)
{
    return finding_add_holder(finding);
}

static void *add_finding(void *owner G_GNUC_UNUSED, GPtrArray *findings)
{
    return findings_append(findings);
}

const struct field frame_fields[] = {
    {FIELD(frame, function, FIELD_STRING)},
    {FIELD(frame, file, FIELD_STRING)},
    {FIELD(frame, line, FIELD_INT)},
    {FIELD(frame, module, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(frame, offset, FIELD_INT64), .flags = FIELD_SPARSE},
    {FIELD(frame, source, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(frame, source_line, FIELD_INT), .flags = FIELD_SPARSE},
    {FIELD(frame, library, FIELD_BOOL), .flags = FIELD_SPARSE},
    {0},
};

static const struct field holder_fields[] = {
    {FIELD(holder, kind, FIELD_STRING), .flags = FIELD_REQUIRED},
    {FIELD(holder, label, FIELD_STRING)},
    {FIELD(holder, state, FIELD_STRING)},
    {FIELD(holder, per_cycle, FIELD_DOUBLE)},
    {FIELD(holder, is_path, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(holder, stack, FIELD_LIST), .members = frame_fields, .add = frame_add},
    {FIELD(holder, retained_at, FIELD_LIST), .members = frame_fields, .add = frame_add},
    {0},
};

static const struct field finding_fields[] = {
    {FIELD(finding, metric, FIELD_STRING), .flags = FIELD_REQUIRED},
    {FIELD(finding, verdict, FIELD_CHOICE), .choices = verdicts},
    {FIELD(finding, per_cycle, FIELD_DOUBLE)},
    {FIELD(finding, bytes_per_cycle, FIELD_DOUBLE)},
    {FIELD(finding, since_cycle, FIELD_INT)},
    {FIELD(finding, decided_by, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(finding, count_change, FIELD_INT64)},
    {FIELD(finding, bytes_change, FIELD_INT64)},
    {FIELD(finding, change, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(finding, what, FIELD_STRING), .flags = FIELD_REQUIRED},
    {FIELD(finding, label, FIELD_STRING)},
    {FIELD(finding, screen, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(finding, left_behind, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(finding, stack, FIELD_LIST), .members = frame_fields, .add = frame_add},
    {FIELD(finding, inner, FIELD_LIST), .flags = FIELD_SPARSE, .members = frame_fields,
     .add = frame_add},
    {FIELD(finding, no_script, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(finding, held_by, FIELD_LIST), .members = holder_fields, .add = add_holder},
    {FIELD(finding, also, FIELD_STRINGS)},
    {FIELD(finding, hint, FIELD_STRING)},
    {FIELD(finding, hint_at, FIELD_LIST), .flags = FIELD_SPARSE, .members = frame_fields,
     .add = frame_add},
    {FIELD(finding, picture, FIELD_BYTES), .flags = FIELD_SPARSE},
    {0},
};

static const struct field screen_fields[] = {
    {FIELD(screen, verdict, FIELD_CHOICE), .choices = verdicts},
    {FIELD(screen, reason, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(screen, is_over_budget, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(screen, visits, FIELD_INT), .flags = FIELD_REQUIRED},
    {FIELD(screen, peak_bytes, FIELD_INT64)},
    {FIELD(screen, own_peak_bytes, FIELD_INT64)},
    {FIELD(screen, spread, FIELD_INT64), .flags = FIELD_SPARSE},
    {FIELD(screen, retained_bytes, FIELD_INT64)},
    {FIELD(screen, retained_objects, FIELD_INT64)},
    {FIELD(screen, cycles, FIELD_SERIES)},
    {FIELD(screen, own_peaks, FIELD_SERIES)},
    {FIELD(screen, retained, FIELD_LIST), .members = finding_fields, .add = add_finding},
    {0},
};

static const struct field point_fields[] = {
    {FIELD(timeline_point, seconds, FIELD_DOUBLE), .flags = FIELD_REQUIRED},
    {FIELD(timeline_point, cycle, FIELD_INT)},
    {FIELD(timeline_point, rss_bytes, FIELD_INT64)},
    {FIELD(timeline_point, gpu_bytes, FIELD_INT64)},
    {0},
};

/* A metric is written in parts, so that a figure it lacks can be null rather than 0. */
static const struct field metric_fields[] = {
    {FIELD(metric_result, verdict, FIELD_CHOICE), .choices = verdicts, .flags = FIELD_REQUIRED},
    {FIELD(metric_result, unmeasured, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(metric_result, reason, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(metric_result, teardown_samples, FIELD_INT), .flags = FIELD_SPARSE},
    {FIELD(metric_result, accepted, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(metric_result, has_garbage, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(metric_result, freed, FIELD_SERIES), .flags = FIELD_SPARSE},
    {FIELD(metric_result, peak_leeway, FIELD_INT64), .flags = FIELD_SPARSE},
    {0},
};

static const struct field series_fields[] = {
    {FIELD(metric_result, samples, FIELD_SERIES), .flags = FIELD_REQUIRED},
    {FIELD(metric_result, peaks, FIELD_SERIES)},
    {0},
};

static const struct field peak_fields[] = {
    {FIELD(metric_result, peak, FIELD_INT64), .flags = FIELD_REQUIRED},
    {0},
};

static const struct field judged_fields[] = {
    {FIELD(metric_result, per_cycle, FIELD_DOUBLE), .flags = FIELD_REQUIRED},
    {FIELD(metric_result, allowance, FIELD_DOUBLE)},
    {FIELD(metric_result, level, FIELD_INT64)},
    {FIELD(metric_result, spread, FIELD_INT64)},
    {0},
};

static const struct field compared_fields[] = {
    {FIELD(metric_result, net_level, FIELD_INT64)},
    {FIELD(metric_result, net_peak, FIELD_INT64)},
    {0},
};

static const struct field budget_fields[] = {
    {FIELD(metric_result, budget, FIELD_INT64), .flags = FIELD_REQUIRED},
    {0},
};

static const struct field limit_fields[] = {
    {FIELD(limit, amount, FIELD_DOUBLE), .flags = FIELD_REQUIRED},
    {FIELD(limit, percent, FIELD_BOOL)},
    {0},
};

static const struct field head_fields[] = {
    {FIELD(result, workload, FIELD_STRING), .flags = FIELD_REQUIRED},
    {FIELD(result, verdict, FIELD_CHOICE), .choices = verdicts, .flags = FIELD_REQUIRED},
    {FIELD(result, cycles, FIELD_INT), .flags = FIELD_REQUIRED},
    {FIELD(result, error, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(result, output, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(result, seconds, FIELD_DOUBLE)},
    {FIELD(result, renderer, FIELD_STRING)},
    {FIELD(result, environment, FIELD_STRING)},
    {FIELD(result, processors, FIELD_INT)},
    {FIELD(result, threaded, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(result, collector, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(result, collected_from, FIELD_INT), .flags = FIELD_SPARSE},
    {FIELD(result, collections, FIELD_SERIES), .flags = FIELD_SPARSE},
    {FIELD(result, script_heap_room, FIELD_INT64), .flags = FIELD_SPARSE},
    {FIELD(result, objects_created, FIELD_INT64)},
    {FIELD(result, chose_its_cycles, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(result, one_pass, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(result, driven, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(result, baseline_path, FIELD_STRING)},
    {0},
};

static const struct field fault_fields[] = {
    {FIELD(result, fault, FIELD_CHOICE), .choices = faults},
    {0},
};

#define WINDOW(name, moment)                                                               \
    .key = (name), .offset = offsetof(struct result, window[moment]), .type = FIELD_BYTES, \
    .flags = FIELD_SPARSE
static const struct field tail_fields[] = {
    {FIELD(result, findings, FIELD_LIST), .members = finding_fields, .add = add_finding},
    {FIELD(result, groups, FIELD_LIST), .members = group_summary_fields, .add = group_summary_add},
    {FIELD(result, inventory, FIELD_LIST), .flags = FIELD_SPARSE, .members = group_summary_fields,
     .add = group_summary_add},
    {FIELD(result, changes, FIELD_STRINGS), .flags = FIELD_SPARSE},
    {FIELD(result, causes, FIELD_LIST), .flags = FIELD_SPARSE, .members = leak_cause_fields,
     .add = leak_cause_add},
    {FIELD(result, ignored, FIELD_STRINGS)},
    {FIELD(result, notices, FIELD_STRINGS)},
    {WINDOW("window_before", MOMENT_BEFORE)},
    {WINDOW("window_during", MOMENT_DURING)},
    {WINDOW("window_after", MOMENT_AFTER)},
    {0},
};

GPtrArray *results_create(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)result_destroy);
}

static void write_part(cJSON *object, const struct field *fields, const void *source, bool known)
{
    if (known)
        fields_append(object, fields, source);
    for (; !known && fields->key; fields++)
        cJSON_AddNullToObject(object, fields->key);
}

static cJSON *write_metric(const struct metric_result *metric)
{
    cJSON *object = fields_write(metric_fields, metric);
    bool measured = !metric->unmeasured;
    write_part(object, judged_fields, metric, measured && metric->verdict != VERDICT_ERROR);
    write_part(object, peak_fields, metric, measured && metric->samples->len > 0);
    if (metric->has_baseline) {
        cJSON_AddItemToObject(object, "baseline",
                              fields_write(baseline_metric_fields, &metric->baseline));
        fields_append(object, compared_fields, metric);
    }
    if (metric->has_budget)
        fields_append(object, budget_fields, metric);
    if (metric->has_tolerance)
        cJSON_AddItemToObject(object, "tolerance", fields_write(limit_fields, &metric->tolerance));
    write_part(object, series_fields, metric, measured);
    return object;
}

cJSON *result_write(const struct result *result)
{
    cJSON *object = fields_write(head_fields, result);
    if (result->verdict == VERDICT_ERROR)
        fields_append(object, fault_fields, result);
    cJSON *metrics = cJSON_AddObjectToObject(object, "metrics");
    FOR_EACH (struct metric_result, metric, result->metrics)
        cJSON_AddItemToObject(metrics, metric->name, write_metric(metric));
    cJSON *screens = result->screens->len ? cJSON_AddObjectToObject(object, "screens") : NULL;
    FOR_EACH (struct screen, screen, result->screens)
        cJSON_AddItemToObject(screens, screen->name, fields_write(screen_fields, screen));
    fields_append(object, tail_fields, result);
    cJSON *timeline = cJSON_AddArrayToObject(object, "timeline");
    for (guint i = 0; i < result->timeline->len; i++) {
        const void *point = &g_array_index(result->timeline, struct timeline_point, i);
        cJSON_AddItemToArray(timeline, fields_write(point_fields, point));
    }
    return object;
}

char *results_format(const GPtrArray *results)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", JSON_FORMAT);
    cJSON *list = cJSON_AddArrayToObject(root, "results");
    FOR_EACH (struct result, result, results)
        cJSON_AddItemToArray(list, result_write(result));
    return json_format(root);
}

static bool read_terms(const struct json *json, const cJSON *object, struct metric_result *metric,
                       GError **error)
{
    const cJSON *baseline = cJSON_GetObjectItemCaseSensitive(object, "baseline");
    const cJSON *tolerance = cJSON_GetObjectItemCaseSensitive(object, "tolerance");
    metric->has_baseline = baseline;
    metric->has_tolerance = tolerance;
    metric->has_budget = cJSON_GetObjectItemCaseSensitive(object, "budget");
    return fields_read(json, object, compared_fields, metric, error) &&
           (!baseline ||
            fields_read(json, baseline, baseline_metric_fields, &metric->baseline, error)) &&
           (!tolerance || fields_read(json, tolerance, limit_fields, &metric->tolerance, error)) &&
           (!metric->has_budget || fields_read(json, object, budget_fields, metric, error));
}

static bool read_metric(const struct json *json, const cJSON *object, struct metric_result *metric,
                        bool has_failed, GError **error)
{
    if (!fields_read(json, object, metric_fields, metric, error) ||
        !read_terms(json, object, metric, error))
        return false;
    if (metric->unmeasured)
        return true;
    if (!fields_read(json, object, series_fields, metric, error))
        return false;

    GArray *samples = metric->samples;
    if (metric->has_garbage)
        metric_set_garbage(metric);
    if (metric->peaks->len == 0)
        g_array_append_vals(metric->peaks, samples->data, samples->len);
    if (metric->peaks->len != samples->len)
        return json_fail(json, object, error, "\"peaks\" and \"samples\" differ in length");
    /* A recording's metrics have yet to get their verdicts. */
    if (has_failed && samples->len == 0)
        metric->verdict = VERDICT_ERROR;
    bool judged = metric->verdict != VERDICT_ERROR;
    if (judged && (int)samples->len <= metric->teardown_samples)
        return json_fail(json, object, error, "a metric with a verdict needs samples");
    return (samples->len == 0 || fields_read(json, object, peak_fields, metric, error)) &&
           (!judged || fields_read(json, object, judged_fields, metric, error));
}

static bool read_timeline(const struct json *json, const cJSON *object, GArray *timeline,
                          GError **error)
{
    if (!cJSON_GetObjectItemCaseSensitive(object, "timeline"))
        return true;
    const cJSON *list = fields_require(json, object, "timeline", cJSON_Array, error);
    if (!list)
        return false;
    for (const cJSON *item = list->child; item; item = item->next) {
        struct timeline_point point = {0};
        if (!fields_read(json, item, point_fields, &point, error))
            return false;
        g_array_append_val(timeline, point);
    }
    return true;
}

static bool read_screens(const struct json *json, const cJSON *object, GPtrArray *screens,
                         GError **error)
{
    if (!cJSON_GetObjectItemCaseSensitive(object, "screens"))
        return true;
    const cJSON *list = fields_require(json, object, "screens", cJSON_Object, error);
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (!fields_read(json, item, screen_fields, screens_add(screens, item->string), error))
            return false;
    return list;
}

bool result_read(const struct json *json, const cJSON *object, struct result *result,
                 GError **error)
{
    if (!fields_read(json, object, head_fields, result, error) ||
        !fields_read(json, object, fault_fields, result, error) ||
        !fields_read(json, object, tail_fields, result, error) ||
        !read_screens(json, object, result->screens, error) ||
        !read_timeline(json, object, result->timeline, error))
        return false;
    if (result->verdict == VERDICT_ERROR && !result->error)
        result->error = g_strdup("the result gives no cause");
    FOR_EACH (struct finding, finding, result->findings)
        if (finding->verdict == VERDICT_ERROR ||
            (finding->verdict == VERDICT_PASS && result->verdict == VERDICT_LEAK))
            finding->verdict = VERDICT_LEAK;

    const cJSON *metrics = fields_require(json, object, "metrics", cJSON_Object, error);
    if (!metrics)
        return false;
    for (const cJSON *item = metrics->child; item; item = item->next)
        if (!read_metric(json, item, result_add_metric(result, item->string),
                         result->verdict == VERDICT_ERROR, error))
            return false;
    return true;
}

bool results_parse(const char *path, const GString *text, GPtrArray *results, GError **error)
{
    g_auto(json_scope) json = {0};
    if (!json_parse(&json, path, text, error))
        return false;
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(json.root, "results");
    if (!cJSON_IsArray(list) || !cJSON_GetObjectItemCaseSensitive(json.root, "format"))
        return json_fail(&json, json.root, error,
                         "not a result file, which has a \"format\" and a list of \"results\"; "
                         "`plateau run --json` writes one");
    for (const cJSON *item = list->child; item; item = item->next) {
        struct result *result = result_create("");
        g_ptr_array_add(results, result);
        if (!result_read(&json, item, result, error))
            return false;
    }
    return true;
}

bool results_load(const char *path, GPtrArray *results, GError **error)
{
    g_autoptr(GString) text = disk_read(path, RESULTS_MAX_BYTES, error);
    return text && results_parse(path, text, results, error);
}
