/* command_judge.c: `plateau judge`. */
#include "cli/baselines.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/measure.h"
#include "cli/outputs.h"
#include "files/baseline_file.h"
#include "files/recording_file.h"
#include "files/result_file.h"

/* As for a command with --name. */
static bool find_baseline(const struct options *options, struct job *job, GError **error)
{
    struct workload *workload = job->workload;
    if (options->name) {
        g_free(workload->name);
        workload->name = g_strdup(options->name);
    }
    if (!workload->name)
        return true;
    workload->baseline_path = baselines_locate(options->baselines, ".", workload->name);
    return baselines_check_name(workload->name, error) &&
           baselines_check_folder(options->baselines, error) &&
           baseline_load(workload->baseline_path, &job->baseline, error);
}

static enum status judge(const struct options *options, struct job *job,
                         const struct recording *recording)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_ptr_array_add(jobs, job);
    if (!find_baseline(options, job, &error) || !outputs_prepare(options, jobs, &error))
        return console_complain("%s", error->message);

    const struct workload *workload = job->workload;
    struct result *result = measure_recording(recording, workload, job->baseline, NULL);
    if (workload->name) {
        g_free(result->workload);
        result->workload = g_strdup(workload->name);
    }
    g_free(result->baseline_path);
    result->baseline_path = g_strdup(workload->baseline_path);
    if (!job->baseline && result->verdict != VERDICT_ERROR)
        result_add_notice(result, "No baseline, so only growth was judged.");
    g_autoptr(GPtrArray) results = results_create();
    g_ptr_array_add(results, result);
    return report_results(options, results);
}

enum status command_judge(const struct options *options)
{
    if (options->command || options->paths->len != 1)
        return console_complain("name one recording, as written by `plateau run --recording`");
    const char *path = options->paths->pdata[0];
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = disk_read(path, RESULTS_MAX_BYTES, &error);
    struct job job = {0};
    struct recording *recording =
        text ? recording_parse(path, text, options->work, &job.workload, &error) : NULL;
    enum status status =
        recording ? judge(options, &job, recording) : console_complain("%s", error->message);
    recording_destroy(recording);
    workload_destroy(job.workload);
    baseline_destroy(job.baseline);
    return status;
}
