/* annotations.c: GitHub Actions workflow commands that put findings on their source lines. */
#include "model/each.h"
#include "report/describe.h"
#include "report/report.h"
#include "report/select.h"
#include "report/terminal.h"
#include "report/text.h"

/* GitHub keeps ten errors from a step, and one workload should not use them all up. */
enum { MAX_PER_WORKLOAD = 3 };

#define MESSAGE_SPECIALS "%\n"
#define PROPERTY_SPECIALS "%\n:,"

static void append_escaped(GString *out, const char *text, const char *specials)
{
    g_autofree char *printable = text_printable(text);
    for (const char *at = g_strchomp(printable); *at; at++) {
        if (strchr(specials, *at))
            g_string_append_printf(out, "%%%02X", *at);
        else
            g_string_append_c(out, *at);
    }
}

/* NULL for a file outside the repository, which GitHub could not show. */
static char *repository_path(const char *file, const char *workspace)
{
    g_autofree char *root = g_canonicalize_filename(workspace ? workspace : ".", NULL);
    g_autofree char *prefix = g_build_filename(root, "/", NULL);
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    return g_str_has_prefix(path, prefix) ? g_strdup(path + strlen(prefix)) : NULL;
}

static bool append_place(GString *out, const struct frame *frame, const char *workspace)
{
    g_autofree char *path =
        frame && frame->file && frame->line > 0 ? repository_path(frame->file, workspace) : NULL;
    if (!path)
        return false;
    g_string_append(out, "file=");
    append_escaped(out, path, PROPERTY_SPECIALS);
    g_string_append_printf(out, ",line=%d,", frame->line);
    return true;
}

static bool append_first_place(GString *out, const GPtrArray *stack, const char *workspace)
{
    FOR_EACH (struct frame, frame, stack)
        if (append_place(out, frame, workspace))
            return true;
    return false;
}

static void append_message(GString *out, const struct result *result, enum verdict verdict,
                           const char *message)
{
    g_string_append_printf(out, "title=plateau %s in ", verdict_name(verdict));
    append_escaped(out, result->workload, PROPERTY_SPECIALS);
    g_string_append(out, "::");
    append_escaped(out, message, MESSAGE_SPECIALS);
    g_string_append_c(out, '\n');
}

static void append_result(GString *out, const struct result *result, const char *workspace)
{
    if (result->verdict == VERDICT_ERROR || result->findings->len == 0) {
        g_autofree char *failure = describe_failure(result);
        g_string_append(out, "::error ");
        append_message(out, result, result->verdict, failure);
        return;
    }
    for (guint i = 0; i < MIN(result->findings->len, MAX_PER_WORKLOAD); i++) {
        const struct finding *finding = result->findings->pdata[i];
        g_autofree char *message = terminal_finding(finding);
        g_string_append(out, "::error ");
        if (!append_place(out, select_blamed_frame(finding), workspace) &&
            !append_first_place(out, select_blamed_stack(finding), workspace))
            append_first_place(out, finding->stack, workspace);
        append_message(out, result, finding->verdict, message);
    }
}

char *report_annotations(const GPtrArray *results, const char *workspace)
{
    GString *out = g_string_new(NULL);
    FOR_EACH (struct result, result, results)
        if (result->verdict != VERDICT_PASS)
            append_result(out, result, workspace);
    return g_string_free(out, FALSE);
}
