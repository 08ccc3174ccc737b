/* settings.c: checks each key's value and stores it. */
#include "files/settings.h"

#include "model/metric.h"

#include <math.h>
#include <string.h>

enum { MAX_TIMEOUT_S = 1000000, MAX_MARK_FRAMES = 1000000000 };

static int compare_names(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

void settings_init(struct settings *settings)
{
    *settings = (struct settings){
        .workload = workload_create(),
        .params = g_tree_new_full(compare_names, NULL, g_free, cJSON_free),
    };
}

void settings_finish(struct settings *settings)
{
    workload_destroy(settings->workload);
    g_free(settings->script);
    g_free(settings->backend);
    g_clear_pointer(&settings->params, g_tree_unref);
}

/* The errors of the readers below follow the key's name, as in `"cycles" must be ...`. */

static bool read_text(const cJSON *value, char **out, GError **error)
{
    if (!cJSON_IsString(value) || !*value->valuestring)
        return files_fail(error, "must be a string that is not empty");
    g_free(*out);
    *out = g_strdup(value->valuestring);
    return true;
}

static bool read_pattern(const cJSON *value, char **out, GError **error)
{
    if (!read_text(value, out, error))
        return false;
    if (!g_utf8_validate(*out, -1, NULL))
        return files_fail(error, "must be UTF-8 text");
    g_autoptr(GError) cause = NULL;
    g_autoptr(GRegex) regex = g_regex_new(*out, 0, 0, &cause);
    return regex || files_fail(error, "is not a regular expression: %s", cause->message);
}

static bool read_count(const cJSON *value, int least, int most, int *out, GError **error)
{
    double number = cJSON_GetNumberValue(value);
    if (!(number >= least && number <= most) || number != floor(number))
        return files_fail(error, "must be a whole number from %d to %d", least, most);
    *out = (int)number;
    return true;
}

static bool read_flag(const cJSON *value, bool *out, GError **error)
{
    *out = cJSON_IsTrue(value);
    return cJSON_IsBool(value) || files_fail(error, "must be true or false");
}

/* The bytes in a unit, or 0 for an unknown one. */
static double unit_size(const char *unit)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {
        {"B", 1},        {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
        {"TiB", 0x1p40}, {"kB", 1e3},     {"MB", 1e6},     {"GB", 1e9},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(unit, units[i].name) == 0)
            return units[i].bytes;
    return 0;
}

static bool read_limit(const cJSON *value, bool percent_allowed, struct limit *limit,
                       GError **error)
{
    const char *metric = value->string;
    limit->amount = cJSON_GetNumberValue(value);
    if (cJSON_IsString(value) && strspn(value->valuestring, "0123456789.") > 0) {
        char *unit;
        limit->amount = g_ascii_strtod(value->valuestring, &unit);
        unit += *unit == ' ';
        limit->percent = percent_allowed && g_str_equal(unit, "%");
        double size = *unit && !limit->percent ? unit_size(unit) : 1;
        if (unit_size(unit) > 0 && !metric_is_bytes(metric)) {
            g_autofree char *suggestion = metric_suggestion(metric);
            return files_fail(error, "gives a size for \"%s\", which is a count%s", metric,
                              suggestion);
        }
        limit->amount = size > 0 ? limit->amount * size : NAN;
    }
    if (limit->amount >= 0 && limit->amount < 0x1p62)
        return true;
    return files_fail(error, "needs a number from 0 for \"%s\", such as %s%s", metric,
                      metric_is_bytes(metric) ? "4096, \"64KiB\" or \"1.5MiB\"" : "2 or 0.5",
                      percent_allowed ? ", or a share such as \"10%\"" : "");
}

static bool read_limits(const cJSON *object, bool percent_allowed, GHashTable *limits,
                        GError **error)
{
    if (!cJSON_IsObject(object))
        return files_fail(error, "must be an object such as {\"heap_bytes\": \"4KiB\"}");
    for (const cJSON *value = object->child; value; value = value->next) {
        struct limit *limit = g_new0(struct limit, 1);
        g_hash_table_insert(limits, g_strdup(value->string), limit);
        if (!read_limit(value, percent_allowed, limit, error))
            return false;
    }
    return true;
}

/* For the names that are passed on as NAME=VALUE. */
static bool check_names(const cJSON *object, GError **error)
{
    if (!cJSON_IsObject(object))
        return files_fail(error, "must be an object of names and values");
    for (const cJSON *value = object->child; value; value = value->next)
        if (!*value->string || strchr(value->string, '='))
            return files_fail(error, "cannot have the name \"%s\"", value->string);
    return true;
}

static bool set_script(struct settings *settings, const cJSON *value, GError **error)
{
    return read_text(value, &settings->script, error);
}

static bool set_params(struct settings *settings, const cJSON *object, GError **error)
{
    if (!check_names(object, error))
        return false;
    for (const cJSON *value = object->child; value; value = value->next)
        g_tree_replace(settings->params, g_strdup(value->string), cJSON_PrintUnformatted(value));
    return true;
}

static bool set_backend(struct settings *settings, const cJSON *value, GError **error)
{
    static const char *const backends[] = {"egl", "osmesa", NULL};
    return read_text(value, &settings->backend, error) &&
           (g_strv_contains(backends, settings->backend) ||
            files_fail(error, "must be \"egl\" or \"osmesa\", not \"%s\"", settings->backend));
}

static bool set_command(struct settings *settings, const cJSON *list, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const cJSON *word = cJSON_IsArray(list) ? list->child : NULL;
    bool named = word && cJSON_IsString(word) && *word->valuestring;
    for (; word && cJSON_IsString(word); word = word->next)
        g_strv_builder_add(words, word->valuestring);
    if (!named || word)
        return files_fail(error, "must be a list of strings such as [\"./game\", \"--soak\"]");
    g_strfreev(settings->workload->argv);
    settings->workload->argv = g_strv_builder_end(words);
    return true;
}

static bool set_page(struct settings *settings, const cJSON *value, GError **error)
{
    return read_text(value, &settings->workload->page, error);
}

static bool set_root(struct settings *settings, const cJSON *value, GError **error)
{
    return read_text(value, &settings->workload->root, error);
}

static bool set_scenario(struct settings *settings, const cJSON *value, GError **error)
{
    return read_text(value, &settings->workload->scenario, error);
}

static bool set_cwd(struct settings *settings, const cJSON *value, GError **error)
{
    return read_text(value, &settings->workload->cwd, error);
}

static bool set_env(struct settings *settings, const cJSON *object, GError **error)
{
    if (!check_names(object, error))
        return false;
    if (cJSON_GetArraySize(object) > 1000)
        return files_fail(error, "has more than the limit of 1000 variables");
    struct workload *workload = settings->workload;
    for (const cJSON *value = object->child; value; value = value->next) {
        if (!cJSON_IsString(value))
            return files_fail(error, "needs a string, in quotes, for \"%s\"", value->string);
        workload->env = g_environ_setenv(workload->env, value->string, value->valuestring, TRUE);
    }
    return true;
}

static bool set_cycles(struct settings *settings, const cJSON *value, GError **error)
{
    settings->workload->max_cycles = 0;
    return read_count(value, WORKLOAD_MIN_CYCLES, WORKLOAD_MAX_CYCLES, &settings->workload->cycles,
                      error);
}

static bool set_max_cycles(struct settings *settings, const cJSON *value, GError **error)
{
    settings->workload->cycles = 0;
    return read_count(value, WORKLOAD_MIN_CYCLES, WORKLOAD_MAX_CYCLES,
                      &settings->workload->max_cycles, error);
}

static bool set_mark(struct settings *settings, const cJSON *value, GError **error)
{
    return read_pattern(value, &settings->workload->mark, error);
}

static bool set_mark_frames(struct settings *settings, const cJSON *value, GError **error)
{
    return read_count(value, 1, MAX_MARK_FRAMES, &settings->workload->mark_frames, error);
}

static bool set_drive(struct settings *settings, const cJSON *value, GError **error)
{
    return read_text(value, &settings->workload->drive, error);
}

static bool set_setup(struct settings *settings, const cJSON *value, GError **error)
{
    return read_text(value, &settings->workload->setup, error);
}

static bool set_open(struct settings *settings, const cJSON *value, GError **error)
{
    return read_pattern(value, &settings->workload->open, error);
}

static bool set_one_pass(struct settings *settings, const cJSON *value, GError **error)
{
    return read_flag(value, &settings->workload->one_pass, error);
}

static bool set_timeout(struct settings *settings, const cJSON *value, GError **error)
{
    double seconds = cJSON_GetNumberValue(value);
    settings->workload->timeout_s = seconds;
    return (seconds > 0 && seconds <= MAX_TIMEOUT_S) ||
           files_fail(error, "must be a number of seconds above 0, up to %d", MAX_TIMEOUT_S);
}

static bool set_xvfb(struct settings *settings, const cJSON *value, GError **error)
{
    return read_flag(value, &settings->workload->xvfb, error);
}

static bool set_gpu(struct settings *settings, const cJSON *value, GError **error)
{
    return read_flag(value, &settings->workload->gpu, error);
}

static bool set_no_draw(struct settings *settings, const cJSON *value, GError **error)
{
    return read_flag(value, &settings->workload->no_draw, error);
}

static bool set_allow(struct settings *settings, const cJSON *value, GError **error)
{
    return read_limits(value, false, settings->workload->allow, error);
}

static bool set_budget(struct settings *settings, const cJSON *value, GError **error)
{
    return read_limits(value, false, settings->workload->budget, error);
}

static bool set_tolerance(struct settings *settings, const cJSON *value, GError **error)
{
    return read_limits(value, true, settings->workload->tolerance, error);
}

static bool set_ignore(struct settings *settings, const cJSON *list, GError **error)
{
    bool several = cJSON_IsArray(list);
    for (const cJSON *value = several ? list->child : list; value;
         value = several ? value->next : NULL) {
        g_autofree char *pattern = NULL;
        if (!read_pattern(value, &pattern, error))
            return false;
        g_ptr_array_add(settings->workload->ignore, g_steal_pointer(&pattern));
    }
    return true;
}

static const struct key {
    const char *name;
    bool (*set)(struct settings *settings, const cJSON *value, GError **error); /* May be NULL. */
    bool ends_cycles;   /* These replace those of an earlier object. */
    bool counts_cycles; /* One of these replaces another. */
} keys[] = {
    {"script", .set = set_script},
    {"params", .set = set_params},
    {"backend", .set = set_backend},
    {"command", .set = set_command},
    {"page", .set = set_page},
    {"root", .set = set_root},
    {"scenario", .set = set_scenario, .ends_cycles = true},
    {"cwd", .set = set_cwd},
    {"env", .set = set_env},
    {"cycles", .set = set_cycles, .counts_cycles = true},
    {"max-cycles", .set = set_max_cycles, .counts_cycles = true},
    {"mark", .set = set_mark, .ends_cycles = true},
    {"mark-frames", .set = set_mark_frames, .ends_cycles = true},
    {"drive", .set = set_drive, .ends_cycles = true},
    {"setup", .set = set_setup},
    {"open", .set = set_open},
    {"one-pass", .set = set_one_pass},
    {"timeout", .set = set_timeout},
    {"xvfb", .set = set_xvfb},
    {"gpu", .set = set_gpu},
    {"no-draw", .set = set_no_draw},
    {"allow", .set = set_allow},
    {"budget", .set = set_budget},
    {"tolerance", .set = set_tolerance},
    {"ignore", .set = set_ignore},
    {"description", .set = NULL},
    {"format", .set = NULL},
    {"$schema", .set = NULL},
};

/* Metrics are spelt with underscores and options with hyphens, so a key may have either. */
static const struct key *find_key(const char *spelling)
{
    g_autofree char *name = g_strdelimit(g_strdup(spelling), "_", '-');
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_str_equal(keys[i].name, name))
            return &keys[i];
    return NULL;
}

