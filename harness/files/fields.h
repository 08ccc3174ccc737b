/* fields.h: one table per struct drives both the reading and the writing of its JSON object. */
#pragma once

#include "files/json.h"

#include <stddef.h>

enum field_type {
    FIELD_BOOL,
    FIELD_INT, /* Not negative. */
    FIELD_INT64,
    FIELD_DOUBLE,
    FIELD_CHOICE,  /* An enum, written as one of `choices`. */
    FIELD_STRING,  /* char *. */
    FIELD_BYTES,   /* GBytes *, written as base64. */
    FIELD_SERIES,  /* GArray * of int64_t. */
    FIELD_STRINGS, /* GPtrArray * of char *. */
    FIELD_LIST,    /* GPtrArray * of structs that have `members`. */
};

enum field_flag {
    FIELD_REQUIRED = 1, /* A reader refuses it missing or null. Otherwise it stays zero. */
    FIELD_SPARSE = 2,   /* A writer leaves it out when it is zero or empty. */
};

/* A table ends with a row that has no key. */
struct field {
    const char *key;
    size_t offset;
    enum field_type type;
    unsigned flags;
    const char *const *choices; /* Ends with NULL. */
    const struct field *members;
    void *(*add)(void *owner, GPtrArray *list); /* Appends an empty element. */
};

#define FIELD(owner, member, field_type) \
    .key = #member, .offset = offsetof(struct owner, member), .type = (field_type)

/* The caller owns the new object. */
cJSON *fields_write(const struct field *fields, const void *source);
void fields_append(cJSON *object, const struct field *fields, const void *source);
/* Keys that are not in the table are skipped. After a failure, `target` can still be destroyed. */
bool fields_read(const struct json *json, const cJSON *object, const struct field *fields,
                 void *target, GError **error);
/* Fails on a key that is not in the table. */
bool fields_check_keys(const struct json *json, const cJSON *object, const struct field *fields,
                       GError **error);
/* Finds a member that must be there, of type cJSON_Object or cJSON_Array. NULL on failure. */
const cJSON *fields_require(const struct json *json, const cJSON *object, const char *key, int type,
                            GError **error);
