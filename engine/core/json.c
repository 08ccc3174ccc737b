/* Checks the type and range of each field that the skeleton and atlas readers take. */
#include "core/json.h"

#include "core/limits.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far beyond any coordinate, and still within an int. */
static const double MAX_NUMBER = 1e9;

cJSON *json_parse(const char *text, size_t size, struct error *error)
{
    const char *end = text;
    cJSON *root = cJSON_ParseWithLengthOpts(text, size + 1, &end, true);
    if (root)
        return root;
    int line = 1;
    const char *line_start = text;
    for (const char *at = text; at < end; at++) {
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    }
    error_set(error, "line %d, column %td: not valid UTF-8 JSON, or nested more than %d deep", line,
              end - line_start + 1, CJSON_NESTING_LIMIT);
    return NULL;
}

void json_fail(struct json_reader *reader, const char *format, ...)
{
    if (reader->failed)
        return;
    reader->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->error->message, sizeof(reader->error->message), format, arguments);
    va_end(arguments);
    if (reader->place[0])
        error_prefix(reader->error, reader->place);
}

void json_set_place(struct json_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->place, sizeof(reader->place), format, arguments);
    va_end(arguments);
}

void *json_alloc(struct json_reader *reader, int count, size_t size)
{
    void *memory = arena_alloc(reader->arena, (size_t)count, size);
    if (reader->arena->size_bytes > (size_t)LIMIT_PARSED_MIB << 20)
        json_fail(reader, "the data needs more than the limit of %d MiB", LIMIT_PARSED_MIB);
    return memory;
}

const cJSON *json_field(const cJSON *object, const char *key)
{
    const cJSON *field = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(field) ? NULL : field;
}

static const cJSON *typed_field(struct json_reader *reader, const cJSON *object, const char *key,
                                cJSON_bool (*has_type)(const cJSON *), const char *type)
{
    const cJSON *field = json_field(object, key);
    if (field && !has_type(field))
        json_fail(reader, "\"%s\" must be %s", key, type);
    return reader->failed ? NULL : field;
}

static cJSON_bool is_sane_number(const cJSON *item)
{
    return cJSON_IsNumber(item) && fabs(item->valuedouble) <= MAX_NUMBER;
}

/* Some versions of the editor put numbers in quotes, and write "NaN" for none. */
float json_number(struct json_reader *reader, const cJSON *object, const char *key, float fallback)
{
    const char *text = cJSON_GetStringValue(json_field(object, key));
    char *end = NULL;
    double quoted = text ? strtod(text, &end) : 0;
    if (text && !*end && (isnan(quoted) || fabs(quoted) <= MAX_NUMBER))
        return isnan(quoted) ? fallback : (float)quoted;
    const cJSON *field = typed_field(reader, object, key, is_sane_number, "a number within 1e9");
    return field ? (float)field->valuedouble : fallback;
}

int json_int(struct json_reader *reader, const cJSON *object, const char *key, int fallback,
             int min, int max)
{
    float value = json_number(reader, object, key, (float)fallback);
    if (value >= (float)min && value <= (float)max)
        return (int)value;
    json_fail(reader, "\"%s\" is %g, outside the limits of %d to %d", key, value, min, max);
    return fallback;
}

/* Some versions of the editor write 0 and 1, or either kind in quotes. */
bool json_bool(struct json_reader *reader, const cJSON *object, const char *key, bool fallback)
{
    static const char *const falsehoods[] = {"", "0", "false", "null", "undefined", "NaN"};
    const cJSON *field = json_field(object, key);
    if (cJSON_IsNumber(field))
        return field->valuedouble != 0;
    if (cJSON_IsString(field)) {
        for (size_t i = 0; i < sizeof(falsehoods) / sizeof(falsehoods[0]); i++)
            if (strcmp(field->valuestring, falsehoods[i]) == 0)
                return false;
        return true;
    }
    field = typed_field(reader, object, key, cJSON_IsBool, "true or false");
    return field ? cJSON_IsTrue(field) : fallback;
}

const char *json_string(struct json_reader *reader, const cJSON *object, const char *key,
                        const char *fallback)
{
    const cJSON *field = typed_field(reader, object, key, cJSON_IsString, "a string");
    if (!field || !field->valuestring[0])
        return fallback;
    size_t size = strlen(field->valuestring) + 1;
    return memcpy(json_alloc(reader, 1, size), field->valuestring, size);
}

const cJSON *json_object(struct json_reader *reader, const cJSON *object, const char *key)
{
    return typed_field(reader, object, key, cJSON_IsObject, "an object");
}

static const cJSON *limited_array(struct json_reader *reader, const cJSON *object, const char *key,
                                  int limit)
{
    const cJSON *array = typed_field(reader, object, key, cJSON_IsArray, "an array");
    int count = cJSON_GetArraySize(array);
    if (count > limit)
        json_fail(reader, "\"%s\" has %d entries, over the limit of %d", key, count, limit);
    return reader->failed ? NULL : array;
}

const cJSON *json_list(struct json_reader *reader, const cJSON *object, const char *key, int limit)
{
    const cJSON *array = limited_array(reader, object, key, limit);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, array) {
        if (!cJSON_IsObject(item) && !cJSON_IsNull(item))
            json_fail(reader, "\"%s\" must hold objects", key);
    }
    return reader->failed ? NULL : array;
}

float *json_numbers(struct json_reader *reader, const cJSON *object, const char *key, int *count)
{
    /* The longest such arrays are a mesh's weights, with several numbers per vertex. */
    const cJSON *array = limited_array(reader, object, key, 16 * LIMIT_LIST);
    *count = 0;
    if (!array)
        return NULL;
    float *numbers = json_alloc(reader, cJSON_GetArraySize(array), sizeof(*numbers));
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, array) {
        if (is_sane_number(item))
            numbers[(*count)++] = (float)item->valuedouble;
        else
            json_fail(reader, "\"%s\" must hold numbers within 1e9", key);
    }
    return numbers;
}

void json_refuse(struct json_reader *reader, const cJSON *object, const char *key,
                 const char *feature)
{
    const cJSON *field = json_field(object, key);
    if (field && (!cJSON_IsArray(field) || field->child))
        json_fail(reader, "not supported: %s (\"%s\")", feature, key);
}
