/* screen.c: see screen.h. */
#include "model/screen.h"

#include "model/each.h"

static void destroy_screen(void *data)
{
    struct screen *screen = data;
    g_free(screen->name);
    g_array_unref(screen->cycles);
    g_array_unref(screen->own_peaks);
    g_free(screen->reason);
    g_ptr_array_unref(screen->retained);
    g_free(screen);
}

GPtrArray *screens_create(void)
{
    return g_ptr_array_new_with_free_func(destroy_screen);
}

struct screen *screens_add(GPtrArray *screens, const char *name)
{
    struct screen *screen = g_new0(struct screen, 1);
    screen->name = g_strdup(name);
    screen->cycles = g_array_new(FALSE, FALSE, sizeof(int64_t));
    screen->own_peaks = g_array_new(FALSE, FALSE, sizeof(int64_t));
    screen->retained = findings_create();
    g_ptr_array_add(screens, screen);
    return screen;
}

static void *copy_screen(const void *original, void *unused G_GNUC_UNUSED)
{
    struct screen *screen = g_memdup2(original, sizeof(*screen));
    screen->name = g_strdup(screen->name);
    screen->cycles = g_array_copy(screen->cycles);
    screen->own_peaks = g_array_copy(screen->own_peaks);
    screen->reason = g_strdup(screen->reason);
    screen->retained = findings_create();
    return screen;
}

GPtrArray *screens_copy(const GPtrArray *screens)
{
    return g_ptr_array_copy((GPtrArray *)screens, copy_screen, NULL);
}

GHashTable *screens_by_name(const GPtrArray *screens)
{
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (struct screen, screen, screens)
        g_hash_table_insert(table, screen->name, screen);
    return table;
}

static int larger_first(int64_t a, int64_t b)
{
    return (a < b) - (a > b);
}

static int compare_screens(const void *first, const void *second)
{
    const struct screen *a = *(struct screen *const *)first, *b = *(struct screen *const *)second;
    int order = larger_first(a->retained_bytes, b->retained_bytes);
    order = order ? order : larger_first(a->retained_objects > 0, b->retained_objects > 0);
    return order ? order : larger_first(a->peak_bytes, b->peak_bytes);
}

void screens_sort(GPtrArray *screens)
{
    g_ptr_array_sort(screens, compare_screens);
}
