/* terminal.c: the report that `plateau run` prints. */
#include "report/terminal.h"

#include "model/each.h"
#include "model/screen.h"
#include "model/units.h"
#include "report/describe.h"
#include "report/report.h"
#include "report/screen_table.h"
#include "report/select.h"
#include "report/sparkline.h"
#include "report/text.h"

#include <unistd.h>

enum {
    SHOWN_FINDINGS = 5,
    SHOWN_SCRIPT_FRAMES = 3,
    /* With none of the user's, the first few only tell how a library wraps the call. */
    SHOWN_LIBRARY_FRAMES = 7,
    SHOWN_NATIVE_FRAMES = 5,
    /* Below a script's frames, native ones are the engine's plumbing. */
    SHOWN_ENGINE_FRAMES = 1,
    VALUE_COLUMN = 18,
    PAGE_WIDTH = 100,
};

/* Parameters of the terminal's Select Graphic Rendition sequence. */
#define BOLD "1"
#define DIM "2"
#define HINT "36"
static const char *const verdict_styles[] = {
    [VERDICT_PASS] = "32",
    [VERDICT_LEAK] = "31",
    [VERDICT_REGRESSION] = "33",
    [VERDICT_ERROR] = "35",
};

struct page {
    GString *text;
    bool color;
    int indent;
    const struct frame *blamed; /* Shown with its line of source. */
};

static struct page start_page(bool color, int indent)
{
    return (struct page){.text = g_string_new(NULL), .color = color, .indent = indent};
}

static char *finish_page(struct page *page)
{
    g_autofree char *text = g_string_free(page->text, FALSE);
    return text_defused(text);
}

/* All of a result's text comes through here. Pads it to `width`. `style` may be NULL. */
static void put(struct page *page, const char *style, const char *text, int width)
{
    g_autofree char *printable = text_printable_line(text);
    if (page->color && style && *text)
        g_string_append_printf(page->text, "\033[%sm%s\033[0m", style, printable);
    else
        g_string_append(page->text, printable);
    g_string_append_printf(page->text, "%*s", MAX(width - text_width(printable), 0), "");
}

static void end_line(struct page *page)
{
    g_string_append_c(page->text, '\n');
}

static void start_paragraph(struct page *page)
{
    if (page->text->len > 0)
        end_line(page);
}

static void put_line(struct page *page, const char *style, const char *text)
{
    put(page, NULL, "", *text ? page->indent : 0);
    put(page, style, text, 0);
    end_line(page);
}

static void put_row(struct page *page, const char *key, const char *style, const char *value)
{
    put(page, NULL, "", page->indent);
    put(page, DIM, key, VALUE_COLUMN - page->indent);
    put(page, style, value, 0);
    end_line(page);
}

static void put_rows(struct page *page, const char *key, const GPtrArray *values)
{
    FOR_EACH (char, value, values) {
        put_row(page, key, NULL, value);
        key = "";
    }
}

/* Joins `items` into as few rows as fit the page. */
static void put_list(struct page *page, const char *key, const GPtrArray *items)
{
    g_autoptr(GString) row = g_string_new(NULL);
    for (guint i = 0; i < items->len; i++) {
        const char *item = items->pdata[i];
        if (row->len && VALUE_COLUMN + text_width(row->str) + text_width(item) + 2 > PAGE_WIDTH) {
            put_row(page, key, NULL, row->str);
            g_string_truncate(row, 0);
            key = "";
        }
        g_string_append_printf(row, "%s%s%s", row->len ? " " : "", item,
                               i + 1 < items->len ? "," : "");
    }
    if (row->len)
        put_row(page, key, NULL, row->str);
}

static void put_verdict(struct page *page, enum verdict verdict, int width)
{
    g_autofree char *word = g_ascii_strup(verdict_name(verdict), -1);
    g_autofree char *style = g_strconcat(BOLD ";", verdict_styles[verdict], NULL);
    put(page, style, word, width);
}

static void put_source_line(struct page *page, const struct frame *frame)
{
    g_auto(GStrv) lines = text_output_lines(frame->source ? frame->source : "");
    int64_t index = (int64_t)frame->line - frame->source_line;
    if (index < 0 || index >= g_strv_length(lines))
        return;
    g_autofree char *line = g_strconcat("  > ", g_strstrip(lines[index]), NULL);
    /* A longer one is generated or minified. */
    if (text_width(line) <= PAGE_WIDTH)
        put_row(page, "", BOLD, line);
}

static void put_frames(struct page *page, const char *key, const GPtrArray *stack, guint from,
                       guint count)
{
    const struct frame *first_to_open = stack_blamed_frame(stack);
    for (guint i = from; i < MIN(from + count, stack->len); i++) {
        g_autofree char *frame = describe_frame(stack->pdata[i]);
        put_row(page, i == from ? key : "", stack->pdata[i] == first_to_open ? NULL : DIM, frame);
        if (stack->pdata[i] == page->blamed)
            put_source_line(page, page->blamed);
    }
}

