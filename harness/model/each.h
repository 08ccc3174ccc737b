/* each.h: loops over a GPtrArray whose elements are not NULL, and over a GHashTable. */
#pragma once

#include <glib.h>

/* `break` and `continue` work as usual. The array must not change meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them. */
#define FOR_EACH(type, item, array)                                         \
    for (type * item, **item##_at = (type **)(array)->pdata;                \
         item##_at && item##_at < (type **)(array)->pdata + (array)->len && \
         ((item) = *item##_at, TRUE);                                       \
         item##_at++)

static inline GHashTableIter each_pair_of(GHashTable *table)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, table);
    return iterator;
}

/* Both are a void *. */
#define FOR_EACH_PAIR(key, value, table)                                                         \
    for (GHashTableIter key##_each = each_pair_of(table), *key##_once = &key##_each; key##_once; \
         key##_once = NULL)                                                                      \
        for (void *key, *value; g_hash_table_iter_next(&key##_each, &key, &value);)
/* NOLINTEND(bugprone-macro-parentheses) */
