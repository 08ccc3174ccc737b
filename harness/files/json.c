/* json.c: checks JSON text around cJSON's parser, and remembers where each item stands. */
#include "files/json.h"

#include "model/nearest.h"

#include <math.h>
#include <string.h>

static bool fail_at(const struct json *json, const char *place, GError **error, const char *cause)
{
    int line = 1;
    const char *line_start = json->text;
    for (const char *at = json->text; at < place; at++) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            line++;
            line_start = at + 1;
        }
    }
    long column = g_utf8_strlen(line_start, place - line_start) + 1;
    return files_fail(error, "%s:%d:%ld: %s", json->path, line, column, cause);
}

bool json_fail(const struct json *json, const cJSON *item, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_at(json, json->text + item->valueint, error, cause);
}

bool json_fail_unknown_key(const struct json *json, const cJSON *item, const char *const *known,
                           GError **error)
{
    g_autofree char *suggestion = nearest_suggestion(item->string, known);
    if (*suggestion)
        return json_fail(json, item, error, "unknown key \"%s\"%s", item->string, suggestion);
    g_autofree char *list = g_strjoinv(", ", (char **)known);
    return json_fail(json, item, error, "unknown key \"%s\"; the keys are %s", item->string, list);
}

static const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n')
        at++;
    return at;
}

static bool skip_digits(const char **at)
{
    const char *start = *at;
    while (g_ascii_isdigit(**at))
        ++*at;
    return *at > start;
}

static bool skip_number(const char **at)
{
    *at += **at == '-';
    if ((**at == '0' && g_ascii_isdigit((*at)[1])) || !skip_digits(at))
        return false;
    if (**at == '.') {
        ++*at;
        if (!skip_digits(at))
            return false;
    }
    if (**at != 'e' && **at != 'E')
        return !g_ascii_isalpha(**at);
    ++*at;
    *at += **at == '+' || **at == '-';
    return skip_digits(at);
}

static const char *skip_string(const char **at)
{
    for (++*at; **at != '"'; ++*at) {
        if (**at == '\0' || **at == '\n' || **at == '\r')
            return "this string has no closing quote";
        if ((unsigned char)**at < ' ')
            return "a control character in a string must be escaped";
        if (**at != '\\')
            continue;
        const char *escape = *at + 1;
        if (strncmp(escape, "u0000", 5) == 0)
            return "a string cannot hold \\u0000";
        bool valid = *escape && strchr("\"\\/bfnrtu", *escape);
        for (int i = 1; valid && *escape == 'u' && i <= 4; i++)
            valid = g_ascii_isxdigit(escape[i]);
        if (!valid)
            return "not a JSON escape; write \\\\ for a backslash";
        ++*at;
    }
    ++*at;
    return NULL;
}

/* Moves past one token. Returns what is wrong with it, with `at` on the fault, or NULL. */
static const char *skip_token(const char **at)
{
    const char *start = *at;
    if (*start == '"')
        return skip_string(at);
    if (*start == '-' || g_ascii_isdigit(*start)) {
        if (skip_number(at))
            return NULL;
        *at = start;
        return "not a JSON number; a size such as \"4KiB\" needs quotes";
    }
    if (*start && strchr("{}[]:,", *start)) {
        ++*at;
        return NULL;
    }
    static const char *const words[] = {"true", "false", "null"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (strncmp(start, words[i], strlen(words[i])) == 0) {
            *at += strlen(words[i]);
            return NULL;
        }
    }
    if (*start && strchr("<=>|", *start) && strspn(start, "<=>|") >= 7)
        return "a merge-conflict marker; resolve the conflict";
    if (*start == '/' || *start == '#')
        return "JSON has no comments";
    return "not valid JSON; keys and strings need straight double quotes";
}

