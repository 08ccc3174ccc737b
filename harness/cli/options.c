/* options.c: the table of options, and their parser.
 *
 * getopt takes abbreviations and GOption converts by locale, and neither names the nearest option
 * or keeps a second `--` for the program. */
#include "cli/options.h"

#include "cli/baselines.h"
#include "cli/console.h"
#include "files/workload_file.h"
#include "model/nearest.h"

#include <stdlib.h>
#include <string.h>

enum {
    MEASURING = COMMAND_RUN | COMMAND_UPDATE,
    DESCRIBING = MEASURING | COMMAND_INIT,
    JUDGING = DESCRIBING | COMMAND_JUDGE,
    REPORTING = MEASURING | COMMAND_REPORT | COMMAND_JUDGE,
    MAX_JOBS = 256,
};

static void set_member(cJSON *object, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemToObject(object, key, value);
}

static cJSON *container(struct options *options, const char *key, cJSON *(*create)(void))
{
    if (!options_find_work(options, key))
        cJSON_AddItemToObject(options->work, key, create());
    return cJSON_GetObjectItemCaseSensitive(options->work, key);
}

/* What is no number stays text, for the key's own check to take or refuse. */
static cJSON *number_or_text(const char *text)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    return end > text && !*end ? cJSON_CreateNumber(number) : cJSON_CreateString(text);
}

/* A path is typed from the user's folder, but the engine starts in the workload's. */
static cJSON *parameter(const char *text)
{
    g_autofree char *path = strpbrk(text, "/.") ? realpath(text, NULL) : NULL;
    return cJSON_CreateRaw(path ? path : text);
}

#define TAKER(function)                                                                      \
    static bool function(struct options *options, const struct option *option G_GNUC_UNUSED, \
                         const char *value G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)

static bool add_pair(cJSON *object, const struct option *option, const char *pair,
                     cJSON *(*convert)(const char *), GError **error)
{
    const char *equals = strchr(pair, '=');
    if (!equals || equals == pair)
        return files_fail(error, "--%s needs %s, not \"%s\"", option->name, option->value, pair);
    g_autofree char *key = g_strndup(pair, equals - pair);
    set_member(object, key, convert(equals + 1));
    return true;
}

TAKER(take_flag)
{
    set_member(options->work, option->name, cJSON_CreateTrue());
    return true;
}

TAKER(take_text)
{
    set_member(options->work, option->name, cJSON_CreateString(value));
    return true;
}

TAKER(take_number)
{
    set_member(options->work, option->name, number_or_text(value));
    return true;
}

TAKER(take_ignore)
{
    return cJSON_AddItemToArray(container(options, "ignore", cJSON_CreateArray),
                                cJSON_CreateString(value));
}

TAKER(take_limit)
{
    return add_pair(container(options, option->name, cJSON_CreateObject), option, value,
                    number_or_text, error);
}

TAKER(take_env)
{
    return add_pair(container(options, "env", cJSON_CreateObject), option, value,
                    cJSON_CreateString, error);
}

TAKER(take_param)
{
    return add_pair(container(options, "params", cJSON_CreateObject), option, value, parameter,
                    error);
}

TAKER(take_name)
{
    options->name = value;
    return baselines_check_name(value, error);
}

TAKER(take_baselines)
{
    options->baselines = value;
    return true;
}

TAKER(take_accept_growth)
{
    options->accept_growth = true;
    return true;
}

TAKER(take_from)
{
    options->from = true;
    return true;
}

static bool read_count(const char *text, int most, int *out)
{
    gint64 number = 0;
    bool valid = g_ascii_string_to_signed(text, 10, 1, most, &number, NULL);
    *out = (int)number;
    return valid;
}

TAKER(take_jobs)
{
    return read_count(value, MAX_JOBS, &options->jobs) ||
           files_fail(error, "-j must be a whole number from 1 to %d", MAX_JOBS);
}

TAKER(take_shard)
{
    g_auto(GStrv) parts = g_strsplit(value, "/", 2);
    return (parts[0] && parts[1] && read_count(parts[1], G_MAXINT, &options->shard_count) &&
            read_count(parts[0], options->shard_count, &options->shard)) ||
           files_fail(error, "--shard needs I/N with I from 1 to N, such as 2/4, not \"%s\"",
                      value);
}

TAKER(take_output)
{
    options->outputs[option->format] = value;
    return true;
}

TAKER(take_help)
{
    options->help = true;
    return true;
}

