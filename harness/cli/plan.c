/* plan.c: lists the workloads, and reads them and their baselines. */
#include "cli/plan.h"

#include "cli/baselines.h"
#include "cli/console.h"
#include "cli/parts.h"
#include "files/baseline_file.h"
#include "files/workload_file.h"
#include "model/each.h"

#include <string.h>

static void destroy_job(void *data)
{
    struct job *job = data;
    g_free(job->name);
    g_free(job->path);
    g_free(job->arguments);
    workload_destroy(job->workload);
    baseline_destroy(job->baseline);
    g_free(job->fault);
    g_free(job);
}

static struct job *add_job(GPtrArray *jobs, const struct options *options, const char *path)
{
    struct job *job = g_new0(struct job, 1);
    g_ptr_array_add(jobs, job);
    job->path = g_strdup(path);
    const char *source = options->command ? options->command[0] : path;
    job->name =
        options->name ? g_strdup(options->name) : workload_name_subject(source, options->page);
    if (path && !options->name && disk_is_json(job->name))
        job->name[strlen(job->name) - strlen(".json")] = '\0';

    GString *arguments = g_string_new(options->repeated->str);
    if (source)
        console_append_word(arguments, path ? path : "--");
    for (char **word = options->command; word && *word; word++)
        console_append_word(arguments, *word);
    job->arguments = g_string_free(arguments, FALSE);
    return job;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool add_folder(GPtrArray *jobs, const struct options *options, const char *folder,
                       GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        /* Editors and macOS leave hidden files of the same suffix. */
        if (*name != '.' && disk_is_json(name) && !g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    if (paths->len == 0)
        return files_fail(error, "%s has no workload: no *.json file lies directly in it", folder);
    g_ptr_array_sort(paths, compare_paths);
    FOR_EACH (char, path, paths)
        add_job(jobs, options, path);
    return true;
}

static bool list_jobs(GPtrArray *jobs, const struct options *options, GError **error)
{
    if (options->command && options->paths->len)
        return files_fail(error, "give workloads or a command after --, not both; \"%s\" is extra",
                          (char *)options->paths->pdata[0]);
    if (!options->command && !options->page && !options->paths->len)
        return files_fail(
            error, "name a workload file, a folder of them, a --page, or a command after --");
    if (options->command || options->page)
        add_job(jobs, options, NULL);
    FOR_EACH (char, path, options->paths) {
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            add_job(jobs, options, path);
        else if (!add_folder(jobs, options, path, error))
            return false;
    }
    return true;
}

static bool check_names(const GPtrArray *jobs, GError **error)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (struct job, job, jobs) {
        const char *other = g_hash_table_lookup(paths, job->name);
        if (other)
            return files_fail(error,
                              "two workloads have the name \"%s\", and would share a baseline: %s "
                              "and %s",
                              job->name, other, job->path);
        g_hash_table_insert(paths, job->name, job->path);
    }
    return true;
}

static bool runs_script(const struct job *job)
{
    return job->path && job->workload && job->workload->argv &&
           g_str_equal(job->workload->argv[0], part_path(PART_ENGINE));
}

static bool load_workload(struct job *job, const struct options *options, GError **error)
{
    if (!job->path) {
        job->workload = workload_from_command(options->command, options->work, error);
        return job->workload != NULL;
    }
    struct workload_params params = {.options = options->work,
                                     .engine_path = part_path(PART_ENGINE)};
    job->workload = workload_load(job->path, &params, error);
    if (job->workload)
        return baselines_check_name(job->name, error);

    bool program = g_file_test(job->path, G_FILE_TEST_IS_EXECUTABLE);
    if (g_regex_match_simple("^https?://|\\.html?([?#]|$)", job->path, G_REGEX_RAW, 0)) {
        g_clear_error(error);
        files_fail(error, "%s is not a workload file; a page goes after --page", job->path);
    } else if (!disk_is_json(job->path) && (program || g_str_has_suffix(job->path, ".js"))) {
        g_clear_error(error);
        files_fail(error, "%s is not a workload file; %s", job->path,
                   program ? "a program goes after --" : "name it as the \"script\" of one");
    }
    return false;
}

static bool load_job(struct job *job, const struct options *options, GError **error)
{
    if (!load_workload(job, options, error))
        return false;
    struct workload *workload = job->workload;
    workload->is_brief = options->id == COMMAND_RUN && !options->outputs[OUTPUT_JSON] &&
                         !options->outputs[OUTPUT_HTML];
    if (!job->path && !options->name)
        return true;
    workload->name = g_strdup(job->name);
    job->overridden = runs_script(job) && options_find_work(options, "params");
    if (job->overridden)
        return true;
    g_autofree char *start = g_path_get_dirname(job->path ? job->path : ".");
    workload->baseline_path = baselines_locate(options->baselines, start, job->name);
    return baseline_load(workload->baseline_path, &job->baseline, error);
}

static bool check_script_options(const GPtrArray *jobs, const struct options *options,
                                 GError **error)
{
    FOR_EACH (struct job, job, jobs)
        if (runs_script(job) || job->fault)
            return true;
    bool param = options_find_work(options, "params");
    return !(param || options_find_work(options, "backend")) ||
           files_fail(error, "%s applies only to a workload with a \"script\"",
                      param ? "--param" : "--backend");
}

GPtrArray *plan_create(const struct options *options, GError **error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(destroy_job);
    if (!list_jobs(jobs, options, error) || !check_names(jobs, error))
        return NULL;

    /* Dealt out in turn, since neighbours in the list tend to cost the same. */
    GPtrArray *shard = g_ptr_array_new_with_free_func(destroy_job);
    g_ptr_array_set_free_func(jobs, NULL);
    for (guint i = 0; i < jobs->len; i++) {
        if (i % options->shard_count == (guint)options->shard - 1)
            g_ptr_array_add(shard, jobs->pdata[i]);
        else
            destroy_job(jobs->pdata[i]);
    }
    FOR_EACH (struct job, job, shard) {
        g_autoptr(GError) fault = NULL;
        if (!load_job(job, options, &fault))
            job->fault = g_strdup(fault->message);
    }
    /* A shard may lack the scripts that the whole list has. */
    if (options->shard_count == 1 && !check_script_options(shard, options, error))
        g_clear_pointer(&shard, g_ptr_array_unref);
    return shard;
}
