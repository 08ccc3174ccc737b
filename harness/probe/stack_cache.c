/* stack_cache.c: see stack_cache.h. */
#include "probe/stack_cache.h"

#include "probe/probe.h"

#include <sys/mman.h>

enum { FIRST_BUCKETS = 1 << 9, GROWTH = 4, PAGE_BYTES = 4096 };

_Alignas(PAGE_BYTES) struct cache_entry cache_buckets[CACHE_MAX_BUCKETS][CACHE_WAYS];
_Atomic uint32_t cache_mask = FIRST_BUCKETS - 1;

/* Those that push another out count too, so keys that keep doing so soon get more room. */
static _Atomic uint32_t additions;

/* Returns whether the key is new. */
static bool put(uint64_t key, uint64_t value)
{
    struct cache_entry *entries = cache_bucket(key), *place = NULL;
    for (struct cache_entry *at = entries; at < entries + CACHE_WAYS; at++)
        if (at->value ? (at->check ^ at->value) == key : !place)
            place = at;
    bool is_new = !place || !place->value;
    place = place ? place : &entries[additions % CACHE_WAYS];
    atomic_store_explicit(&place->value, value, memory_order_relaxed);
    atomic_store_explicit(&place->check, key ^ value, memory_order_release);
    return is_new;
}

/* A thread that looks meanwhile may miss, and then only finds out again what was known. */
static void grow(uint32_t mask)
{
    uint32_t count = mask + 1;
    if (!atomic_compare_exchange_strong(&cache_mask, &mask, count * GROWTH - 1))
        return;
    size_t bytes = sizeof(*cache_buckets) * count * (GROWTH - 1);
    probe_count_own((int64_t)bytes);
    int saved_errno = errno;
    /* One call for all the pages is far cheaper than two faults for each. */
    if (!probe.is_sandboxed)
        madvise(cache_buckets + count, bytes, MADV_POPULATE_WRITE);
    errno = saved_errno;

    for (uint32_t bucket = 0; bucket < count; bucket++) {
        for (int way = 0; way < CACHE_WAYS; way++) {
            struct cache_entry *entry = &cache_buckets[bucket][way];
            uint64_t value = entry->value, key = entry->check ^ value;
            if (value && cache_bucket(key) != cache_buckets[bucket]) {
                put(key, value);
                atomic_store_explicit(&entry->value, 0, memory_order_relaxed);
            }
        }
    }
}

void cache_remember(uint64_t key, uint64_t value)
{
    uint32_t mask = cache_mask;
    if (put(key, value) && ++additions > mask && mask + 1 < CACHE_MAX_BUCKETS)
        grow(mask);
}
