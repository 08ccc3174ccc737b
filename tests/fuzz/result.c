/* result.c: a libFuzzer target for the result reader, and for all that trusts what it read. */
#include "files/result_file.h"
#include "judge/update.h"
#include "model/each.h"
#include "report/report.h"

static void record_twice(const struct result *result)
{
    struct baseline *baseline = baseline_create();
    g_ptr_array_unref(update_apply(baseline, result));
    g_ptr_array_unref(update_apply(baseline, result));
    baseline_destroy(baseline);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len(data, (gssize)size);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) results = results_create();
    if (!results_parse("result.json", text, results, &error)) {
        g_assert(error);
        return 0;
    }
    FOR_EACH (struct result, result, results) {
        g_free(report_terminal(result, true));
        g_autofree char *refusal = update_refusal(result, true);
        if (!refusal)
            record_twice(result);
    }
    g_free(report_summary(results, false));
    g_free(report_junit(results));
    g_free(report_markdown(results));
    g_free(report_html(results));
    g_free(report_benchmark(results));
    g_free(report_bencher(results));
    g_free(report_annotations(results, "/"));

    g_autofree char *written = results_format(results);
    results_parse("again.json", g_string_assign(text, written), results, &error);
    g_assert_no_error(error);
    return 0;
}
