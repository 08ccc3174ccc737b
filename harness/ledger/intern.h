/* intern.h: stores each distinct run of bytes once in a fixed area. Not thread-safe. */
#pragma once

#include "ledger/table.h"

#include <stdatomic.h>

struct interner {
    const struct allocator *allocator;
    char *area; /* Zeroed. */
    uint32_t capacity;
    _Atomic uint32_t *used;
    struct interned *index;
};

/* Returns the copy's offset, which is aligned to 8 and followed by a NUL, or 0 when full. */
uint32_t intern(struct interner *interner, const void *bytes, size_t size);
/* Frees the index. */
void interner_finish(struct interner *interner);
