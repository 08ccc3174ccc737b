/* screen_table.c: see screen_table.h. */
#include "report/screen_table.h"

#include "model/each.h"
#include "model/screen.h"
#include "model/units.h"
#include "report/describe.h"
#include "report/text.h"

enum { MOST_ROWS = 40, MOST_CLEAN_ROWS = 8, LEAST_WIDTH = 14, MOST_WIDTH = 60 };

static GPtrArray *choose_rows(const GPtrArray *screens)
{
    GPtrArray *rows = g_ptr_array_new();
    FOR_EACH (struct screen, screen, screens)
        if (screen->verdict != VERDICT_PASS && rows->len < MOST_ROWS)
            g_ptr_array_add(rows, screen);
    FOR_EACH (struct screen, screen, screens)
        if (screen->verdict == VERDICT_PASS &&
            rows->len < (screen->retained_objects > 0 ? MOST_ROWS : MOST_CLEAN_ROWS))
            g_ptr_array_add(rows, screen);
    return rows;
}

static void add_row(GPtrArray *lines, int width, const char *const cells[static 5])
{
    g_autofree char *name = text_printable_line(cells[0]);
    g_ptr_array_add(lines,
                    g_strchomp(g_strdup_printf("%s%*s  %6s  %10s  %11s   %s", name,
                                               MAX(width - text_width(name), 0), "", cells[1],
                                               cells[2], cells[3], cells[4] ? cells[4] : "")));
}

GPtrArray *screen_table_lines(const struct result *result)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) rows = choose_rows(result->screens);
    int width = LEAST_WIDTH;
    guint leaving = 0;
    FOR_EACH (struct screen, screen, rows)
        width = CLAMP(text_width(screen->name), width, MOST_WIDTH);
    FOR_EACH (struct screen, screen, result->screens)
        leaving += screen->retained_objects > 0;

    add_row(lines, width, (const char *[]){"screen", "visits", "peak", "left behind", NULL});
    FOR_EACH (struct screen, screen, rows) {
        g_autofree char *visits = units_format_number(screen->visits),
                        *peak = units_format_bytes((double)screen->peak_bytes),
                        *left =
                            describe_left_behind(screen->retained_objects, screen->retained_bytes);
        add_row(lines, width, (const char *[]){screen->name, visits, peak, left, screen->reason});
        leaving -= screen->retained_objects > 0;
    }
    guint rest = result->screens->len - rows->len;
    if (rest > 0)
        g_ptr_array_add(lines, leaving ? g_strdup_printf("and %u more, of which %u left something",
                                                         rest, leaving)
                                       : g_strdup_printf("and %u more, which left nothing", rest));
    return lines;
}
