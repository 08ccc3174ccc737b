/* ranges.h: ranges of addresses that do not overlap, in order. Not thread-safe. */
#pragma once

#include <stdint.h>

struct range {
    uintptr_t start, end;
    uint32_t group, born;
    struct range *below, *above;
};

/* `range` must overlap none in the tree. */
void ranges_insert(struct range **tree, struct range *range);
/* Takes out one that overlaps those addresses, or returns NULL. */
struct range *ranges_take(struct range **tree, uintptr_t start, uintptr_t end);