static bool fail_unknown_key(const struct json *json, const cJSON *value, GError **error)
{
    const char *names[G_N_ELEMENTS(keys) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        names[i] = keys[i].name;
    return json_fail_unknown_key(json, value, names, error);
}

static bool fail_key(const struct json *json, const cJSON *value, const char *cause, GError **error)
{
    return json ? json_fail(json, value, error, "\"%s\" %s", value->string, cause)
                : files_fail(error, "--%s %s", value->string, cause);
}

bool settings_apply(struct settings *settings, const cJSON *object, const struct json *json,
                    GError **error)
{
    struct workload *workload = settings->workload;
    bool seen[G_N_ELEMENTS(keys)] = {0};
    bool cycles_end = false, cycles_counted = false;
    for (const cJSON *value = object->child; value; value = value->next) {
        const struct key *key = find_key(value->string);
        if (!key)
            return fail_unknown_key(json, value, error);
        if (seen[key - keys])
            return fail_key(json, value, "is a duplicate key", error);
        seen[key - keys] = true;

        if (key->counts_cycles && cycles_counted)
            return fail_key(json, value,
                            "is a second count of cycles; choose cycles for an exact one, or "
                            "max-cycles to go on while in doubt",
                            error);
        cycles_counted |= key->counts_cycles;
        if (key->ends_cycles && !cycles_end) {
            cycles_end = true;
            g_clear_pointer(&workload->mark, g_free);
            g_clear_pointer(&workload->drive, g_free);
            g_clear_pointer(&workload->scenario, g_free);
            workload->mark_frames = 0;
        }
        g_autoptr(GError) cause = NULL;
        if (key->set && !key->set(settings, value, &cause))
            return fail_key(json, value, cause->message, error);
        if (workload->mark_frames && (workload->mark || workload->drive))
            return fail_key(
                json, value,
                "is a second way to end a cycle; mark-frames goes with neither mark nor drive",
                error);
    }
    return true;
}

static bool check_page(const struct workload *workload, GError **error)
{
    const struct {
        bool is_set;
        const char *key, *reason;
    } refusals[] = {
        {workload->drive || workload->setup, workload->drive ? "drive" : "setup",
         "a scenario works it instead"},
        {workload->mark_frames, "mark-frames",
         "end its cycles with plateau.cycle(), a mark or a scenario"},
        {workload->xvfb, "xvfb", "the browser needs no display"},
        {workload->no_draw, "no-draw", "plateau never changes what it draws"},
        {workload->mark && workload->scenario, "mark", "its scenario already ends the cycles"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        if (refusals[i].is_set)
            return files_fail(error, "%s does not apply to this page: %s", refusals[i].key,
                              refusals[i].reason);
    return true;
}

bool settings_check(const struct settings *settings, GError **error)
{
    const struct workload *workload = settings->workload;
    if (workload->page)
        return check_page(workload, error);
    if ((workload->argv || settings->script) && (workload->root || workload->scenario))
        return files_fail(error, "%s applies only to a page", workload->root ? "root" : "scenario");
    return !workload->setup || workload->drive ||
           files_fail(error, "setup runs before the first drive command, and there is none");
}
