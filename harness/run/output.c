/* output.c: see output.h. */
#include "run/output.h"

#include <string.h>
#include <unistd.h>

enum {
    READ_BYTES = 1 << 16, /* All that a pipe holds. */
    MAX_LINE_BYTES = 1 << 16,
    SHOWN_CHARACTERS = 300,
    LAST_LINES = 20,
    MAX_REPEATS = 1000,
    SHOWN_REPEATS = 5,
};

struct repeat {
    int count;
    char example[];
};

bool output_init(struct output *output, struct output_listener listener, GError **error)
{
    *output = (struct output){
        .listener = listener,
        .line = g_string_new(""),
        .repeats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    if (listener.mark && !(output->mark = g_regex_new(listener.mark, 0, 0, error)))
        return false;
    if (listener.open && !(output->open = g_regex_new(listener.open, 0, 0, error)))
        return false;
    return pipe_open(&output->pipe, error);
}

void output_finish(struct output *output)
{
    if (!output->line)
        return;
    pipe_close(&output->pipe);
    g_clear_pointer(&output->mark, g_regex_unref);
    g_clear_pointer(&output->open, g_regex_unref);
    g_string_free(output->line, TRUE);
    g_queue_clear_full(&output->last_lines, g_free);
    g_hash_table_unref(output->repeats);
    *output = (struct output){0};
}

/* Lines that differ only in their numbers count as the same. */
static void count_repeat(struct output *output, const char *line)
{
    GString *pattern = g_string_new("");
    for (const char *at = line; *at; at++)
        if (!g_ascii_isdigit(*at))
            g_string_append_c(pattern, *at);
    struct repeat *repeat = g_hash_table_lookup(output->repeats, pattern->str);
    if (!repeat && g_hash_table_size(output->repeats) < MAX_REPEATS) {
        repeat = g_malloc0(sizeof(*repeat) + strlen(line) + 1);
        memcpy(repeat->example, line, strlen(line));
        g_hash_table_insert(output->repeats, g_strdup(pattern->str), repeat);
    }
    if (repeat)
        repeat->count++;
    g_string_free(pattern, TRUE);
}

/* The first capture that has any text, or else all that matched. NULL for no match. */
static char *match_screen(const GRegex *open, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!open || !g_regex_match(open, line, 0, &match))
        return NULL;
    g_auto(GStrv) captures = g_match_info_fetch_all(match);
    char **name = captures + 1;
    while (*name && !**name)
        name++;
    return g_strdup(*name ? *name : *captures[0] ? captures[0] : line);
}

void output_flush(struct output *output)
{
    if (output->line->len == 0)
        return;
    char *line = g_utf8_make_valid(output->line->str, (gssize)output->line->len);
    g_string_truncate(output->line, 0);
    bool is_mark = output->mark && g_regex_match(output->mark, line, 0, NULL);
    g_autofree char *screen = match_screen(output->open, line);

    if (g_utf8_strlen(line, -1) > SHOWN_CHARACTERS)
        *g_utf8_offset_to_pointer(line, SHOWN_CHARACTERS) = '\0';
    output->has_marked |= is_mark;
    if (!output->has_marked)
        count_repeat(output, line);
    g_queue_push_tail(&output->last_lines, line);
    if (output->last_lines.length > LAST_LINES)
        g_free(g_queue_pop_head(&output->last_lines));
    if (is_mark && output->listener.on_mark)
        output->listener.on_mark(output->listener.data);
    if (screen && output->listener.on_open)
        output->listener.on_open(screen, output->listener.data);
}

void output_take(struct output *output, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r')
            output_flush(output);
        else if (output->line->len < MAX_LINE_BYTES)
            g_string_append_c(output->line, bytes[i]);
    }
}

bool output_read(struct output *output)
{
    char bytes[READ_BYTES];
    ssize_t size = read(output->pipe.read_fd, bytes, sizeof(bytes));
    output_take(output, bytes, MAX(size, 0));
    return size > 0;
}

char *output_last_lines(struct output *output)
{
    output->listener = (struct output_listener){0};
    output_flush(output);
    GString *text = g_string_new("");
    for (const GList *at = output->last_lines.head; at; at = at->next)
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", (const char *)at->data);
    return g_string_free(text, text->len == 0);
}

static int most_repeated_first(const void *first, const void *second)
{
    const struct repeat *a = first, *b = second;
    return a->count != b->count ? b->count - a->count : strcmp(a->example, b->example);
}

static char *repeated_lines(const struct output *output)
{
    g_autoptr(GList) repeats =
        g_list_sort(g_hash_table_get_values(output->repeats), most_repeated_first);
    GString *text = g_string_new("");
    int shown = 0;
    for (const GList *at = repeats; at && shown++ < SHOWN_REPEATS; at = at->next) {
        const struct repeat *repeat = at->data;
        if (repeat->count > 1)
            g_string_append_printf(text, "\n  %d x  %s", repeat->count, repeat->example);
    }
    return g_string_free(text, text->len == 0);
}

char *output_missing_marks(const struct output *output, const char *subject, const char *when,
                           const char *advice)
{
    GString *text = g_string_new("");
    g_string_printf(text, "no mark was seen %s", when);
    if (output->listener.mark)
        g_string_append_printf(text, ": no line matched \"%s\"", output->listener.mark);
    g_string_append(text, advice);
    g_autofree char *repeated = repeated_lines(output);
    if (repeated)
        g_string_append_printf(text, "\nThe %s repeated these lines:%s", subject, repeated);
    return g_string_free(text, false);
}
