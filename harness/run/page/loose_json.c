/* loose_json.c: see loose_json.h. */
#include "run/page/loose_json.h"

#include <math.h>
#include <string.h>

enum { ESCAPE_BYTES = 6 };

G_LOCK_DEFINE_STATIC(parser);

/* `halves` are the digits that may follow "\ud". */
static bool is_surrogate(const char *at, const char *end, const char *halves)
{
    return end - at >= ESCAPE_BYTES && g_ascii_strncasecmp(at, "\\ud", 3) == 0 && at[3] &&
           strchr(halves, g_ascii_tolower(at[3]));
}

/* A JavaScript string may hold half a surrogate pair, for which cJSON refuses the whole text. */
static void replace_lone_surrogates(char *text, const char *end)
{
    for (char *at = text; at < end && (at = memchr(at, '\\', end - at)); at += MIN(2, end - at)) {
        if (is_surrogate(at, end, "89ab") && is_surrogate(at + ESCAPE_BYTES, end, "cdef"))
            at += ESCAPE_BYTES;
        else if (is_surrogate(at, end, "89abcdef"))
            memcpy(at + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
    }
}

cJSON *loose_parse(char *text, size_t size)
{
    replace_lone_surrogates(text, text + size);
    G_LOCK(parser);
    cJSON *root = cJSON_ParseWithLength(text, size);
    G_UNLOCK(parser);
    return root;
}

const cJSON *loose_get(const cJSON *object, const char *path)
{
    size_t length = strcspn(path, ".");
    const cJSON *member = object && cJSON_IsObject(object) ? object->child : NULL;
    while (member && (strncmp(member->string, path, length) != 0 || member->string[length]))
        member = member->next;
    return path[length] ? loose_get(member, path + length + 1) : member;
}

const char *loose_next_text(const cJSON **cursor)
{
    const char *text = cJSON_GetStringValue(*cursor);
    *cursor = *cursor ? (*cursor)->next : NULL;
    return text ? text : "";
}

int64_t loose_next_number(const cJSON **cursor)
{
    double number = cJSON_GetNumberValue(*cursor);
    *cursor = *cursor ? (*cursor)->next : NULL;
    return fabs(number) <= 0x1p53 ? (int64_t)number : 0;
}

const char *loose_text(const cJSON *object, const char *path)
{
    return loose_next_text(&(const cJSON *){loose_get(object, path)});
}

int64_t loose_number(const cJSON *object, const char *path)
{
    return loose_next_number(&(const cJSON *){loose_get(object, path)});
}

char *loose_quote(const char *text)
{
    g_autoptr(cJSON) string = cJSON_CreateStringReference(text);
    char *printed = cJSON_PrintUnformatted(string), *quoted = g_strdup(printed);
    cJSON_free(printed);
    return quoted;
}
