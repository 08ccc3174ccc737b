/* json.h: strict JSON on top of cJSON, with errors that give a line and column. */
#pragma once

#include "files/disk.h"

#include <cJSON.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

enum {
    JSON_FORMAT = 1, /* The `format` of all files but baselines. */
    JSON_MAX_DEPTH = 64,
    JSON_MAX_VALUES = 16000000,
};

struct json {
    const char *path; /* Borrowed. */
    const char *text; /* Borrowed. */
    int format;
    cJSON *root; /* An object. The `valueint` of each item is where it starts in `text`. */
};

/* Refuses what cJSON would let through, such as a duplicate key, and a newer `format`. Call
 * json_finish whatever the outcome. Not thread-safe, as cJSON's parser is not. */
bool json_parse(struct json *json, const char *path, const GString *text, GError **error);
bool json_parse_up_to(struct json *json, int newest_format, const char *path, const GString *text,
                      GError **error);
void json_finish(struct json *json);
typedef struct json json_scope;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(json_scope, json_finish)

/* Sets an error that starts with the item's file, line and column, and returns false. */
bool json_fail(const struct json *json, const cJSON *item, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Fails on a key that is not in `known`, which ends with NULL, and names the nearest. */
bool json_fail_unknown_key(const struct json *json, const cJSON *item, const char *const *known,
                           GError **error);
/* Exact, though cJSON keeps only a double. False if it is no whole number that fits. */
bool json_get_int64(const struct json *json, const cJSON *item, int64_t *out);

cJSON *json_create_int64(int64_t value);
/* Indented, with each innermost object or array on one line, and a final newline. The caller
 * frees it with g_free. */
char *json_format(const cJSON *root);
