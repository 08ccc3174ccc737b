/* recording_file.c: see recording_file.h. */
#include "files/recording_file.h"

#include "files/recorded_groups.h"
#include "files/result_file.h"
#include "files/settings.h"
#include "model/each.h"

/* The first went with baselines of format 2. */
enum { RECORDING_FORMAT = 2, BASELINE_FORMAT_OF_1 = 2 };

static const struct field recording_fields[] = {
    {FIELD(recording, usable_cycles, FIELD_INT), .flags = FIELD_REQUIRED},
    {FIELD(recording, has_idled, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(recording, allocated_rss, FIELD_SERIES), .flags = FIELD_REQUIRED},
    {FIELD(recording, symbols, FIELD_LIST), .members = frame_fields, .add = frame_add},
    {0},
};

static const struct field name_fields[] = {
    {FIELD(workload, name, FIELD_STRING)},
    {0},
};

static void write_limits(cJSON *terms, const char *key, GHashTable *limits)
{
    cJSON *object = cJSON_AddObjectToObject(terms, key);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(limits), (GCompareFunc)g_strcmp0);
    for (const GList *at = names; at; at = at->next) {
        const struct limit *limit = g_hash_table_lookup(limits, at->data);
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_autofree char *share =
            g_strconcat(g_ascii_dtostr(digits, sizeof(digits), limit->amount), "%", NULL);
        cJSON_AddItemToObject(object, at->data,
                              limit->percent ? cJSON_CreateString(share)
                                             : cJSON_CreateNumber(limit->amount));
    }
}

/* Under a workload file's keys. */
static cJSON *write_terms(const struct workload *workload)
{
    cJSON *terms = cJSON_CreateObject();
    write_limits(terms, "allow", workload->allow);
    write_limits(terms, "budget", workload->budget);
    write_limits(terms, "tolerance", workload->tolerance);
    cJSON *ignore = cJSON_AddArrayToObject(terms, "ignore");
    FOR_EACH (char, pattern, workload->ignore)
        cJSON_AddItemToArray(ignore, cJSON_CreateString(pattern));
    return terms;
}

char *recording_format(const struct recording *recording, const GPtrArray *symbols,
                       const struct workload *workload)
{
    struct recording saved = *recording;
    saved.symbols = (GPtrArray *)symbols;
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", RECORDING_FORMAT);
    fields_append(root, name_fields, workload);
    cJSON_AddItemToObject(root, "terms", write_terms(workload));
    cJSON_AddItemToObject(root, "measured", result_write(recording->measured));
    fields_append(root, recording_fields, &saved);
    recorded_groups_write(root, recording);
    return json_format(root);
}

static bool is_series_of_run(GArray *series, const struct result *measured)
{
    for (guint i = 0; i < series->len; i++)
        g_array_index(series, int64_t, i) = recording_clamp(g_array_index(series, int64_t, i));
    return series->len == (guint)measured->cycles;
}

/* What the judge relies on. */
static bool is_whole(const struct recording *recording)
{
    const struct result *measured = recording->measured;
    if (measured->verdict == VERDICT_ERROR)
        return true;
    bool whole = recording->usable_cycles >= (measured->one_pass ? 1 : WORKLOAD_MIN_CYCLES) &&
                 recording->usable_cycles <= measured->cycles &&
                 measured->cycles <= WORKLOAD_MAX_CYCLES &&
                 is_series_of_run(recording->allocated_rss, measured);
    FOR_EACH (struct metric_result, metric, measured->metrics)
        whole = whole && (metric->unmeasured || (is_series_of_run(metric->samples, measured) &&
                                                 is_series_of_run(metric->peaks, measured)));
    return whole;
}

static void rename_limit(GHashTable *limits, const char *from, const char *to)
{
    void *key, *limit;
    if (g_hash_table_steal_extended(limits, from, &key, &limit)) {
        g_hash_table_insert(limits, g_strdup(to), limit);
        g_free(key);
    }
}

static void migrate_gauges(struct result *measured, struct workload *workload)
{
    FOR_EACH (struct metric_result, metric, measured->metrics) {
        g_autofree char *old = metric->name;
        metric->name = metric_migrate_name(old, BASELINE_FORMAT_OF_1);
        if (g_str_equal(old, metric->name))
            continue;
        metric->info = metric_info(metric->name);
        rename_limit(workload->allow, old, metric->name);
        rename_limit(workload->budget, old, metric->name);
        rename_limit(workload->tolerance, old, metric->name);
    }
}

static bool read_recording(const struct json *json, struct recording *recording,
                           struct settings *settings, GError **error)
{
    const cJSON *root = json->root;
    const cJSON *measured = cJSON_GetObjectItemCaseSensitive(root, "measured");
    if (!measured || !cJSON_GetObjectItemCaseSensitive(root, "format"))
        return json_fail(json, root, error,
                         "not a recording; `plateau run --recording` writes one");
    const cJSON *terms = fields_require(json, root, "terms", cJSON_Object, error);
    g_ptr_array_set_size(recording->measured->metrics, 0);
    if (!terms || !settings_apply(settings, terms, json, error) ||
        !fields_read(json, root, name_fields, settings->workload, error) ||
        !result_read(json, measured, recording->measured, error))
        return false;
    if (json->format == 1)
        migrate_gauges(recording->measured, settings->workload);
    return fields_read(json, root, recording_fields, recording, error) &&
           (is_whole(recording) ||
            json_fail(json, measured, error, "the samples do not fit the number of cycles")) &&
           recorded_groups_read(json, recording, error);
}

struct recording *recording_parse(const char *path, const GString *text, const cJSON *options,
                                  struct workload **workload, GError **error)
{
    g_auto(json_scope) json = {0};
    g_auto(settings_scope) settings = {0};
    settings_init(&settings);
    struct recording *recording = recording_create("");
    if (json_parse_up_to(&json, RECORDING_FORMAT, path, text, error) &&
        read_recording(&json, recording, &settings, error) &&
        settings_apply(&settings, options, NULL, error))
        *workload = g_steal_pointer(&settings.workload);
    else
        g_clear_pointer(&recording, recording_destroy);
    return recording;
}
