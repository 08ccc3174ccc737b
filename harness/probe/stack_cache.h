/* stack_cache.h: words under hashed keys, for any thread and without a lock. It may forget. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum { CACHE_WAYS = 4, CACHE_MAX_BUCKETS = 1 << 15 };

/* `check` is the key xor the value, so an entry torn by two threads matches nothing. */
struct cache_entry {
    _Atomic uint64_t check, value;
};

/* Only the first buckets are in use until they fill up: most processes need few, and each page
 * costs faults and misses. */
extern struct cache_entry cache_buckets[CACHE_MAX_BUCKETS][CACHE_WAYS];
extern _Atomic uint32_t cache_mask;

static inline struct cache_entry *cache_bucket(uint64_t key)
{
    return cache_buckets[key >> 40 & atomic_load_explicit(&cache_mask, memory_order_relaxed)];
}

/* 0: unknown. */
static inline uint64_t cache_recall(uint64_t key)
{
    struct cache_entry *entries = cache_bucket(key);
    for (int way = 0; way < CACHE_WAYS; way++) {
        uint64_t value = atomic_load_explicit(&entries[way].value, memory_order_relaxed);
        if ((atomic_load_explicit(&entries[way].check, memory_order_relaxed) ^ value) == key)
            return value;
    }
    return 0;
}

void cache_remember(uint64_t key, uint64_t value);
