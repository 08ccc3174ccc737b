/* result_file.h: results as JSON files. `results` is an array of struct result. */
#pragma once

#include "files/fields.h"
#include "model/result.h"

enum { RESULTS_MAX_BYTES = 256 << 20 };

/* Recordings hold these too. `result` is a new one. */
extern const struct field frame_fields[];
void *frame_add(void *owner, GPtrArray *stack);
cJSON *result_write(const struct result *result);
bool result_read(const struct json *json, const cJSON *object, struct result *result,
                 GError **error);

/* An empty array that owns its elements. */
GPtrArray *results_create(void);
/* The caller frees it with g_free. */
char *results_format(const GPtrArray *results);
/* These append to `results`, which may hold part of the file after a failure. */
bool results_parse(const char *path, const GString *text, GPtrArray *results, GError **error);
bool results_load(const char *path, GPtrArray *results, GError **error);
