/* fields.c: converts between structs and JSON objects, by table. */
#include "files/fields.h"

#include "model/each.h"

#include <math.h>

/* As raw text, since a cJSON item for each sample would take ten times the memory. */
static cJSON *write_series(const GArray *series)
{
    g_autoptr(GString) text = g_string_new("[");
    for (guint i = 0; i < series->len; i++) {
        char digits[24];
        g_snprintf(digits, sizeof(digits), "%s%" G_GINT64_FORMAT, i ? ", " : "",
                   g_array_index(series, int64_t, i));
        g_string_append(text, digits);
    }
    return cJSON_CreateRaw(g_string_append_c(text, ']')->str);
}

static cJSON *write_bytes(GBytes *bytes)
{
    if (!bytes)
        return cJSON_CreateNull();
    g_autofree char *text = g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return cJSON_CreateString(text);
}

static cJSON *write_string(const char *text)
{
    if (!text)
        return cJSON_CreateNull();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return cJSON_CreateString(valid);
}

static cJSON *write_list(const struct field *field, const GPtrArray *list)
{
    cJSON *array = cJSON_CreateArray();
    FOR_EACH (char, element, list)
        cJSON_AddItemToArray(array, field->members ? fields_write(field->members, element)
                                                   : write_string(element));
    return array;
}

static cJSON *write_value(const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_BOOL:
        return cJSON_CreateBool(*(const bool *)value);
    case FIELD_INT:
        return cJSON_CreateNumber(*(const int *)value);
    case FIELD_INT64:
        return json_create_int64(*(const int64_t *)value);
    case FIELD_DOUBLE:
        return cJSON_CreateNumber(*(const double *)value);
    case FIELD_CHOICE:
        return cJSON_CreateString(field->choices[*(const unsigned *)value]);
    case FIELD_STRING:
        return write_string(*(char *const *)value);
    case FIELD_BYTES:
        return write_bytes(*(GBytes *const *)value);
    case FIELD_SERIES:
        return write_series(*(GArray *const *)value);
    default:
        return write_list(field, *(GPtrArray *const *)value);
    }
}

static bool is_zero(const cJSON *item)
{
    return cJSON_IsNull(item) || cJSON_IsFalse(item) || cJSON_GetNumberValue(item) == 0 ||
           (cJSON_IsRaw(item) &&
            g_strv_contains((const char *[]){"0", "[]", NULL}, item->valuestring)) ||
           (cJSON_IsArray(item) && !item->child);
}

void fields_append(cJSON *object, const struct field *fields, const void *source)
{
    for (const struct field *field = fields; field->key; field++) {
        cJSON *item = write_value(field, (const char *)source + field->offset);
        if (field->flags & FIELD_SPARSE && is_zero(item))
            cJSON_Delete(item);
        else
            cJSON_AddItemToObjectCS(object, field->key, item);
    }
}

cJSON *fields_write(const struct field *fields, const void *source)
{
    cJSON *object = cJSON_CreateObject();
    fields_append(object, fields, source);
    return object;
}

static bool read_int(const struct json *json, const cJSON *item, int *out)
{
    int64_t number;
    if (!json_get_int64(json, item, &number) || number < 0 || number > G_MAXINT / 2)
        return false;
    *out = (int)number;
    return true;
}

static bool read_choice(const cJSON *item, const char *const *choices, unsigned *out)
{
    for (unsigned i = 0; choices[i]; i++) {
        if (g_strcmp0(cJSON_GetStringValue(item), choices[i]) == 0) {
            *out = i;
            return true;
        }
    }
    return false;
}

static bool read_bytes(const cJSON *item, GBytes **out)
{
    if (!cJSON_IsString(item))
        return false;
    gsize size;
    guchar *data = g_base64_decode(item->valuestring, &size);
    *out = g_bytes_new_take(data, size);
    return true;
}

