/* sources.c: see sources.h. */
#include "naming/sources.h"

#include <glib/gstdio.h>
#include <string.h>

enum { CONTEXT_LINES = 2, MAX_SOURCE_BYTES = 8 << 20, MAX_LINE_BYTES = 240 };

GHashTable *sources_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
}

static char **read_lines(GHashTable *sources, const char *path)
{
    void *lines = NULL;
    if (!g_hash_table_lookup_extended(sources, path, NULL, &lines)) {
        GStatBuf status;
        g_autofree char *text = NULL;
        if (g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
            status.st_size <= MAX_SOURCE_BYTES && g_file_get_contents(path, &text, NULL, NULL))
            lines = g_strsplit(text, "\n", -1);
        g_hash_table_insert(sources, g_strdup(path), lines);
    }
    return lines;
}

bool sources_exist(GHashTable *sources, const char *path)
{
    return read_lines(sources, path);
}

void sources_add(GHashTable *sources, struct frame *frame, const char *path)
{
    char **lines = read_lines(sources, path);
    int count = lines ? (int)g_strv_length(lines) : 0;
    if (frame->line < 1 || frame->line > count)
        return;
    g_autoptr(GString) text = g_string_new("");
    frame->source_line = MAX(1, frame->line - CONTEXT_LINES);
    for (int line = frame->source_line; line <= MIN(count, frame->line + CONTEXT_LINES); line++)
        g_string_append_printf(text, "%s%.*s", line > frame->source_line ? "\n" : "",
                               (int)MIN(strcspn(lines[line - 1], "\r"), MAX_LINE_BYTES),
                               lines[line - 1]);
    frame->source = g_utf8_make_valid(text->str, -1);
}
