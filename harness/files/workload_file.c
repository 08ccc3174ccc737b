/* workload_file.c: resolves a workload's paths, and turns its script into an engine command. */
#include "files/workload_file.h"

#include "files/settings.h"
#include "model/metric.h"
#include "model/nearest.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static char *resolve(const char *folder, const char *path)
{
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

/* A script would ignore a misspelt parameter, and the run would seem to prove something. */
static bool check_param_names(const struct json *json, const cJSON *options, GError **error)
{
    const cJSON *known = member(json->root, "params");
    const cJSON *given = member(options, "params");
    if (!known || !given)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const cJSON *param = known->child; param; param = param->next)
        g_ptr_array_add(names, param->string);
    g_ptr_array_add(names, NULL);
    for (const cJSON *param = given->child; param; param = param->next) {
        const char *nearest = nearest_name(param->string, (const char **)names->pdata);
        if (nearest && !member(known, param->string))
            return files_fail(error,
                              "%s has no parameter \"%s\"; did you mean \"%s\"? If not, add it to "
                              "the file's \"params\"",
                              json->path, param->string, nearest);
    }
    return true;
}

static char **engine_command(const struct settings *settings, const char *engine_path)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *cycles =
        g_strdup_printf("%d", MAX(settings->workload->cycles, settings->workload->max_cycles));
    g_strv_builder_add_many(words, engine_path, "--cycles", cycles, NULL);
    if (settings->backend)
        g_strv_builder_add_many(words, "--backend", settings->backend, NULL);
    for (GTreeNode *at = g_tree_node_first(settings->params); at; at = g_tree_node_next(at)) {
        g_autofree char *pair = g_strconcat(g_tree_node_key(at), "=", g_tree_node_value(at), NULL);
        g_strv_builder_add_many(words, "--param", pair, NULL);
    }
    g_autofree char *script =
        g_strconcat(*settings->script == '-' ? "./" : "", settings->script, NULL);
    g_strv_builder_add(words, script);
    return g_strv_builder_end(words);
}

static bool convert_script(struct settings *settings, const struct json *json,
                           const struct workload_params *params, GError **error)
{
    struct workload *workload = settings->workload;
    const cJSON *item = member(json->root, "script");
    if (workload->mark || workload->mark_frames || workload->drive)
        return json_fail(json, item, error,
                         "a script marks its own cycles, so mark, mark-frames and drive do not "
                         "apply");
    if (!check_param_names(json, params->options, error))
        return false;
    g_autofree char *script = resolve(workload->cwd, settings->script);
    if (access(script, R_OK) != 0)
        return json_fail(json, item, error, "cannot read the script %s: %s", script,
                         g_strerror(errno));

    if (!workload->cycles && !workload->max_cycles)
        workload->max_cycles = WORKLOAD_DEFAULT_MAX_CYCLES;
    /* The engine's own heap returns to the byte, so any growth there is a leak. */
    const char *heap = metric_infos[METRIC_HEAP_BYTES].name;
    if (!g_hash_table_contains(workload->allow, heap))
        g_hash_table_insert(workload->allow, g_strdup(heap), g_new0(struct limit, 1));
    workload->argv = engine_command(settings, params->engine_path);
    return true;
}

static bool check_kind(const struct json *json, GError **error)
{
    static const struct {
        const char *key;
        const char *needs;
    } rules[] = {
        {"params", "script"}, {"backend", "script"}, {"root", "page"}, {"scenario", "page"}};
    const cJSON *root = json->root;
    if (!!member(root, "script") + !!member(root, "command") + !!member(root, "page") != 1)
        return json_fail(json, root, error,
                         "a workload needs either a \"script\" or a \"command\" or a \"page\"");
    if (member(root, "cwd") && member(root, "script"))
        return json_fail(json, member(root, "cwd"), error,
                         "\"cwd\" applies only to a \"command\" or a \"page\"");
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        const cJSON *item = member(root, rules[i].key);
        if (item && !member(root, rules[i].needs))
            return json_fail(json, item, error, "\"%s\" applies only to a \"%s\"", rules[i].key,
                             rules[i].needs);
    }
    return true;
}

static bool resolve_cwd(struct workload *workload, const struct json *json, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(json->path);
    g_autofree char *wanted = resolve(folder, workload->cwd ? workload->cwd : ".");
    g_autofree char *as_folder = g_strconcat(wanted, "/", NULL);
    g_free(workload->cwd);
    workload->cwd = realpath(as_folder, NULL);
    const cJSON *item = member(json->root, "cwd");
    return workload->cwd || json_fail(json, item ? item : json->root, error,
                                      "cannot start in %s: %s", wanted, g_strerror(errno));
}

/* An option's path is typed from the user's folder, and not from the workload's. */
static void anchor_option(char **path, const cJSON *options, const char *key)
{
    if (!member(options, key))
        return;
    g_autofree char *typed = *path;
    *path = g_canonicalize_filename(typed, NULL);
}

struct workload *workload_parse(const char *path, const GString *text,
                                const struct workload_params *params, GError **error)
{
    g_auto(json_scope) json = {0};
    g_auto(settings_scope) settings = {0};
    settings_init(&settings);
    if (!json_parse(&json, path, text, error))
        return NULL;
    if (member(json.root, "results") || member(json.root, "environments")) {
        json_fail(&json, json.root, error, "this is a result or a baseline, not a workload");
        return NULL;
    }
    bool valid = settings_apply(&settings, json.root, &json, error) && check_kind(&json, error) &&
                 settings_apply(&settings, params->options, NULL, error) &&
                 settings_check(&settings, error) && resolve_cwd(settings.workload, &json, error) &&
                 (!settings.script || convert_script(&settings, &json, params, error));
    if (!valid)
        return NULL;
    anchor_option(&settings.workload->root, params->options, "root");
    anchor_option(&settings.workload->scenario, params->options, "scenario");
    return g_steal_pointer(&settings.workload);
}

struct workload *workload_load(const char *path, const struct workload_params *params,
                               GError **error)
{
    g_autoptr(GString) text = disk_read(path, WORKLOAD_MAX_BYTES, error);
    return text ? workload_parse(path, text, params, error) : NULL;
}

struct workload *workload_from_command(char **argv, const cJSON *options, GError **error)
{
    g_auto(settings_scope) settings = {0};
    settings_init(&settings);
    settings.workload->argv = g_strdupv(argv);
    if (!settings_apply(&settings, options, NULL, error) || !settings_check(&settings, error))
        return NULL;
    return g_steal_pointer(&settings.workload);
}
