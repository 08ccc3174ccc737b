/* script_text.c: see script_text.h. */
#include "run/page/script_text.h"

#include <string.h>

#define NAME "(?!(?:async|function|return|extends|new)\\b)([A-Za-z_$#][\\w$]*)"

/* How far around a spot a name is looked for. */
enum { REACH_BYTES = 120 };

static int units_of(const char *character)
{
    return g_utf8_get_char(character) > 0xFFFF ? 2 : 1;
}

/* NULL if the text has no such line. */
static const char *find_spot(char **lines, struct spot spot)
{
    if (!lines || spot.line < 0 || (guint)spot.line >= g_strv_length(lines))
        return NULL;
    const char *at = lines[spot.line];
    for (int column = 0; *at && column < spot.column; at = g_utf8_next_char(at))
        column += units_of(at);
    return at;
}

static char *capture(const char *pattern, const char *text, size_t size)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *part = g_strndup(text, size);
    g_autofree char *name =
        g_regex_match(regex, part, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return name ? g_utf8_make_valid(name, -1) : NULL;
}

static char *find_class(char **lines, int line)
{
    char *name = NULL;
    for (; !name && line >= 0; line--)
        if (strstr(lines[line], "class "))
            name = capture("^[\\w\\s=]*?\\bclass\\s+" NAME, lines[line], REACH_BYTES);
    return name;
}

char *script_text_function(char **lines, struct spot spot)
{
    const char *at = find_spot(lines, spot);
    if (!at)
        return NULL;
    size_t before = MIN(at - lines[spot.line], REACH_BYTES);
    char *name = capture("^(?:(?:export|default|public|private|protected|static|async|get|set|"
                         "function|class)\\b[\\s*]*)*" NAME "\\s*(?:[(<{]|extends|$)",
                         at, REACH_BYTES);
    if (!name)
        name = capture("(?<![\\w$])" NAME "\\s*[:=]?\\s*(?:async\\s*)?(?:function\\s*)?$",
                       at - before, before);
    if (g_strcmp0(name, "constructor") != 0)
        return name;
    g_free(name);
    return find_class(lines, spot.line);
}

char *script_text_identifier(char **lines, struct spot spot)
{
    const char *at = find_spot(lines, spot);
    return at ? capture("^(?:(?:const|let|var)\\s+)?" NAME, at, REACH_BYTES) : NULL;
}

static bool is_before(struct spot a, struct spot b)
{
    return a.line != b.line ? a.line < b.line : a.column <= b.column;
}

bool script_text_find_declaration(char **lines, const char *variable, struct spot *spot)
{
    g_autofree char *name = g_regex_escape_string(variable, -1);
    g_autofree char *pattern = g_strdup_printf(
        "(?:\\b(?:const|let|var)\\s+|,\\s*(?=%s\\s*=[^=>]))(%s)(?![\\w$])", name, name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    struct spot best = {0};
    int count = 0;
    for (int line = 0; regex && lines && lines[line]; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        struct spot found = {line, 0};
        const char *at = lines[line];
        for (g_regex_match(regex, at, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            int start = 0;
            g_match_info_fetch_pos(match, 1, &start, NULL);
            for (; at < lines[line] + start; at = g_utf8_next_char(at))
                found.column += units_of(at);
            if (count++ == 0 || is_before(found, *spot))
                best = found;
        }
    }
    /* A minifier gives its one-letter names out again in every scope. */
    bool is_clear = count == 1 || (count > 1 && strlen(variable) > 1);
    if (is_clear)
        *spot = best;
    return is_clear;
}
