/* outputs.c: checks and writes the report files. */
#include "cli/outputs.h"

#include "cli/plan.h"
#include "files/result_file.h"
#include "files/workload_file.h"
#include "model/each.h"
#include "report/report.h"

#include <stdlib.h>
#include <sys/stat.h>

static char *(*const renderers[OUTPUT_COUNT])(const GPtrArray *results) = {
    [OUTPUT_JSON] = results_format,
    [OUTPUT_JUNIT] = report_junit,
    [OUTPUT_MARKDOWN] = report_markdown,
    [OUTPUT_HTML] = report_html,
    [OUTPUT_GITHUB_BENCHMARK] = report_benchmark,
    [OUTPUT_BENCHER] = report_bencher,
    [OUTPUT_BENCHER_V0] = report_bencher_v0,
};

static bool is_stdout(const char *path)
{
    return g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout");
}

/* The same text for every name of one file, whether it exists yet or not. NULL for a device. */
static char *identify(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISREG(status.st_mode)
                   ? g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
                   : NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *name = g_path_get_basename(path);
    return g_build_filename(real ? real : folder, name, NULL);
}

static bool check_apart(GHashTable *outputs, const char *input, GError **error)
{
    g_autofree char *identity = input ? identify(input) : NULL;
    const char *output = identity ? g_hash_table_lookup(outputs, identity) : NULL;
    return !output || files_fail(error, "the report %s would overwrite %s, which this command uses",
                                 output, input);
}

static bool check_job(GHashTable *outputs, const struct job *job, GError **error)
{
    const struct workload *workload = job->workload;
    if (!check_apart(outputs, job->path, error) ||
        !check_apart(outputs, workload ? workload->baseline_path : NULL, error))
        return false;
    if (!workload)
        return true;
    g_autofree char *page =
        workload->page ? g_strndup(workload->page, strcspn(workload->page, "?#")) : NULL;
    g_autofree char *index = page ? g_build_filename(page, "index.html", NULL) : NULL;
    char *page_files[] = {page, index, workload->scenario, NULL};
    for (char **word = page ? page_files : workload->argv; word && *word; word++) {
        g_autofree char *path = g_canonicalize_filename(*word, workload->cwd);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !check_apart(outputs, path, error))
            return false;
    }
    return true;
}

/* `--json workloads/` followed by a wildcard makes the first workload the report. */
static bool check_expendable(const char *path, GError **error)
{
    bool candidate = disk_is_json(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GString) text = candidate ? disk_read(path, WORKLOAD_MAX_BYTES, NULL) : NULL;
    g_autoptr(cJSON) root = text ? cJSON_Parse(text->str) : NULL;
    bool workload = cJSON_HasObjectItem(root, "script") || cJSON_HasObjectItem(root, "command") ||
                    cJSON_HasObjectItem(root, "page");
    return !(workload || cJSON_HasObjectItem(root, "environments")) ||
           files_fail(error, "a report would overwrite %s, which is a %s", path,
                      workload ? "workload" : "baseline");
}

bool outputs_prepare(const struct options *options, const GPtrArray *jobs, GError **error)
{
    if (options->outputs[OUTPUT_RECORDING] && jobs && jobs->len > 1)
        return files_fail(error, "--recording saves one run, and there are %u workloads",
                          jobs->len);
    g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int format = 0; format < OUTPUT_COUNT; format++) {
        const char *path = options->outputs[format];
        if (!path)
            continue;
        if (is_stdout(path))
            console_yield_stdout();
        else if (!disk_check_writable(path, error) || !check_expendable(path, error))
            return false;
        char *identity = is_stdout(path) ? g_strdup("-") : identify(path);
        if (identity && !g_hash_table_insert(outputs, identity, (char *)path))
            return files_fail(error, "two reports would be written to %s", path);
    }
    if (g_hash_table_size(outputs) == 0)
        return true;
    FOR_EACH (char, path, options->paths)
        if (!check_apart(outputs, path, error))
            return false;
    for (guint i = 0; jobs && i < jobs->len; i++)
        if (!check_job(outputs, jobs->pdata[i], error))
            return false;
    return true;
}

enum status outputs_write_text(const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;
    if (is_stdout(path))
        fputs(text, stdout);
    else if (!disk_write(path, text, &error))
        return console_complain("%s", error->message);
    return STATUS_PASS;
}

enum status outputs_write(const struct options *options, const GPtrArray *results)
{
    enum status status = STATUS_PASS;
    for (int format = 0; format < OUTPUT_COUNT; format++) {
        if (!options->outputs[format] || !renderers[format])
            continue;
        g_autofree char *text = renderers[format](results);
        status = status_combine(status, outputs_write_text(options->outputs[format], text));
    }
    return status;
}

void outputs_print_closing(const GPtrArray *results)
{
    FILE *stream = console_stream();
    g_autofree char *summary = report_summary(results, report_wants_color(stream));
    if (*summary)
        fprintf(stream, "\n%s", summary);
    if (g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") == 0) {
        g_autofree char *annotations = report_annotations(results, g_getenv("GITHUB_WORKSPACE"));
        fputs(annotations, stream);
    }
    fflush(stream);
}