static bool read_series(const struct json *json, const cJSON *array, GArray *series)
{
    for (const cJSON *item = array->child; item; item = item->next) {
        int64_t number;
        if (!json_get_int64(json, item, &number))
            return false;
        g_array_append_val(series, number);
    }
    return cJSON_IsArray(array);
}

static bool read_strings(const cJSON *array, GPtrArray *strings)
{
    for (const cJSON *item = array->child; item; item = item->next) {
        if (!cJSON_IsString(item))
            return false;
        g_ptr_array_add(strings, g_strdup(item->valuestring));
    }
    return cJSON_IsArray(array);
}

/* Returns what the value should have been, or NULL. */
static const char *read_value(const struct json *json, const cJSON *item, const struct field *field,
                              void *value)
{
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)value = cJSON_IsTrue(item);
        return cJSON_IsBool(item) ? NULL : "true or false";
    case FIELD_INT:
        return read_int(json, item, value) ? NULL : "a whole number from 0 to a billion";
    case FIELD_INT64:
        return json_get_int64(json, item, value) ? NULL : "a whole number";
    case FIELD_DOUBLE:
        *(double *)value = item->valuedouble;
        return fabs(cJSON_GetNumberValue(item)) < 1e30 ? NULL : "a number";
    case FIELD_CHOICE:
        return read_choice(item, field->choices, value) ? NULL : "one of its known values";
    case FIELD_STRING:
        g_free(*(char **)value);
        *(char **)value = g_strdup(cJSON_GetStringValue(item));
        return cJSON_IsString(item) ? NULL : "a string";
    case FIELD_BYTES:
        return read_bytes(item, value) ? NULL : "a base64 string";
    case FIELD_SERIES:
        return read_series(json, item, *(GArray **)value) ? NULL : "a list of whole numbers";
    case FIELD_STRINGS:
        return read_strings(item, *(GPtrArray **)value) ? NULL : "a list of strings";
    default:
        return cJSON_IsArray(item) ? NULL : "a list";
    }
}

static bool expect_object(const struct json *json, const cJSON *item, GError **error)
{
    return cJSON_IsObject(item) || json_fail(json, item, error, "expected an object, in braces");
}

bool fields_read(const struct json *json, const cJSON *object, const struct field *fields,
                 void *target, GError **error)
{
    if (!expect_object(json, object, error))
        return false;
    for (const struct field *field = fields; field->key; field++) {
        const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, field->key);
        if (!item || cJSON_IsNull(item)) {
            if (field->flags & FIELD_REQUIRED)
                return json_fail(json, object, error, "\"%s\" is missing", field->key);
            continue;
        }
        void *value = (char *)target + field->offset;
        const char *expected = read_value(json, item, field, value);
        if (expected)
            return json_fail(json, item, error, "\"%s\" must be %s", field->key, expected);
        for (const cJSON *child = field->members ? item->child : NULL; child; child = child->next) {
            void *element = field->add(target, *(GPtrArray **)value);
            if (!fields_read(json, child, field->members, element, error))
                return false;
        }
    }
    return true;
}

bool fields_check_keys(const struct json *json, const cJSON *object, const struct field *fields,
                       GError **error)
{
    if (!expect_object(json, object, error))
        return false;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (const struct field *field = fields; field->key; field++)
        g_ptr_array_add(keys, (char *)field->key);
    g_ptr_array_add(keys, NULL);
    const char *const *known = (const char *const *)keys->pdata;
    for (const cJSON *item = object->child; item; item = item->next)
        if (!g_strv_contains(known, item->string))
            return json_fail_unknown_key(json, item, known, error);
    return true;
}

const cJSON *fields_require(const struct json *json, const cJSON *object, const char *key, int type,
                            GError **error)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!item)
        json_fail(json, object, error, "\"%s\" is missing", key);
    else if (item->type != type)
        json_fail(json, item, error, "\"%s\" must be %s", key,
                  type == cJSON_Array ? "a list" : "an object, in braces");
    else
        return item;
    return NULL;
}
