/* command_run.c: `plateau run`. */
#include "cli/baselines.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "files/result_file.h"

static bool under_ci(void)
{
    const char *value = g_getenv("CI");
    return value && (g_ascii_strcasecmp(value, "true") == 0 || g_str_equal(value, "1"));
}

static void advise_on_baseline(const struct job *job, struct result *result)
{
    const char *path = job->workload->baseline_path;
    bool passed = result->verdict == VERDICT_PASS;
    if (job->overridden) {
        result_add_notice(result, "The baseline was not compared, as --param changes the work.");
    } else if (!path) {
        if (passed && !result->one_pass)
            result_add_notice(result,
                              "Only growth was judged: a %s needs --name to have a "
                              "baseline, which `plateau update` then records.",
                              job->workload->page ? "page" : "command");
    } else if (job->baseline) {
        if (result->verdict == VERDICT_REGRESSION && !result_over_budget(result))
            result_add_notice(result, "If this is intended, record it with: plateau update%s",
                              job->arguments);
    } else if (passed && under_ci()) {
        result_fail(result,
                    "no baseline: %s is missing, and CI=true requires one\n"
                    "It passes otherwise. Record and commit one with: plateau update%s",
                    path, job->arguments);
        result->fault = FAULT_NO_BASELINE;
    } else {
        result_add_notice(result, "No baseline%s. %s: plateau update%s",
                          result->one_pass ? "" : ", so only growth was judged",
                          passed ? "Record one with" : "Once it passes, record one with",
                          job->arguments);
    }
}

static enum status conclude(const struct options *options G_GNUC_UNUSED, const struct job *job,
                            struct result *result, GString *text)
{
    if (result->verdict != VERDICT_ERROR)
        advise_on_baseline(job, result);
    batch_append_report(text, result);
    return status_of_result(result);
}

enum status command_run(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    if (!baselines_check_folder(options->baselines, &error))
        return console_complain("%s", error->message);
    g_autoptr(GPtrArray) results = results_create();
    enum status status = batch_run_arguments(options, conclude, results);
    outputs_print_closing(results);
    return status;
}
