/* finding.c: writes a finding's card. */
#include "report/html/finding.h"

#include "model/each.h"
#include "report/describe.h"
#include "report/html/markup.h"
#include "report/select.h"
#include "report/text.h"

enum { UNFOLDED_FRAMES = 5 };

static size_t common_indent(char **lines)
{
    size_t least = SIZE_MAX;
    for (char **line = lines; *line; line++) {
        size_t indent = strspn(*line, " \t");
        if ((*line)[indent])
            least = MIN(least, indent);
    }
    return least;
}

static void append_source(GString *out, const struct frame *frame)
{
    g_auto(GStrv) lines = text_output_lines(frame->source);
    size_t indent = common_indent(lines);
    g_string_append(out, "<pre class=\"source\">");
    for (int i = 0; lines[i]; i++) {
        long number = (long)frame->source_line + i;
        markup_append(out, "<span data-line=\"%ld\" class=\"%s\">%s\n</span>", number,
                      number == frame->line ? "at" : "", lines[i] + MIN(indent, strlen(lines[i])));
    }
    g_string_append(out, "</pre>");
}

static void append_place(GString *out, const struct frame *frame)
{
    g_autofree char *place = describe_place(frame);
    if (frame->function)
        markup_append(out, "<b>%s</b> ", frame->function);
    markup_append(out, "<span class=\"place\">%s</span>", place);
}

static void append_frame(GString *out, const struct frame *frame)
{
    g_string_append(out, frame->library ? "<li class=\"library\">" : "<li>");
    if (frame->source)
        g_string_append(out, "<details><summary>");
    append_place(out, frame);
    if (frame->source) {
        g_string_append(out, "</summary>");
        append_source(out, frame);
        g_string_append(out, "</details>");
    }
    g_string_append(out, "</li>");
}

static void append_frames(GString *out, const GPtrArray *stack, guint count)
{
    g_string_append(out, "<ol class=\"stack\">");
    for (guint i = 0; i < count; i++)
        append_frame(out, stack->pdata[i]);
    g_string_append(out, "</ol>");
}

static void append_folded(GString *out, const char *title, const GPtrArray *stack)
{
    markup_append(out, "<details class=\"more\"><summary>%s</summary>", title);
    append_frames(out, stack, stack->len);
    g_string_append(out, "</details>");
}

/* Shows the user's first frames or, to reach a script's, all of theirs. `inner` may be NULL. */
static void append_stack(GString *out, const GPtrArray *inner, const GPtrArray *stack)
{
    g_autoptr(GPtrArray) own = select_own_frames(stack), whole = g_ptr_array_new();
    guint unfolded =
        select_native_depth(own) < own->len ? own->len : MIN(UNFOLDED_FRAMES, own->len);
    append_frames(out, own, unfolded);
    if (inner)
        g_ptr_array_extend(whole, (GPtrArray *)inner, NULL, NULL);
    g_ptr_array_extend(whole, (GPtrArray *)stack, NULL, NULL);
    g_autofree char *title = g_strdup_printf("All %u frames", whole->len);
    if (whole->len > unfolded)
        append_folded(out, title, whole);
}

static void append_site(GString *out, const char *title, const GPtrArray *stack)
{
    if (stack->len == 0)
        return;
    markup_append(out, "<h5>%s</h5>", title);
    append_stack(out, NULL, stack);
}

static void append_holder(GString *out, const struct holder *holder, bool outermost)
{
    g_autofree char *name = describe_holder(holder);
    markup_append(out, "<li><details %s><summary>%s%s</summary>", outermost ? "open" : "",
                  holder->is_path && !outermost ? "and by " : "", name);
    if (select_creation_matters(holder))
        append_site(out, "created at", holder->stack);
    if (select_retain_matters(holder))
        append_site(out, describe_retain(holder), holder->retained_at);
    g_string_append(out, "</details></li>");
}

static void append_holders(GString *out, const struct finding *finding)
{
    if (finding->held_by->len == 0)
        return;
    g_string_append(out, "<div><h4>Held by</h4><ol class=\"chain\">");
    for (guint i = 0; i < finding->held_by->len; i++)
        append_holder(out, finding->held_by->pdata[i], i == 0);
    markup_append(out, "<li class=\"object\">%s</li></ol></div>", finding->what);
}

static void append_line_to_fix(GString *out, const struct finding *finding)
{
    const struct frame *frame = select_blamed_frame(finding);
    if (!frame)
        return;
    markup_append(out, "<div class=\"fix stack\"><h4>%s</h4>",
                  finding->verdict == VERDICT_PASS ? "Look here" : "The line to fix");
    append_place(out, frame);
    if (frame->source)
        append_source(out, frame);
    g_string_append(out, "</div>");
}

/* None of it is in the summary, where selecting text would fold the finding. */
static void append_about(GString *out, const struct finding *finding)
{
    g_autofree char *growth = describe_growth(finding);
    g_string_append(out, "<div class=\"about\">");
    if (growth)
        markup_append(out, "<span>%s %s</span>",
                      finding->verdict == VERDICT_PASS ? "Tolerated" : "Leaking", growth);
    if (finding->decided_by)
        markup_append(out, "<span>Decided by: %s</span>", finding->decided_by);
    if (finding->screen)
        markup_append(out, "<span>Screen: %s</span>", finding->screen);
    if (finding->change)
        markup_append(out, "<span>Change: %s</span>", finding->change);
    if (finding->no_script)
        markup_append(out, "<span>No script stack: %s</span>", finding->no_script);
    FOR_EACH (char, companion, finding->also)
        markup_append(out, "<span>Also %s</span>", companion);
    if (finding->hint)
        markup_append(out, "<span class=\"hint\"><b>Hint</b> %s</span>", finding->hint);
    append_line_to_fix(out, finding);
    g_string_append(out, "</div>");
}

void finding_append_card(GString *out, const struct finding *finding, bool open)
{
    markup_append(out, "<details class=\"finding %s\" %s><summary>", verdict_name(finding->verdict),
                  open ? "open" : "");
    if (finding->picture)
        markup_append_png(out, finding->picture, "The texture's pixels");
    g_autofree char *title = describe_finding(finding);
    markup_append(out, "<strong>%s</strong></summary>", title);
    append_about(out, finding);
    g_string_append(out, "<div class=\"columns\">");
    append_holders(out, finding);
    if (finding->stack->len > 0) {
        markup_append(out, "<div><h4>%s</h4>", describe_origin(finding));
        append_stack(out, finding->inner, finding->stack);
        g_string_append(out, "</div>");
    }
    g_string_append(out, "</div></details>\n");
}
