/* text.c: escapes text for terminals, logs and markup. */
#include "report/text.h"

#include "report/report.h"

static bool is_control(gunichar c)
{
    bool bidirectional = c == 0x061c || c == 0x200e || c == 0x200f ||
                         (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    bool separator = c == 0x2028 || c == 0x2029;
    bool barred_from_xml = c == 0xfffe || c == 0xffff;
    return g_unichar_iscntrl(c) || bidirectional || separator || barred_from_xml;
}

static char *spell_out(const char *text, bool keep_newlines)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!is_control(c) || c == '\t' || (c == '\n' && keep_newlines))
            g_string_append_unichar(out, c);
        else
            g_string_append_printf(out, c < 0x80 ? "\\x%02x" : "\\u%04x", c);
    }
    return g_string_free(out, FALSE);
}

static char *replace(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

char *text_printable(const char *text)
{
    return spell_out(text, true);
}

char *text_printable_line(const char *text)
{
    return spell_out(text, false);
}

char *text_markup(const char *text)
{
    g_autofree char *printable = text_printable(text);
    return g_markup_escape_text(printable, -1);
}

/* GitHub's runner obeys "::command" at the start of a line and "##[command]" anywhere in it.
 * Azure's obeys "##vso[command]", and TeamCity "##teamcity[message]". */
char *text_defused(const char *text)
{
    g_autofree char *colons = replace(text, "^(\\h*)::", "\\1\\\\x3a:");
    return replace(colons, "##(\\w*)\\[", "##\\1\\\\x5b");
}

char **text_output_lines(const char *output)
{
    g_autofree char *plain = replace(output, "\\e\\[[0-9;]*m|\\r(?=\\n|\\z)", "");
    return g_strsplit(g_strchomp(plain), "\n", -1);
}

int text_width(const char *text)
{
    int width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

char *report_safe_text(const char *text)
{
    g_autofree char *printable = text_printable(text);
    return text_defused(printable);
}

char *text_skip_repeats(char ***line)
{
    int times = 1;
    for (; g_strcmp0((*line)[0], (*line)[1]) == 0; ++*line)
        times++;
    return times > 1 && ***line ? g_strdup_printf("  (%d times)", times) : g_strdup("");
}
