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

char *script_text_function(char **lines, struct spot spot, bool is_anonymous)
{
    const char *at = find_spot(lines, spot);
    if (!at)
        return NULL;
    if (is_anonymous)
        return capture("^(?:async\\s+)?function\\b[\\s*]*" NAME, at, REACH_BYTES);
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

struct declaration {
    struct spot spot;
    guint depth, block; /* Of the braces around it, which are numbered as they open. */
};

/* Braces in strings and comments are counted too. They mostly come in pairs. */
struct scan {
    struct spot spot, function;
    GArray *blocks, *function_blocks; /* Those that are open at each of the two. */
    guint last_block;
};

static void scan_to(struct scan *scan, const char **at, const char *end)
{
    for (; *at < end; *at = g_utf8_next_char(*at)) {
        if (scan->spot.line == scan->function.line && scan->spot.column == scan->function.column)
            g_array_append_vals(scan->function_blocks, scan->blocks->data, scan->blocks->len);
        if (**at == '{')
            g_array_append_vals(scan->blocks, &(guint){++scan->last_block}, 1);
        else if (**at == '}' && scan->blocks->len > 1)
            g_array_set_size(scan->blocks, scan->blocks->len - 1);
        scan->spot.column += units_of(*at);
    }
}

static void list_declarations(char **lines, const GRegex *regex, struct scan *scan, GArray *found)
{
    for (int line = 0; lines[line]; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        const char *at = lines[line];
        scan->spot = (struct spot){line, 0};
        for (g_regex_match(regex, at, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            int start = 0;
            g_match_info_fetch_pos(match, 1, &start, NULL);
            scan_to(scan, &at, lines[line] + start);
            guint depth = scan->blocks->len - 1;
            struct declaration declaration = {scan->spot, depth,
                                              g_array_index(scan->blocks, guint, depth)};
            g_array_append_val(found, declaration);
        }
        scan_to(scan, &at, at + strlen(at));
    }
}

/* A minifier gives the same names out in every scope, so the innermost around the function wins. */
bool script_text_find_declaration(char **lines, const char *variable, struct spot *spot)
{
    g_autofree char *name = g_regex_escape_string(variable, -1);
    g_autofree char *pattern = g_strdup_printf(
        "(?:\\b(?:const|let|var)\\s+|,\\s*(?=%s\\s*=[^=>]))(%s)(?![\\w$])", name, name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GArray) blocks = g_array_new(FALSE, TRUE, sizeof(guint));
    g_autoptr(GArray) around = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct declaration));
    struct scan scan = {.function = *spot, g_array_set_size(blocks, 1), around, 0};
    if (regex && lines)
        list_declarations(lines, regex, &scan, found);

    const struct declaration *best = NULL, *all = (const void *)found->data;
    for (guint i = 0; i < found->len; i++)
        if (all[i].depth < around->len &&
            g_array_index(around, guint, all[i].depth) == all[i].block &&
            (!best || all[i].depth > best->depth))
            best = &all[i];
    if (!best && found->len == 1)
        best = all;
    if (best)
        *spot = best->spot;
    return best;
}
