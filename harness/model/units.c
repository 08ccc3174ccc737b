/* units.c: formats sizes, counts and rates, the same in every locale. */
#include "model/units.h"

#include "model/metric.h"

#include <glib.h>
#include <math.h>

static char *format_fixed(double value, int decimals)
{
    char format[8];
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof(format), "%%.%df", decimals);
    return g_strdup(g_ascii_formatd(digits, sizeof(digits), format, value));
}

char *units_format_bytes(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    /* From 1023.95 up, one decimal would print as 1024.0. */
    for (; fabs(bytes) >= 1023.95 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    g_autofree char *number = unit ? format_fixed(bytes, 1) : units_format_number(bytes);
    return g_strconcat(number, " ", units[unit], NULL);
}

char *units_format_number(double number)
{
    double size = fabs(number);
    if (size == 0)
        return g_strdup("0");
    if (size >= 100)
        return format_fixed(number, 0);

    /* A slow leak keeps two significant digits, however small it is. */
    int decimals = size < 0.1 ? MIN(1 - (int)floor(log10(size)), 20) : 2;
    char *text = format_fixed(number, decimals);
    char *last = text + strlen(text) - 1;
    while (*last == '0')
        *last-- = '\0';
    if (*last == '.')
        *last = '\0';
    return text;
}

char *units_format(const char *metric, double value)
{
    return metric_is_bytes(metric) ? units_format_bytes(value) : units_format_number(value);
}

char *units_format_change(const char *metric, double change)
{
    g_autofree char *text = units_format(metric, change);
    return g_strconcat(change > 0 ? "+" : "", text, NULL);
}

void units_append_shift(GString *list, const char *metric, const char *figure, double before,
                        double after)
{
    if (before == after)
        return;
    g_autofree char *from = isnan(before) ? g_strdup("none") : units_format(metric, before);
    g_autofree char *to = units_format(metric, after);
    g_string_append_printf(list, "%s%s %s -> %s", list->len ? ", " : "", figure, from, to);
}
