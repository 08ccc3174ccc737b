/* markup.c: formats HTML. */
#include "report/html/markup.h"

#include "report/text.h"

/* GLib writes a control character as "&#x1b;", which a browser would turn back into one. */
static char *decode_controls(const char *escaped)
{
    GString *out = g_string_new(NULL);
    for (const char *at; (at = strstr(escaped, "&#x"));) {
        char *end = NULL;
        g_string_append_len(out, escaped, at - escaped);
        g_string_append_unichar(out, g_ascii_strtoull(at + strlen("&#x"), &end, 16));
        escaped = end + strlen(";");
    }
    return g_string_free(g_string_append(out, escaped), FALSE);
}

void markup_append(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *decoded = decode_controls(escaped);
    g_autofree char *printable = text_printable(decoded);
    g_string_append(out, printable);
}

void markup_append_png(GString *out, GBytes *png, const char *description)
{
    g_autofree char *base64 = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
    markup_append(out, "<img alt=\"%s\" ", description);
    g_string_append_printf(out, "src=\"data:image/png;base64,%s\">", base64);
}

void markup_append_badge(GString *out, enum verdict verdict)
{
    markup_append(out, "<span class=\"badge %s\">%s</span>", verdict_name(verdict),
                  verdict_name(verdict));
}
