/* batch.c: a pool of threads that measure, and one that prints. */
#include "cli/batch.h"

#include "cli/measure.h"
#include "cli/outputs.h"
#include "cli/parts.h"
#include "report/report.h"

struct batch {
    struct run_params params;
    bool saves_recording;
    struct progress *progress;
    GMutex lock;
    GCond finished;
};

struct task {
    struct batch *batch;
    const struct job *job;
    char *recording;       /* As text, if it is to be saved. */
    struct result *result; /* Under the batch's lock. NULL until it has finished. */
};

struct run_params batch_run_params(void)
{
    return (struct run_params){
        .probe_path = part_path(PART_PROBE),
        .keeper_path = part_path(PART_KEEPER),
        .cancel_fd = console_catch_interrupts(),
    };
}

void batch_append_report(GString *text, const struct result *result)
{
    g_autofree char *report = report_terminal(result, report_wants_color(console_stream()));
    g_string_append(text, report);
}

static void show_cycle(int cycle, int total, void *data)
{
    const struct task *task = data;
    progress_update(task->batch->progress, task->job->name, cycle, total);
}

static struct result *measure(struct task *task)
{
    const struct job *job = task->job;
    if (job->fault || console_interrupted()) {
        struct result *result = result_create(job->name);
        result_fail(result, "%s", job->fault ? job->fault : "interrupted before it started");
        result->fault = job->fault ? FAULT_INPUT : FAULT_RUN;
        return result;
    }
    struct run_params params = task->batch->params;
    params.progress = show_cycle;
    params.progress_data = task;
    show_cycle(0, job->workload->cycles, task);
    struct result *result =
        measure_workload(job->workload, job->baseline, &params,
                         task->batch->saves_recording ? &task->recording : NULL);
    result->baseline_path = g_strdup(job->workload->baseline_path);
    return result;
}

static void run_task(void *data, void *unused G_GNUC_UNUSED)
{
    struct task *task = data;
    struct batch *batch = task->batch;
    struct result *result = measure(task);
    progress_finish(batch->progress, task->job->name);
    g_mutex_lock(&batch->lock);
    task->result = result;
    g_cond_signal(&batch->finished);
    g_mutex_unlock(&batch->lock);
}

static struct result *await(struct task *task)
{
    struct batch *batch = task->batch;
    g_mutex_lock(&batch->lock);
    while (!task->result)
        g_cond_wait(&batch->finished, &batch->lock);
    g_mutex_unlock(&batch->lock);
    return task->result;
}

static enum status complain(struct progress *progress, const struct job *job)
{
    g_autofree char *line = g_strdup_printf("plateau: %s\n", job->fault);
    g_autofree char *safe = report_safe_text(line);
    progress_print(progress, stderr, safe);
    return STATUS_USAGE;
}

enum status batch_run(const struct options *options, const GPtrArray *jobs,
                      batch_conclude_fn conclude, GPtrArray *results)
{
    if (jobs->len == 0)
        console_print("Shard %d/%d has no workload.\n", options->shard, options->shard_count);
    struct batch batch = {.params = batch_run_params(),
                          .saves_recording = options->outputs[OUTPUT_RECORDING]};
    batch.params.pictures = options->outputs[OUTPUT_HTML] != NULL;
    g_autoptr(GError) error = NULL;
    int threads = CLAMP((int)jobs->len, 1, options->jobs);
    GThreadPool *pool = g_thread_pool_new(run_task, NULL, threads, TRUE, &error);
    if (error)
        return console_complain("cannot run %d workloads at once: %s", threads, error->message);
    batch.progress = progress_create((int)jobs->len);
    g_mutex_init(&batch.lock);
    g_cond_init(&batch.finished);

    struct task *tasks = g_new0(struct task, jobs->len);
    for (guint i = 0; i < jobs->len; i++) {
        tasks[i] = (struct task){.batch = &batch, .job = jobs->pdata[i]};
        g_thread_pool_push(pool, &tasks[i], NULL);
    }
    enum status status = STATUS_PASS;
    bool printed = false;
    for (guint i = 0; i < jobs->len; i++) {
        const struct job *job = tasks[i].job;
        struct result *result = await(&tasks[i]);
        g_ptr_array_add(results, result);
        if (job->fault) {
            status = status_combine(status, complain(batch.progress, job));
            continue;
        }
        g_autoptr(GString) text = g_string_new(printed ? "\n" : "");
        status = status_combine(status, conclude(options, job, result, text));
        progress_print(batch.progress, console_stream(), text->str);
        printed = true;
        g_autofree char *recording = tasks[i].recording;
        if (recording)
            status = status_combine(
                status, outputs_write_text(options->outputs[OUTPUT_RECORDING], recording));
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    g_free(tasks);
    progress_destroy(batch.progress);
    g_cond_clear(&batch.finished);
    g_mutex_clear(&batch.lock);
    return status;
}

enum status batch_run_arguments(const struct options *options, batch_conclude_fn conclude,
                                GPtrArray *results)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) jobs = plan_create(options, &error);
    if (!jobs || !outputs_prepare(options, jobs, &error))
        return console_complain("%s", error->message);

    enum status status = batch_run(options, jobs, conclude, results);
    return status_combine(status, outputs_write(options, results));
}
