/* units.h: sizes, counts and rates as people read them. The caller frees each with g_free. */
#pragma once

/* "512 B", "4.0 MiB", "-1.5 GiB". */
char *units_format_bytes(double bytes);
/* "3", "0.33", "12.5". Only zero gives "0". */
char *units_format_number(double number);
/* Whichever of the two suits the metric. */
char *units_format(const char *metric, double value);
/* As units_format, with "+" before a rise. */
char *units_format_change(const char *metric, double change);

/* The ending of a noun that so many are counted by. It is not to be freed. */
static inline const char *units_plural(long count)
{
    return count == 1 ? "" : "s";
}
