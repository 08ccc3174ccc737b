/* command_init.c: `plateau init`, which writes a project's first workload and baseline. */
#include "cli/baselines.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "files/result_file.h"

#include <stdlib.h>

#define WORKLOADS "workloads"

/* The way from workloads/ back to the current folder, where the command was typed. */
static char *find_way_back(void)
{
    return g_file_test(WORKLOADS, G_FILE_TEST_IS_SYMLINK) ? realpath(".", NULL) : g_strdup("..");
}

static char *format_workload(const struct options *options)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON *command = options->command ? cJSON_AddArrayToObject(root, "command") : NULL;
    for (char **word = options->command; word && *word; word++)
        cJSON_AddItemToArray(command, cJSON_CreateString(*word));
    g_autofree char *cwd = find_way_back();
    cJSON_AddStringToObject(root, "cwd", cwd);
    for (const cJSON *item = options->work->child; item; item = item->next)
        cJSON_AddItemToObject(root, item->string, cJSON_Duplicate(item, true));
    return json_format(root);
}

static char *workload_path(const char *name)
{
    return g_strdup_printf(WORKLOADS "/%s.json", name);
}

static enum status conclude(const struct options *options, const struct job *job G_GNUC_UNUSED,
                            struct result *result, GString *text)
{
    batch_append_report(text, result);
    bool accepted = result->verdict == VERDICT_LEAK && options->accept_growth;
    return accepted && !result_over_budget(result) ? STATUS_PASS : status_of_result(result);
}

static void print_next_step(const struct options *options, const char *path,
                            const struct result *result, enum status status)
{
    g_autoptr(GString) place = g_string_new("");
    if (options->baselines) {
        console_append_word(place, "--baselines");
        console_append_word(place, options->baselines);
    }
    console_append_word(place, status == STATUS_PASS ? WORKLOADS : path);
    if (status == STATUS_PASS) {
        console_print("\nNext, commit both files and have CI run:\n  plateau run%s\n", place->str);
        return;
    }
    console_print("\nNo baseline was recorded. Once that is fixed, record one with:\n"
                  "  plateau update%s\n",
                  place->str);
    if (result->verdict == VERDICT_LEAK)
        console_print("Or accept the leak for now, so that only faster growth fails:\n"
                      "  plateau update --accept-growth%s\n",
                      place->str);
}

static enum status record_first(const struct options *options, const struct result *result)
{
    g_autoptr(GString) text = g_string_new("");
    enum status status = update_baseline(options, result, result->baseline_path, text);
    if (status == STATUS_PASS)
        console_print("Wrote %s\n", result->baseline_path);
    else
        fputs(text->str, console_stream());
    return status;
}

static enum status initialise(const struct options *options, const char *path, const char *text)
{
    /* This project's own folder, even if one lies further up. */
    struct options here = *options;
    here.baselines = options->baselines ? options->baselines : "baselines";
    g_autofree char *baseline = baselines_locate(here.baselines, ".", options->name);
    if (disk_exists(path) || disk_exists(baseline))
        return console_complain("%s exists already, and init overwrites nothing; choose another "
                                "--name, or use `plateau update`",
                                disk_exists(path) ? path : baseline);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) jobs = plan_create(&here, &error);
    if (!jobs)
        return console_complain("%s", error->message);

    g_autoptr(GPtrArray) results = results_create();
    enum status status = batch_run(options, jobs, conclude, results);
    if (status != STATUS_PASS && status != STATUS_FAILED) {
        console_print("\nNothing was written, as the run could not be judged.\n");
        return status;
    }
    if (!disk_make_folder(WORKLOADS, &error) || !disk_create(path, text, &error))
        return console_complain("%s", error->message);
    console_print("\nWrote %s\n", path);
    if (status == STATUS_PASS)
        status = record_first(options, results->pdata[0]);
    print_next_step(options, path, results->pdata[0], status);
    return status;
}

enum status command_init(const struct options *options)
{
    if (!(options->command || options->page) || !options->name || options->paths->len)
        return console_complain("init needs a name and a command: plateau init --name NAME "
                                "[options] -- COMMAND, or --page FILE in its place");
    g_autofree char *path = workload_path(options->name);
    g_autofree char *text = format_workload(options);
    if (!g_utf8_validate(text, -1, NULL))
        return console_complain("a workload file can hold only UTF-8, and this command is not");
    return initialise(options, path, text);
}
