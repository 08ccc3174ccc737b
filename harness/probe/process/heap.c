/* heap.c: intercepts malloc and its relatives, and so C++'s new.
 *
 * A block of the program's own ends in a tag with its size, birth and group, so that free needs no
 * table and no lock. The driver's blocks are passed through untouched. */
#include "probe/process/heap.h"

#include "probe/gate.h"
#include "probe/next.h"
#include "probe/process/blocks.h"
#include "probe/runtimes/scripts.h"
#include "probe/stack.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

struct tag {
    uint64_t size : 47; /* No process has more address space. */
    uint64_t born : 17; /* Enough for the longest run. */
    uint32_t group;
    uint32_t check;
};

void *__libc_malloc(size_t size); /* NOLINT(*-reserved-identifier,cert-dcl*) */

static bool counting;
static bool tagged; /* Some blocks may have tags. */
static uint32_t fork_depth;
static char *heap_start_page;

static uint32_t check_of(const void *block, const struct tag *tag)
{
    return (uint32_t)((((uintptr_t)block ^ (uint64_t)tag->size << 17 ^ tag->group) *
                       0x9E3779B97F4A7C15) >>
                      32) |
           1;
}

/* The tag takes the very end, so that a program which overruns into malloc's slack still may. */
static struct tag *tag_place(void *block)
{
    return (struct tag *)((char *)block + NEXT(malloc_usable_size)(block)) - 1;
}

static struct tag *find_tag(void *block)
{
    if (!block || !tagged)
        return NULL;
    struct tag *tag = tag_place(block);
    return tag->check == check_of(block, tag) ? tag : NULL;
}

/* The group that a new block belongs to, or 0 if it is not the program's. A whole stack is too dear
 * for every block, so it is taken only for large ones, and for callers that the supervisor has seen
 * grow. */
static inline uint32_t choose_group(struct caller caller, size_t size)
{
    if (!counting || self.inside || size > PTRDIFF_MAX)
        return 0;
    uint32_t group = stack_walk(WALK_HEAP_OWNER, caller);
    if (!group)
        return 0;
    if (probe.active)
        gate_pass();
    if (!atomic_load_explicit(&probe.book->heap_wants_stacks[group], memory_order_relaxed) &&
        size < HEAP_LARGE_BYTES)
        return group;
    uint32_t finer = scripts_refine(stack_walk(WALK_HEAP, caller), caller);
    if (!probe.book->heap_callers[finer])
        probe.book->heap_callers[finer] = group;
    return finer;
}

static size_t padded(size_t size, uint32_t group)
{
    return group ? size + sizeof(struct tag) : size;
}

/* Above the group, a tag says which process of a line of forks counted the block. */
static void *count_block(void *block, size_t size, uint32_t group)
{
    if (block && group) {
        struct tag *tag = tag_place(block);
        *tag = (struct tag){.size = size,
                            .born = block_begin(group, size),
                            .group = fork_depth * BOOK_BLOCK_GROUPS + group};
        tag->check = check_of(block, tag);
    }
    return block;
}

static bool is_counted(const struct tag *tag)
{
    return counting && tag->group / BOOK_BLOCK_GROUPS == fork_depth;
}

/* Returns the tag that the block had, with group 0 if it was not counted. */
static inline struct tag uncount_block(void *block)
{
    struct tag *tag = find_tag(block);
    if (!tag)
        return (struct tag){0};
    tag->check = 0;
    if (!is_counted(tag))
        return (struct tag){0};
    if (probe.active && !self.inside)
        gate_pass();
    block_end(tag->group % BOOK_BLOCK_GROUPS, tag->size, tag->born);
    return (struct tag){.size = tag->size, .group = tag->group % BOOK_BLOCK_GROUPS};
}

#define IN_ALLOCATOR(statement)    \
    do {                           \
        self.in_allocator = true;  \
        statement;                 \
        self.in_allocator = false; \
    } while (0)

/* The body of a function whose `call` allocates `total` bytes. */
#define ALLOCATE(size, call)                     \
    size_t total = (size);                       \
    if (self.inside)                             \
        return (call);                           \
    uint32_t group = choose_group(CALLER, size); \
    total = padded(size, group);                 \
    void *block;                                 \
    IN_ALLOCATOR(block = (call));                \
    return count_block(block, size, group)

EXPORT void *malloc(size_t size)
{
    ALLOCATE(size, NEXT(malloc)(total));
}

