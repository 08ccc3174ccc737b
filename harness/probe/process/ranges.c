/* ranges.c: a treap, since the C library's tree would call malloc. */
#include "probe/process/ranges.h"

#include "ledger/table.h"

static unsigned priority(const struct range *range)
{
    return table_hash(&range->start, sizeof(range->start));
}

void ranges_insert(struct range **tree, struct range *range)
{
    while (*tree && priority(*tree) > priority(range))
        tree = range->start < (*tree)->start ? &(*tree)->below : &(*tree)->above;
    /* What was in its place is split between its two sides. */
    struct range *rest = *tree, **below = &range->below, **above = &range->above;
    *tree = range;
    while (rest) {
        if (rest->start < range->start) {
            *below = rest;
            rest = *(below = &rest->above);
        } else {
            *above = rest;
            rest = *(above = &rest->below);
        }
    }
    *below = *above = NULL;
}

struct range *ranges_take(struct range **tree, uintptr_t start, uintptr_t end)
{
    while (*tree && (end <= (*tree)->start || start >= (*tree)->end))
        tree = end <= (*tree)->start ? &(*tree)->below : &(*tree)->above;
    struct range *taken = *tree;
    if (!taken)
        return NULL;
    struct range *below = taken->below, *above = taken->above;
    while (below && above) {
        if (priority(below) > priority(above)) {
            *tree = below;
            below = *(tree = &below->above);
        } else {
            *tree = above;
            above = *(tree = &above->below);
        }
    }
    *tree = below ? below : above;
    return taken;
}