/* Everything but the order of the tokens, before cJSON spends memory on them. */
static bool check_tokens(const struct json *json, GError **error)
{
    const char *at = skip_space(json->text);
    if (*at == '\0')
        return fail_at(json, at, error, "the file is empty");
    int depth = 0;
    int values = 0;
    const char *previous = at;
    do {
        const char *token = at;
        if (*token == '\0')
            return fail_at(json, token, error, "the file ends before its closing bracket");
        const char *fault = skip_token(&at);
        if (fault)
            return fail_at(json, at, error, fault);
        bool closes = *token == '}' || *token == ']';
        if (closes && *previous == ',')
            return fail_at(json, previous, error, "JSON allows no comma before a closing bracket");
        depth += (*token == '{' || *token == '[') - closes;
        if (depth > JSON_MAX_DEPTH)
            return fail_at(json, token, error, "nested deeper than the limit of 64 levels");
        values += *token == ',' || closes;
        if (values > JSON_MAX_VALUES)
            return fail_at(json, token, error, "more than the limit of 16 million values");
        previous = token;
        at = skip_space(at);
    } while (depth > 0);

    if (*at == '\0')
        return true;
    const char *rest = at;
    const char *fault = skip_token(&at);
    bool marker = fault && strchr("<=>|", *rest);
    return fail_at(json, rest, error, marker ? fault : "text after the end of the JSON value");
}

static const char *next_token(const char *at)
{
    skip_token(&at);
    return skip_space(at);
}

/* Walks the tree and the text together. Returns where the item ends, or NULL. */
static const char *locate(const struct json *json, cJSON *item, const char *at, GError **error)
{
    item->valueint = (int)(at - json->text);
    if (item->string)
        at = next_token(next_token(at));
    at = next_token(at);
    if (!cJSON_IsObject(item) && !cJSON_IsArray(item))
        return at;

    g_autoptr(GHashTable) keys =
        cJSON_IsObject(item) ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    for (cJSON *child = item->child; child; child = child->next) {
        at = locate(json, child, child == item->child ? at : next_token(at), error);
        if (!at)
            return NULL;
        if (keys && !g_hash_table_add(keys, child->string)) {
            json_fail(json, child, error, "duplicate key \"%s\"", child->string);
            return NULL;
        }
    }
    return next_token(at);
}

static bool check_format(struct json *json, int newest, GError **error)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(json->root, "format");
    int64_t format = 1;
    if (item && (!json_get_int64(json, item, &format) || format < 1))
        return json_fail(json, item, error, "\"format\" must be a whole number from 1");
    json->format = (int)MIN(format, newest);
    return format <= newest ||
           json_fail(json, item, error,
                     "format %" G_GINT64_FORMAT " is newer than this plateau, which reads up to "
                     "format %d; upgrade plateau",
                     format, newest);
}

bool json_parse(struct json *json, const char *path, const GString *text, GError **error)
{
    return json_parse_up_to(json, JSON_FORMAT, path, text, error);
}

bool json_parse_up_to(struct json *json, int newest_format, const char *path, const GString *text,
                      GError **error)
{
    size_t mark = strncmp(text->str, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    size_t length = text->len - mark;
    *json = (struct json){.path = path, .text = text->str + mark};
    const char *end = NULL;
    if (!g_utf8_validate_len(json->text, length, &end))
        return fail_at(json, end, error, "not UTF-8 text; save the file as UTF-8");
    if (!check_tokens(json, error))
        return false;

    json->root = cJSON_ParseWithLengthOpts(json->text, length + 1, &end, true);
    if (!json->root)
        return fail_at(json, end, error, "not valid JSON; is a comma, colon or bracket missing?");
    if (!locate(json, json->root, skip_space(json->text), error))
        return false;
    if (!cJSON_IsObject(json->root))
        return json_fail(json, json->root, error, "expected a JSON object, in braces");
    return check_format(json, newest_format, error);
}

void json_finish(struct json *json)
{
    g_clear_pointer(&json->root, cJSON_Delete);
}

bool json_get_int64(const struct json *json, const cJSON *item, int64_t *out)
{
    if (!cJSON_IsNumber(item) || item->valuedouble != floor(item->valuedouble))
        return false;
    if (fabs(item->valuedouble) < 0x1p53) {
        *out = (int64_t)item->valuedouble;
        return true;
    }
    const char *start = json->text + item->valueint;
    if (item->string)
        start = next_token(next_token(start));
    const char *end = start;
    skip_token(&end);
    g_autofree char *digits = g_strndup(start, end - start);
    return g_ascii_string_to_signed(digits, 10, INT64_MIN, INT64_MAX, out, NULL);
}