const struct option option_table[] = {
    {"cycles", "N", "Run exactly N cycles", take_number, .commands = DESCRIBING,
     .heading = "Cycles"},
    {"max-cycles", "N", "Judge at 24 and go on while in doubt (96, unless the program marks)",
     take_number, .commands = DESCRIBING},
    {"mark", "REGEX", "End a cycle at each matching line of stdout or stderr", take_text,
     .commands = DESCRIBING},
    {"mark-frames", "N", "End a cycle at every Nth swap or present", take_number,
     .commands = DESCRIBING},
    {"drive", "COMMAND", "Run this shell command once per cycle", take_text,
     .commands = DESCRIBING},
    {"setup", "COMMAND", "Run this one once, before the first --drive", take_text,
     .commands = DESCRIBING},
    {"timeout", "SECONDS", "Wait no longer than this for one cycle (60)", take_number,
     .commands = DESCRIBING},

    {"open", "REGEX", "Open a screen at each matching line, named by the first capture", take_text,
     .commands = DESCRIBING, .heading = "Screens"},
    {"one-pass", NULL, "The cycles are different tests, whatever their names; judge no growth",
     take_flag, .commands = DESCRIBING},

    {"page", "FILE|URL", "Run this web page, which may have a query, in Chromium", take_text,
     .commands = DESCRIBING, .heading = "Web pages"},
    {"scenario", "FILE", "Do each cycle by calling this module's default export", take_text,
     .commands = DESCRIBING},
    {"root", "DIR", "Serve this folder instead of the page's own", take_text,
     .commands = DESCRIBING},

    {"xvfb", NULL, "Give the program a private X server", take_flag, .commands = DESCRIBING,
     .heading = "The program"},
    {"gpu", NULL, "Use the machine's own driver, not the software one", take_flag,
     .commands = DESCRIBING},
    {"no-draw", NULL, "Skip rasterising; the GPU metrics stay the same", take_flag,
     .commands = DESCRIBING},
    {"env", "KEY=VALUE", "Set an environment variable for the program", take_env,
     .commands = DESCRIBING},
    {"param", "KEY=VALUE", "Override a script's parameter; no baseline is compared", take_param,
     .commands = COMMAND_RUN},
    {"backend", "egl|osmesa", "Choose the engine's offscreen back end (egl)", take_text,
     .commands = MEASURING},

    {"allow", "METRIC=N", "Tolerate this growth per cycle, as in heap_bytes=4KiB", take_limit,
     .commands = JUDGING, .heading = "Judging"},
    {"budget", "METRIC=N", "Fail if the peak is higher, as in gpu_bytes=200MiB", take_limit,
     .commands = JUDGING},
    {"tolerance", "METRIC=N", "Tolerate this much above the baseline, or a share: 10%", take_limit,
     .commands = JUDGING},
    {"ignore", "REGEX", "Leave out objects whose label or stack matches", take_ignore,
     .commands = JUDGING},

    {"name", "NAME", "Name the result and its baseline", take_name, .commands = JUDGING,
     .heading = "Baselines"},
    {"baselines", "DIR", "Keep baselines here instead of in the nearest baselines/", take_baselines,
     .commands = JUDGING},
    {"accept-growth", NULL, "Record a leak, so that only a faster or another one fails",
     take_accept_growth, .commands = COMMAND_UPDATE | COMMAND_INIT},
    {"from", NULL, "Take the figures from result files instead of running", take_from,
     .commands = COMMAND_UPDATE},

    {"jobs", "N", "Run N workloads side by side (1)", take_jobs, .commands = MEASURING,
     .letter = 'j', .heading = "Many workloads"},
    {"shard", "I/N", "Run the Ith of N parts of the list, from 1", take_shard,
     .commands = MEASURING},

    {"json", "FILE", "Write the results, for `report` and `update --from`", take_output,
     .commands = REPORTING, .format = OUTPUT_JSON, .heading = "Reports (- is standard output)"},
    {"junit", "FILE", "Write JUnit XML", take_output, .commands = REPORTING,
     .format = OUTPUT_JUNIT},
    {"markdown", "FILE", "Write a job summary or pull-request comment", take_output,
     .commands = REPORTING, .format = OUTPUT_MARKDOWN},
    {"html", "FILE", "Write one page with charts, stacks and pictures", take_output,
     .commands = REPORTING, .format = OUTPUT_HTML},
    {"github-benchmark", "FILE", "Write levels and peaks for github-action-benchmark", take_output,
     .commands = REPORTING, .format = OUTPUT_GITHUB_BENCHMARK},
    {"bencher", "FILE", "Write levels and peaks in Bencher Metric Format 1", take_output,
     .commands = REPORTING, .format = OUTPUT_BENCHER},
    {"bencher-v0", "FILE", "The same in format 0, for older Bencher projects", take_output,
     .commands = REPORTING, .format = OUTPUT_BENCHER_V0},
    {"recording", "FILE", "Write all that one run saw, for `plateau judge`", take_output,
     .commands = MEASURING, .format = OUTPUT_RECORDING},

    {"help", NULL, "Show this help", take_help, .commands = ~0U, .letter = 'h', .heading = "Help"},
    {0},
};

