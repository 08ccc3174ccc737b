/* units.h: sizes, counts and rates as people read them. The caller frees each with g_free. */
#pragma once

#include <glib.h>

/* "512 B", "4.0 MiB", "-1.5 GiB". */
char *units_format_bytes(double bytes);
/* "3", "0.33", "12.5". Only zero gives "0". */
char *units_format_number(double number);
/* Whichever of the two suits the metric. */
char *units_format(const char *metric, double value);
/* As units_format, with "+" before a rise. */
char *units_format_change(const char *metric, double change);

/* Adds "peak 1.0 MiB -> 2.0 MiB" to a list, unless they are the same. A `before` of NAN is "none".
 */
void units_append_shift(GString *list, const char *metric, const char *figure, double before,
                        double after);

/* The ending of a noun that so many are counted by. It is not to be freed. */
static inline const char *units_plural(long count)
{
    return count == 1 ? "" : "s";
}