static size_t product(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

EXPORT void *calloc(size_t count, size_t size)
{
    if (!counting || self.inside)
        return NEXT(calloc)(count, size);
    size_t bytes = product(count, size);
    ALLOCATE(bytes, NEXT(calloc)(1, total));
}

EXPORT void *memalign(size_t alignment, size_t size)
{
    ALLOCATE(size, NEXT(memalign)(alignment, total));
}

EXPORT void *aligned_alloc(size_t alignment, size_t size)
{
    ALLOCATE(size, NEXT(aligned_alloc)(alignment, total));
}

EXPORT void *valloc(size_t size)
{
    ALLOCATE(size, NEXT(valloc)(total));
}

EXPORT int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (self.inside)
        return NEXT(posix_memalign)(result, alignment, size);
    uint32_t group = choose_group(CALLER, size);
    int error;
    IN_ALLOCATOR(error = NEXT(posix_memalign)(result, alignment, padded(size, group)));
    if (!error)
        count_block(*result, size, group);
    return error;
}

/* glibc's reallocarray comes here too. */
EXPORT void *realloc(void *block, size_t size)
{
    /* A size of 0 frees the block. */
    uint32_t group = block && !size ? 0 : choose_group(CALLER, size);
    struct tag before = uncount_block(block);
    void *moved;
    IN_ALLOCATOR(moved = NEXT(realloc)(block, padded(size, group)));
    if (!moved && size)
        count_block(block, before.size, before.group);
    return count_block(moved, size, group);
}

EXPORT void free(void *block)
{
    uncount_block(block);
    if (self.inside)
        NEXT(free)(block);
    else
        IN_ALLOCATOR(NEXT(free)(block));
}

EXPORT size_t malloc_usable_size(void *block)
{
    return NEXT(malloc_usable_size)(block) - (find_tag(block) ? sizeof(struct tag) : 0);
}

void heap_start(void)
{
    heap_start_page = (char *)((uintptr_t)sbrk(0) & -(uintptr_t)getpagesize());
    /* Ours may be hidden by the executable's malloc, or hide a library's. A call tells the first,
     * since only ours clears the flag. */
    void *(*volatile process_malloc)(size_t) = real_dlsym(RTLD_DEFAULT, "malloc");
    void (*volatile process_free)(void *) = real_dlsym(RTLD_DEFAULT, "free");
    self.in_allocator = true;
    process_free(process_malloc(1));
    counting = tagged = !self.in_allocator && NEXT(malloc) == __libc_malloc;
    self.in_allocator = false;
    probe.book->own_allocator = !counting;
}

void heap_forget(void)
{
    fork_depth++;
    self.stripe = 0;
    counting = counting && probe.book;
}

static int64_t resident_heap_bytes(void)
{
    static unsigned char pages[1 << 14];
    size_t page = (size_t)getpagesize();
    int64_t resident = 0;
    for (char *at = heap_start_page, *end = sbrk(0); at < end; at += sizeof(pages) * page) {
        size_t count = ((size_t)(end - at) + page - 1) / page;
        count = count < sizeof(pages) ? count : sizeof(pages);
        if (mincore(at, count * page, pages) != 0)
            break;
        for (size_t i = 0; i < count; i++)
            resident += pages[i] & 1;
    }
    return resident * (int64_t)page;
}

/* Trimming would leave nothing to explain, but the program then pays for faulting the pages in
 * again. That is the only way for the threads' arenas, since where they lie is glibc's secret. */
static int64_t measure_slack(const struct mallinfo2 *heap)
{
    enum { SMALL_ARENAS_BYTES = 4 << 20 };
    if ((int64_t)heap->arena - ((char *)sbrk(0) - heap_start_page) > SMALL_ARENAS_BYTES)
        malloc_trim(0);
    /* No more than malloc has free: the rest is what the program took with sbrk itself. */
    int64_t slack = resident_heap_bytes() - (int64_t)heap->uordblks;
    return slack < (int64_t)heap->fordblks ? slack : (int64_t)heap->fordblks;
}

void heap_survey(void)
{
    if (!counting)
        return;
    self.in_allocator = true;
    struct mallinfo2 heap = mallinfo2();
    /* Where the kernel may not be asked, all that is free is taken to be resident. */
    probe.book->heap_slack = probe.is_sandboxed ? (int64_t)heap.fordblks : measure_slack(&heap);
    self.in_allocator = false;
}