const cJSON *options_find_work(const struct options *options, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(options->work, key);
}

static void fail_unknown(const char *word, enum command_id command, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct option *option = option_table; option->name; option++)
        if (option->commands & command)
            g_ptr_array_add(names, (char *)option->name);
    g_ptr_array_add(names, NULL);
    g_autofree char *typed = g_strndup(word, strcspn(word, "="));
    const char *nearest = nearest_name(typed + strspn(typed, "-"), (const char **)names->pdata);
    if (nearest)
        files_fail(error, "unknown option %s; did you mean --%s?", typed, nearest);
    else
        files_fail(error, "unknown option %s%s", typed,
                   command & DESCRIBING ? "; a program and its own options go after --" : "");
}

/* Sets `*value` to what is joined to the option, as in --cycles=9 and -j4, or to NULL. */
static const struct option *find_option(const char *word, const char **value)
{
    for (const struct option *option = option_table; option->name; option++) {
        if (word[1] == option->letter && !g_ascii_isalpha(word[2])) {
            *value = word[2] ? word + 2 : NULL;
            return option;
        }
        const char *name = word + 2;
        size_t length = strcspn(name, "=");
        if (word[1] == '-' && length == strlen(option->name) &&
            strncmp(name, option->name, length) == 0) {
            *value = name[length] ? name + length + 1 : NULL;
            return option;
        }
    }
    return NULL;
}

static bool check_command(const struct option *option, enum command_id command, GError **error)
{
    if (option->commands & command)
        return true;
    if (option->take == take_param && command == COMMAND_UPDATE)
        return files_fail(error, "update refuses --param: a baseline records the workload as its "
                                 "file has it");
    return files_fail(error, "--%s is an option of `plateau %s`, not of this command", option->name,
                      option->commands & COMMAND_RUN ? "run" : "update");
}

/* Takes the option at `*at`, and leaves that on its last word. */
static bool take_option(struct options *options, enum command_id command, char ***at,
                        GError **error)
{
    char **first = *at;
    const char *value = NULL;
    const struct option *option = find_option(*first, &value);
    if (!option) {
        fail_unknown(*first, command, error);
        return false;
    }
    if (!check_command(option, command, error))
        return false;
    if (option->take == take_from && value)
        g_ptr_array_add(options->paths, (char *)value);
    else if (!option->value && value)
        return files_fail(error, "--%s takes no value", option->name);

    if (option->value && !value && first[1] && !g_str_has_prefix(first[1], "--"))
        value = *++*at;
    if (option->value && (!value || !*value))
        return files_fail(error, "--%s needs a value: %s", option->name, option->value);

    bool describes = option->take != take_output && option->take != take_jobs &&
                     option->take != take_shard && option->take != take_accept_growth;
    for (char **word = first; describes && word <= *at; word++)
        console_append_word(options->repeated, *word);
    return option->take(options, option, value, error);
}

bool options_parse(struct options *options, enum command_id command, char **words, GError **error)
{
    *options = (struct options){
        .id = command,
        .work = cJSON_CreateObject(),
        .repeated = g_string_new(""),
        .paths = g_ptr_array_new(),
        .jobs = 1,
        .shard = 1,
        .shard_count = 1,
    };
    for (char **at = words; *at && !options->command && !options->help; at++) {
        if (g_str_equal(*at, "--"))
            options->command = at + 1;
        else if ((*at)[0] != '-' || !(*at)[1])
            g_ptr_array_add(options->paths, *at);
        else if (!take_option(options, command, &at, error))
            return false;
    }
    if (options->command && (!options->command[0] || !*options->command[0]))
        return files_fail(error, "-- needs a command after it");
    options->page = cJSON_GetStringValue(options_find_work(options, "page"));
    if (options->page && (options->command || options->paths->len))
        return files_fail(error, "--page is a workload of its own; \"%s\" is extra",
                          options->command ? options->command[0]
                                           : (char *)options->paths->pdata[0]);

    /* Checked once here, so that a bad value is not reported for each workload. */
    struct workload *trial = workload_from_command(NULL, options->work, error);
    bool valid = trial != NULL;
    workload_destroy(trial);
    return valid;
}

void options_finish(struct options *options)
{
    cJSON_Delete(options->work);
    g_string_free(options->repeated, TRUE);
    g_ptr_array_unref(options->paths);
}
