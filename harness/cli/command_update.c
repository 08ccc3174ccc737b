/* command_update.c: `plateau update`, from a run or from result files. */
#include "cli/baselines.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "files/baseline_file.h"
#include "files/result_file.h"
#include "judge/coverage.h"
#include "judge/update.h"
#include "model/each.h"
#include "report/report.h"

#include <string.h>

struct edit {
    const struct result *result;
    GPtrArray *changes;
    bool first;
    const char *refusal;
};

static bool edit_baseline(struct baseline *baseline, void *data)
{
    struct edit *edit = data;
    edit->first = g_tree_nnodes(baseline->metrics) == 0 && baseline->screens->len == 0;
    /* Asked here, since the result may have been judged against another baseline, or none. */
    edit->refusal = coverage_lost_screen(edit->result, baseline);
    if (edit->refusal)
        return false;
    edit->changes = update_apply(baseline, edit->result);
    return edit->changes->len > 0;
}

static enum status record(const struct result *result, const char *path, GString *lines)
{
    struct edit edit = {.result = result};
    g_autoptr(GError) error = NULL;
    bool written = baseline_update(path, edit_baseline, &edit, &error);
    g_autoptr(GPtrArray) changes = edit.changes;
    if (!written || edit.refusal) {
        g_string_append_printf(lines, "not recorded: %s\n",
                               written ? edit.refusal : error->message);
        return written ? STATUS_UNJUDGED : STATUS_USAGE;
    }
    const char *action = edit.first ? "recorded" : "updated";
    g_string_append_printf(lines, "%s %s\n", changes->len ? action : "unchanged:", path);
    /* Most programs never use most kinds of object, and their zeros would bury the rest. */
    FOR_EACH (char, change, changes)
        if (!edit.first || !strstr(change, UPDATE_UNUSED))
            g_string_append_printf(lines, "  %s\n", change);
    return STATUS_PASS;
}

enum status update_baseline(const struct options *options, const struct result *result,
                            const char *path, GString *text)
{
    g_autoptr(GString) lines = g_string_new("");
    g_string_printf(lines, "%s: ", result->workload);
    g_autofree char *refusal = update_refusal(result, options->accept_growth);
    enum status status;
    if (refusal) {
        batch_append_report(text, result);
        g_string_append_c(text, '\n');
        g_string_append_printf(lines, "not recorded: %s\n", refusal);
        status = result->verdict == VERDICT_PASS ? STATUS_USAGE : status_of_result(result);
    } else {
        status = record(result, path, lines);
    }
    g_autofree char *safe = report_safe_text(lines->str);
    g_string_append(text, safe);
    return status;
}

static enum status update_from_files(const struct options *options)
{
    if (options->work->child || options->name || options->shard_count > 1)
        return console_complain("--from runs nothing, so it takes only --baselines, "
                                "--accept-growth and the reports");
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) results = results_create();
    if (!outputs_prepare(options, NULL, &error) || !report_load_results(options, results, &error))
        return console_complain("%s", error->message);
    FOR_EACH (struct result, result, results)
        if (result->baseline_path && !baselines_check_name(result->workload, &error))
            return console_complain("%s", error->message);

    enum status status = outputs_write(options, results);
    FOR_EACH (struct result, result, results) {
        g_autofree char *path =
            result->baseline_path ? baselines_locate_for_result(options->baselines, result) : NULL;
        g_autoptr(GString) text = g_string_new(result == results->pdata[0] ? "" : "\n");
        status = status_combine(status, update_baseline(options, result, path, text));
        fputs(text->str, console_stream());
    }
    return status;
}

static enum status conclude(const struct options *options, const struct job *job,
                            struct result *result, GString *text)
{
    return update_baseline(options, result, job->workload->baseline_path, text);
}

enum status command_update(const struct options *options)
{
    if (options->from)
        return update_from_files(options);
    if ((options->command || options->page) && !options->name)
        return console_complain("a %s needs --name NAME, which names its baseline",
                                options->page ? "page" : "command");
    g_autoptr(GPtrArray) results = results_create();
    return batch_run_arguments(options, conclude, results);
}
