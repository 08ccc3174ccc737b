/* baseline_file.c: reads baselines, and replaces them safely. */
#include "files/baseline_file.h"

#include "model/metric.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

const struct field baseline_metric_fields[] = {
    {FIELD(baseline_metric, level, FIELD_INT64), .flags = FIELD_REQUIRED},
    {FIELD(baseline_metric, growth, FIELD_DOUBLE), .flags = FIELD_REQUIRED},
    {FIELD(baseline_metric, peak, FIELD_INT64), .flags = FIELD_REQUIRED},
    {FIELD(baseline_metric, spread, FIELD_INT64), .flags = FIELD_SPARSE},
    {FIELD(baseline_metric, margin, FIELD_DOUBLE), .flags = FIELD_SPARSE},
    {FIELD(baseline_metric, accepted, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(baseline_metric, processors, FIELD_INT), .flags = FIELD_SPARSE},
    {0},
};

const struct field group_summary_fields[] = {
    {FIELD(group_summary, metric, FIELD_STRING), .flags = FIELD_REQUIRED},
    {FIELD(group_summary, function, FIELD_STRING), .flags = FIELD_REQUIRED},
    {FIELD(group_summary, from, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(group_summary, what, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(group_summary, label, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(group_summary, count, FIELD_INT64), .flags = FIELD_REQUIRED},
    {FIELD(group_summary, bytes, FIELD_INT64), .flags = FIELD_SPARSE},
    {FIELD(group_summary, peak_bytes, FIELD_INT64), .flags = FIELD_SPARSE},
    {FIELD(group_summary, driven, FIELD_BOOL), .flags = FIELD_SPARSE},
    {FIELD(group_summary, lines, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(group_summary, place, FIELD_STRING), .flags = FIELD_SPARSE},
    {0},
};

void *group_summary_add(void *owner G_GNUC_UNUSED, GPtrArray *groups)
{
    return group_summaries_add(groups, &(struct group_summary){0});
}

#define RATE(name, member)                                                              \
    .key = (name), .offset = offsetof(struct leak_cause, member), .type = FIELD_DOUBLE, \
    .flags = FIELD_SPARSE
const struct field leak_cause_fields[] = {
    {FIELD(leak_cause, kind, FIELD_STRING), .flags = FIELD_REQUIRED},
    {FIELD(leak_cause, what, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(leak_cause, label, FIELD_STRING), .flags = FIELD_SPARSE},
    {FIELD(leak_cause, functions, FIELD_STRINGS), .flags = FIELD_REQUIRED},
    {FIELD(leak_cause, environment, FIELD_STRING), .flags = FIELD_SPARSE},
    {RATE("per_cycle", count.per_cycle)},
    {RATE("scatter", count.scatter)},
    {RATE("bytes_per_cycle", bytes.per_cycle)},
    {RATE("bytes_scatter", bytes.scatter)},
    {FIELD(leak_cause, cycles, FIELD_INT), .flags = FIELD_REQUIRED},
    {FIELD(leak_cause, regular, FIELD_BOOL), .flags = FIELD_SPARSE},
    {0},
};

void *leak_cause_add(void *owner G_GNUC_UNUSED, GPtrArray *causes)
{
    return leak_causes_add(causes, NULL);
}

static const struct field screen_fields[] = {
    {FIELD(baseline_screen, name, FIELD_STRING), .flags = FIELD_REQUIRED},
    {FIELD(baseline_screen, visits, FIELD_INT)},
    {FIELD(baseline_screen, own_peak_bytes, FIELD_INT64), .flags = FIELD_REQUIRED},
    {FIELD(baseline_screen, spread, FIELD_INT64), .flags = FIELD_SPARSE},
    {FIELD(baseline_screen, retained_bytes, FIELD_INT64), .flags = FIELD_REQUIRED},
    {0},
};

static void *add_screen(void *owner G_GNUC_UNUSED, GPtrArray *screens)
{
    return baseline_screens_add(screens, &(struct baseline_screen){0});
}

static const struct field baseline_fields[] = {
    {FIELD(baseline, screens, FIELD_LIST), .flags = FIELD_SPARSE, .members = screen_fields,
     .add = add_screen},
    {FIELD(baseline, accepted, FIELD_LIST), .flags = FIELD_SPARSE, .members = leak_cause_fields,
     .add = leak_cause_add},
    {FIELD(baseline, cycles, FIELD_INT), .flags = FIELD_SPARSE},
    {FIELD(baseline, collected_from, FIELD_INT), .flags = FIELD_SPARSE},
    {FIELD(baseline, cycles_create_objects, FIELD_BOOL)},
    {FIELD(baseline, groups, FIELD_LIST), .members = group_summary_fields,
     .add = group_summary_add},
    {0},
};

static bool read_metrics(const struct json *json, const cJSON *object, bool of_environment,
                         GTree *metrics, GError **error)
{
    /* An empty one would compare nothing, and so pass anything. One pass has only screens. */
    bool has_screens = cJSON_GetArraySize(cJSON_GetObjectItemCaseSensitive(json->root, "screens"));
    if (!cJSON_IsObject(object) || (!object->child && !of_environment && !has_screens))
        return json_fail(json, object, error, "\"%s\" must be an object of metrics",
                         object->string);
    for (const cJSON *item = object->child; item; item = item->next) {
        g_autofree char *name = of_environment ? g_strdup(item->string)
                                               : metric_migrate_name(item->string, json->format);
        if (metric_depends_on_environment(name) != of_environment)
            return json_fail(json, item, error, "\"%s\" belongs under \"%s\"", item->string,
                             of_environment ? "metrics" : "environments");
        struct baseline_metric *metric = g_new0(struct baseline_metric, 1);
        g_tree_insert(metrics, g_steal_pointer(&name), metric);
        if (!fields_check_keys(json, item, baseline_metric_fields, error) ||
            !fields_read(json, item, baseline_metric_fields, metric, error))
            return false;
        if (metric->growth < 0 || metric->margin < 0 || metric->spread < 0)
            return json_fail(json, item, error, "growth, spread and margin cannot be negative");
    }
    return true;
}

static bool read_baseline(const struct json *json, struct baseline *baseline, GError **error)
{
    static const char *const keys[] = {
        "format",  "metrics",  "environments", "cycles_create_objects",
        "groups",  "accepted", "cycles",       "collected_from",
        "screens", NULL,
    };
    const cJSON *root = json->root;
    baseline->format = json->format;
    if (!cJSON_GetObjectItemCaseSensitive(root, "format"))
        return json_fail(json, root, error, "not a baseline: \"format\" is missing");
    for (const cJSON *item = root->child; item; item = item->next)
        if (!g_strv_contains(keys, item->string))
            return json_fail_unknown_key(json, item, keys, error);

    const cJSON *metrics = fields_require(json, root, "metrics", cJSON_Object, error);
    if (!metrics || !read_metrics(json, metrics, false, baseline->metrics, error))
        return false;
    const cJSON *environments = fields_require(json, root, "environments", cJSON_Object, error);
    if (!environments)
        return false;
    for (const cJSON *item = environments->child; item; item = item->next) {
        GTree *tree = baseline_create_metrics();
        g_tree_insert(baseline->environments, g_strdup(item->string), tree);
        if (!read_metrics(json, item, true, tree, error))
            return false;
    }
    return fields_read(json, root, baseline_fields, baseline, error);
}

struct baseline *baseline_parse(const char *path, const GString *text, GError **error)
{
    g_auto(json_scope) json = {0};
    struct baseline *baseline = baseline_create();
    if (!json_parse_up_to(&json, BASELINE_FORMAT, path, text, error) ||
        !read_baseline(&json, baseline, error))
        g_clear_pointer(&baseline, baseline_destroy);
    return baseline;
}

static cJSON *write_metrics(GTree *metrics)
{
    cJSON *object = cJSON_CreateObject();
    for (GTreeNode *at = g_tree_node_first(metrics); at; at = g_tree_node_next(at))
        cJSON_AddItemToObject(object, g_tree_node_key(at),
                              fields_write(baseline_metric_fields, g_tree_node_value(at)));
    return object;
}

char *baseline_format(const struct baseline *baseline)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", baseline->format);
    cJSON_AddItemToObject(root, "metrics", write_metrics(baseline->metrics));
    cJSON *environments = cJSON_AddObjectToObject(root, "environments");
    for (GTreeNode *at = g_tree_node_first(baseline->environments); at; at = g_tree_node_next(at))
        cJSON_AddItemToObject(environments, g_tree_node_key(at),
                              write_metrics(g_tree_node_value(at)));
    fields_append(root, baseline_fields, baseline);
    return json_format(root);
}

bool baseline_load(const char *path, struct baseline **out, GError **error)
{
    *out = NULL;
    if (!disk_exists(path))
        return true;
    g_autoptr(GString) text = disk_read(path, BASELINE_MAX_BYTES, error);
    *out = text ? baseline_parse(path, text, error) : NULL;
    return *out != NULL;
}

static bool edit_file(const char *path, baseline_edit_fn edit, void *data, GError **error)
{
    struct baseline *baseline;
    if (!baseline_load(path, &baseline, error))
        return false;
    if (!baseline)
        baseline = baseline_create();
    g_autoptr(GString) text = NULL;
    if (edit(baseline, data)) {
        baseline->format = BASELINE_FORMAT;
        g_autofree char *formatted = baseline_format(baseline);
        text = g_string_new(formatted);
    }
    baseline_destroy(baseline);
    if (!text)
        return true;

    /* Never trade a good baseline for one that would not open. */
    if (text->len > BASELINE_MAX_BYTES)
        return files_fail(error, "%s would be larger than the limit of %d MiB", path,
                          BASELINE_MAX_BYTES >> 20);
    struct baseline *check = baseline_parse(path, text, error);
    if (!check) {
        g_prefix_error(error, "these figures make no valid baseline: ");
        return false;
    }
    baseline_destroy(check);
    return disk_replace(path, text->str, error);
}

bool baseline_update(const char *path, baseline_edit_fn edit, void *data, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!disk_make_folder(folder, error))
        return false;
    /* The folder is the lock: the file gets replaced, and a lock file would be litter. */
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return files_fail(error, "cannot open %s: %s", folder, g_strerror(errno));
    /* NFS refuses this lock on a folder. Each file still stays whole there. */
    while (flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    bool done = edit_file(path, edit, data, error);
    close(lock);
    return done;
}
