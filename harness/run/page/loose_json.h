/* loose_json.h: JSON from a browser, in which any member may be missing or of another type. */
#pragma once

#include "files/json.h"

/* NULL if it is not JSON. Changes `text`. Any thread may call it. */
cJSON *loose_parse(char *text, size_t size);

/* `object` may be NULL, and `path` may have several keys, as in "params.request.url". */
const cJSON *loose_get(const cJSON *object, const char *path);
/* "" if there is none. */
const char *loose_text(const cJSON *object, const char *path);
/* 0 if there is none. */
int64_t loose_number(const cJSON *object, const char *path);

/* The same for the item at `*cursor`, which moves on to the next one. */
const char *loose_next_text(const cJSON **cursor);
int64_t loose_next_number(const cJSON **cursor);

/* As a JSON string, which is also one of JavaScript. The caller frees it. */
char *loose_quote(const char *text);