static void put_origin(struct page *page, const struct finding *finding)
{
    g_autoptr(GPtrArray) stack = select_own_frames(finding->stack);
    const char *key = describe_origin(finding);
    guint native = select_native_depth(stack);
    put_frames(page, key, stack, 0,
               MIN(native, native < stack->len ? SHOWN_ENGINE_FRAMES : SHOWN_NATIVE_FRAMES));
    bool is_all_libraries = stack->len > 0 && ((const struct frame *)stack->pdata[0])->library;
    put_frames(page, native ? "called from" : key, stack, native,
               is_all_libraries ? SHOWN_LIBRARY_FRAMES : SHOWN_SCRIPT_FRAMES);
    g_autofree char *inside = describe_inside(finding);
    if (inside)
        put_row(page, "inside", DIM, inside);
    if (finding->no_script)
        put_row(page, "no script", NULL, finding->no_script);
}

static void put_holder_site(struct page *page, const char *key, const GPtrArray *whole)
{
    g_autoptr(GPtrArray) stack = select_own_frames(whole);
    guint native = select_native_depth(stack);
    if (native < stack->len)
        put_frames(page, key, stack, native, SHOWN_SCRIPT_FRAMES);
    else
        put_frames(page, key, stack, 0, SHOWN_NATIVE_FRAMES);
}

static void put_holders(struct page *page, const GPtrArray *chain)
{
    if (chain->len == 0)
        return;
    const struct holder *outermost = chain->pdata[0];
    g_autofree char *name = describe_holder(outermost);
    put_row(page, "held by", NULL, name);
    if (select_creation_matters(outermost))
        put_holder_site(page, "created at", outermost->stack);
    if (select_retain_matters(outermost))
        put_holder_site(page, describe_retain(outermost), outermost->retained_at);

    g_autoptr(GString) rest = g_string_new(NULL);
    for (guint i = 1; i < chain->len; i++) {
        g_autofree char *link = describe_holder(chain->pdata[i]);
        if (((const struct holder *)chain->pdata[i])->is_path)
            put_row(page, "and by", NULL, link);
        else
            g_string_append_printf(rest, "%s%s", rest->len ? " > " : "", link);
    }
    if (rest->len)
        put_row(page, "through", NULL, rest->str);
}

static void put_finding(struct page *page, const struct finding *finding)
{
    g_autofree char *title = describe_finding(finding);
    put_line(page, BOLD, title);
    page->indent += 2;
    page->blamed = select_blamed_frame(finding);
    g_autofree char *growth = describe_growth(finding);
    if (growth)
        put_row(page, finding->verdict == VERDICT_PASS ? "tolerated" : "leaking", NULL, growth);
    if (finding->decided_by)
        put_row(page, "decided by", NULL, finding->decided_by);
    if (finding->screen)
        put_row(page, "screen", NULL, finding->screen);
    if (finding->change)
        put_row(page, "change", NULL, finding->change);
    put_origin(page, finding);
    put_holders(page, finding->held_by);
    put_rows(page, "also", finding->also);
    if (finding->hint)
        put_row(page, "hint", HINT, finding->hint);
    if (page->blamed && select_blamed_stack(finding) == finding->hint_at)
        put_source_line(page, page->blamed);
    page->indent -= 2;
}

static void put_findings(struct page *page, const GPtrArray *findings)
{
    for (guint i = 0; i < MIN(findings->len, SHOWN_FINDINGS); i++) {
        start_paragraph(page);
        put_finding(page, findings->pdata[i]);
    }
    if (findings->len > SHOWN_FINDINGS) {
        double bytes = 0;
        for (guint i = SHOWN_FINDINGS; i < findings->len; i++)
            bytes += ((const struct finding *)findings->pdata[i])->bytes_per_cycle;
        g_autofree char *rate = units_format_bytes(bytes);
        g_autofree char *sum =
            bytes > 0 ? g_strdup_printf(", with %s per cycle", rate) : g_strdup("");
        g_autofree char *rest = g_strdup_printf("and %u more%s; --html and --json list them all",
                                                findings->len - SHOWN_FINDINGS, sum);
        start_paragraph(page);
        put_line(page, NULL, rest);
    }
}

static void put_error(struct page *page, const struct result *result)
{
    if (result->error) {
        g_auto(GStrv) lines = g_strsplit(result->error, "\n", -1);
        for (char **line = lines; *line; line++)
            put_line(page, line == lines ? BOLD : NULL, *line);
    }
    g_auto(GStrv) lines = text_output_lines(result->output ? result->output : "");
    if (lines[0]) {
        start_paragraph(page);
        put_line(page, DIM, "the program's last lines:");
    }
    for (char **line = lines; *line; line++) {
        g_autofree char *repeats = text_skip_repeats(&line);
        put(page, NULL, "", page->indent);
        put(page, DIM, **line ? "| " : "|", 0);
        put(page, NULL, *line, 0);
        put(page, DIM, repeats, 0);
        end_line(page);
    }
}

