/* arena.c: free lists of small blocks, cut from anonymous mappings. */
#include "probe/arena.h"

#include "probe/next.h"
#include "probe/probe.h"

#include <sys/mman.h>

enum { GRAIN = 16, LARGEST_SMALL = 2048, CHUNK_BYTES = 1 << 20 };

struct arena {
    void *free_lists[LARGEST_SMALL / GRAIN + 1];
    char *next;
    size_t left;
};

static void *map(size_t size)
{
    void *block =
        NEXT(mmap)(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    /* The supervisor ends the run when it hears of this. */
    while (block == MAP_FAILED) {
        probe_report(TROUBLE_NO_MEMORY);
        pause();
    }
    return block;
}

static void *take(struct arena *arena, size_t size)
{
    if (size > LARGEST_SMALL) {
        probe_count_own((int64_t)size);
        return map(size);
    }
    size_t grains = (size + GRAIN - 1) / GRAIN;
    void *block = arena->free_lists[grains];
    if (block) {
        arena->free_lists[grains] = *(void **)block;
        return memset(block, 0, size);
    }
    if (arena->left < grains * GRAIN) {
        arena->next = map(CHUNK_BYTES);
        arena->left = CHUNK_BYTES;
    }
    probe_count_own((int64_t)(grains * GRAIN));
    block = arena->next;

    arena->next += grains * GRAIN;
    arena->left -= grains * GRAIN;
    return block;
}

static void give_back(struct arena *arena, void *block, size_t size)
{
    if (size > LARGEST_SMALL) {
        NEXT(munmap)(block, size);
        probe_count_own(-(int64_t)size);

        return;
    }
    size_t grains = (size + GRAIN - 1) / GRAIN;
    *(void **)block = arena->free_lists[grains];
    arena->free_lists[grains] = block;
}

#define DEFINE_ALLOCATOR(name)                             \
    static struct arena name##_arena;                      \
    static void *name##_take(size_t size)                  \
    {                                                      \
        return take(&name##_arena, size);                  \
    }                                                      \
    static void name##_give_back(void *block, size_t size) \
    {                                                      \
        give_back(&name##_arena, block, size);             \
    }                                                      \
    const struct allocator name##_allocator = {name##_take, name##_give_back};

DEFINE_ALLOCATOR(ledger)
DEFINE_ALLOCATOR(table)
