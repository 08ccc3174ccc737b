/* sources.c: see sources.h. */
#include "naming/sources.h"

#include <glib/gstdio.h>

enum { MAX_SOURCE_BYTES = 8 << 20 };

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
    frame_set_source(frame, read_lines(sources, path));
}