static void put_flat_metrics(struct page *page, const struct result *result)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    guint used = 0;
    FOR_EACH (struct metric_result, metric, result->metrics) {
        used += select_is_used(metric);
        if (select_is_flat(metric) && select_is_used(metric))
            g_ptr_array_add(names, metric->name);
    }
    /* The names are a clue to a failure, and clutter after a pass. */
    if (result->verdict == VERDICT_PASS && names->len == used && used > 1) {
        g_autofree char *all = g_strdup_printf("all %u metrics in use", used);
        put_row(page, "flat", NULL, all);
    } else {
        put_list(page, "flat", names);
    }
}

static void put_notes(struct page *page, const struct result *result)
{
    if (result->verdict != VERDICT_ERROR) {
        put_flat_metrics(page, result);
        g_autoptr(GPtrArray) unmeasured = describe_unmeasured(result, ": ", ": ");
        FOR_EACH (char, row, unmeasured)
            put_row(page, "not measured", NULL, row);
    }
    put_rows(page, "also changed", result->changes);
    put_rows(page, "ignored", result->ignored);
    FOR_EACH (char, notice, result->notices)
        put_row(page, "note", NULL, notice);
}

/* Beside a leak, one screen's figures would only be in the way. */
static bool put_screens(struct page *page, const struct result *result)
{
    if (result->screens->len == 0 || !result_was_measured(result) ||
        (result->screens->len == 1 && result->verdict == VERDICT_LEAK))
        return false;
    g_autoptr(GPtrArray) lines = screen_table_lines(result);
    start_paragraph(page);
    FOR_EACH (char, line, lines)
        put_line(page, line == lines->pdata[0] ? DIM : NULL, line);
    return true;
}

static void put_details(struct page *page, const struct result *result)
{
    put_error(page, result);
    bool has_screens = put_screens(page, result);
    put_findings(page, result->findings);
    g_autoptr(GPtrArray) remains = select_tolerated_remains(result, SCREEN_SHOWN_FINDINGS);
    if (result->verdict == VERDICT_PASS)
        put_findings(page, remains);

    struct page notes = start_page(page->color, page->indent);
    put_notes(&notes, result);
    if (notes.text->len > 0 && (result->findings->len > 0 || result->error || has_screens))
        start_paragraph(page);
    g_string_append(page->text, notes.text->str);
    g_string_free(notes.text, TRUE);
}

/* What failed, and known leaks. A pass shows the two totals as well. */
static bool has_row(const struct result *result, const struct metric_result *metric)
{
    if (!metric_is_judged(metric))
        return false;
    if (select_is_failing(metric) || metric->accepted)
        return true;
    return result->verdict == VERDICT_PASS && select_is_total(metric);
}

static void put_metrics(struct page *page, const struct result *result)
{
    int width = VALUE_COLUMN - page->indent;
    FOR_EACH (struct metric_result, metric, result->metrics)
        if (has_row(result, metric))
            width = MAX(width, text_width(metric->name) + 2);

    FOR_EACH (struct metric_result, metric, result->metrics) {
        if (!has_row(result, metric))
            continue;
        g_autofree char *sparkline = sparkline_draw(metric);
        g_autofree char *change = describe_metric(metric);
        put(page, NULL, "", page->indent);
        put(page, NULL, metric->name, width);
        put(page, verdict_styles[metric->verdict], sparkline, SPARKLINE_WIDTH + 3);
        put(page, NULL, change, 0);
        end_line(page);
    }
}

char *terminal_finding(const struct finding *finding)
{
    struct page page = start_page(false, 0);
    put_finding(&page, finding);
    return finish_page(&page);
}

char *terminal_details(const struct result *result)
{
    struct page page = start_page(false, 0);
    put_details(&page, result);
    return finish_page(&page);
}

char *report_terminal(const struct result *result, bool color)
{
    struct page page = start_page(color, 2);
    g_autofree char *run = describe_run(result);
    put(&page, BOLD, result->workload, 0);
    put(&page, NULL, "", 3);
    put_verdict(&page, result->verdict, 0);
    put(&page, NULL, "", 3);
    put(&page, DIM, run, 0);
    end_line(&page);
    put_metrics(&page, result);
    put_details(&page, result);
    return finish_page(&page);
}

char *report_summary(const GPtrArray *results, bool color)
{
    if (results->len < 2)
        return g_strdup("");
    struct page page = start_page(color, 0);
    g_autofree char *tally = describe_tally(results);
    put_line(&page, BOLD, tally);

    int width = 0;
    FOR_EACH (struct result, result, results)
        if (result->verdict != VERDICT_PASS)
            width = MAX(width, text_width(result->workload) + 3);
    FOR_EACH (struct result, result, results) {
        if (result->verdict == VERDICT_PASS)
            continue;
        g_autofree char *failure = describe_failure(result);
        put(&page, NULL, "", 2);
        put_verdict(&page, result->verdict, sizeof("REGRESSION") + 1);
        put(&page, NULL, result->workload, width);
        put(&page, DIM, failure, 0);
        end_line(&page);
    }
    return finish_page(&page);
}

bool report_wants_color(FILE *stream)
{
    const char *no_color = g_getenv("NO_COLOR");
    return terminal_is_capable(stream) && !(no_color && *no_color);
}

bool terminal_is_capable(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}
