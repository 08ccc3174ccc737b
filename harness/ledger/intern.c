/* intern.c: see intern.h. */
#include "ledger/intern.h"

/* The index costs more than a short text does, so it has a limit of its own. */
enum { MAX_ENTRIES = 1 << 17, ALIGNMENT = 8 };

struct interned {
    UT_hash_handle hh;
    uint32_t offset;
};

uint32_t intern(struct interner *interner, const void *bytes, size_t size)
{
    const struct allocator *allocator = interner->allocator;
    struct interned *entry;
    HASH_FIND(hh, interner->index, bytes, size, entry);
    if (entry)
        return entry->offset;

    uint32_t offset = *interner->used ? *interner->used : ALIGNMENT;
    size_t end = offset + (size / ALIGNMENT + 1) * ALIGNMENT;
    if (end > interner->capacity || HASH_COUNT(interner->index) >= MAX_ENTRIES)
        return 0;
    char *copy = memcpy(interner->area + offset, bytes, size);
    copy[size] = '\0';
    *interner->used = (uint32_t)end;

    entry = allocator->take(sizeof(*entry));
    entry->offset = offset;
    HASH_ADD_KEYPTR(hh, interner->index, copy, size, entry);
    return offset;
}

void interner_finish(struct interner *interner)
{
    const struct allocator *allocator = interner->allocator;
    struct interned *entry = interner->index;
    HASH_CLEAR(hh, interner->index);
    while (entry) {
        struct interned *next = entry->hh.next;
        allocator->give_back(entry, sizeof(*entry));
        entry = next;
    }
}
