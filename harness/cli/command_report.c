/* command_report.c: `plateau report`. */
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "files/result_file.h"
#include "model/each.h"

bool report_load_results(const struct options *options, GPtrArray *results, GError **error)
{
    if (options->command || options->paths->len == 0)
        return files_fail(error, "name the result files, as written by `plateau run --json`");
    FOR_EACH (char, path, options->paths)
        if (!results_load(path, results, error))
            return false;
    return results->len > 0 || files_fail(error, "these files hold no result");
}

enum status report_results(const struct options *options, const GPtrArray *results)
{
    enum status status = outputs_write(options, results);
    FOR_EACH (struct result, result, results) {
        g_autoptr(GString) text = g_string_new(result == results->pdata[0] ? "" : "\n");
        batch_append_report(text, result);
        fputs(text->str, console_stream());
        status = status_combine(status, status_of_result(result));
    }
    outputs_print_closing(results);
    return status;
}

enum status command_report(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) results = results_create();
    if (!outputs_prepare(options, NULL, &error) || !report_load_results(options, results, &error))
        return console_complain("%s", error->message);
    return report_results(options, results);
}
