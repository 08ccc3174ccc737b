/* command_diff.c: `plateau diff`. */
#include "cli/commands.h"
#include "files/result_file.h"
#include "model/each.h"
#include "report/report.h"

/* Two files of one result each are compared whatever their names. */
static const struct result *find_match(const GPtrArray *among, const GPtrArray *own,
                                       const struct result *result)
{
    FOR_EACH (struct result, other, among)
        if (g_str_equal(other->workload, result->workload) || (among->len == 1 && own->len == 1))
            return other;
    return NULL;
}

enum status command_diff(const struct options *options)
{
    if (options->command || options->paths->len != 2)
        return console_complain("name two result files, as written by `plateau run --json`");
    const char *first = options->paths->pdata[0], *second = options->paths->pdata[1];
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) before = results_create(), after = results_create();
    if (!results_load(first, before, &error) || !results_load(second, after, &error))
        return console_complain("%s", error->message);

    guint compared = 0;
    enum status status = STATUS_PASS;
    FOR_EACH (struct result, result, before) {
        const struct result *other = find_match(after, before, result);
        if (!other) {
            console_print("%s: only in %s\n", result->workload, first);
            continue;
        }
        compared++;
        const struct result *failed = !result_was_measured(result)  ? result
                                      : !result_was_measured(other) ? other
                                                                    : NULL;
        g_autofree char *text = failed ? NULL : report_diff(result, other);
        if (failed) {
            console_print("%s: could not be judged in %s, so there is nothing to compare\n",
                          failed->workload, failed == result ? first : second);
            status = STATUS_UNJUDGED;
        } else {
            console_print("%s", text);
        }
    }
    FOR_EACH (struct result, result, after)
        if (!find_match(before, after, result))
            console_print("%s: only in %s\n", result->workload, second);
    return compared ? status
                    : console_complain("%s and %s have no workload in common", first, second);
}
