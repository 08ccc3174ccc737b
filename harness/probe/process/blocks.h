/* blocks.h: counts blocks, of the heap or mapped, by group and without a lock. */
#pragma once

#include "probe/probe.h"

static inline void add_alone(_Atomic int64_t *figure, int64_t amount)
{
    atomic_store_explicit(figure, atomic_load_explicit(figure, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

/* The first threads get a stripe each, and so need no locked instruction. Later ones share the
 * rest. */
static inline void blocks_add(uint32_t group, int64_t count, int64_t bytes)
{
    enum { OWN_STRIPES = BOOK_STRIPES / 2 };
    if (!self.stripe) {
        uint32_t turn = probe.book->stripes_taken++;
        self.stripe = 1 + (turn < OWN_STRIPES ? turn : OWN_STRIPES + turn % OWN_STRIPES);
    }
    struct book_block_tally *tally = &probe.book->block_tallies[self.stripe - 1][group];
    if (self.stripe <= OWN_STRIPES) {
        add_alone(&tally->count, count);
        add_alone(&tally->bytes, bytes);
    } else {
        atomic_fetch_add_explicit(&tally->count, count, memory_order_relaxed);
        atomic_fetch_add_explicit(&tally->bytes, bytes, memory_order_relaxed);
    }
}

/* Returns the cycle of its birth. */
static inline uint32_t block_begin(uint32_t group, size_t size)
{
    uint32_t born = book_cycle(probe.book);
    blocks_add(group, 1, (int64_t)size);
    return born;
}

static inline void block_end(uint32_t group, size_t size, uint32_t born)
{
    blocks_add(group, -1, -(int64_t)size);
    book_note_death(probe.book, group | BOOK_BLOCK_FLAG, born, (int64_t)size);
}
