/* mappings.c: see mappings.h. A range is uncounted before the kernel frees it, since another thread
 * may be given it at once. */
#undef _FILE_OFFSET_BITS
#include "probe/process/mappings.h"

#include "probe/arena.h"
#include "probe/gate.h"
#include "probe/next.h"
#include "probe/process/blocks.h"
#include "probe/process/origins.h"
#include "probe/process/ranges.h"
#include "probe/runtimes/scripts.h"
#include "probe/sites.h"
#include "probe/stack.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/mman.h>

static struct range *ranges; /* Under the table lock. */

static uintptr_t end_of(const void *address, size_t size)
{
    uintptr_t page = (uintptr_t)getpagesize();
    return (uintptr_t)address + ((size + page - 1) & -page);
}

static void count(uintptr_t start, uintptr_t end, uint32_t group)
{
    if (!group || start >= end)
        return;
    struct range *range = table_allocator.take(sizeof(*range));
    *range = (struct range){start, end, group, .born = block_begin(group, end - start)};
    ranges_insert(&ranges, range);
}

/* Files the addresses under `group`, or under none for 0. Returns a group that they had. */
static uint32_t refile(uintptr_t start, uintptr_t end, uint32_t group, bool keeps_rest)
{
    if (probe.active)
        gate_pass();
    uint32_t previous = 0;
    probe_lock_tables();
    for (struct range *taken; start < end && (taken = ranges_take(&ranges, start, end));) {
        struct range old = *taken;
        table_allocator.give_back(taken, sizeof(*taken));
        block_end(old.group, old.end - old.start, old.born);
        count(old.start, start, keeps_rest ? old.group : 0);
        count(end, old.end, keeps_rest ? old.group : 0);
        previous = old.group;
    }
    count(start, end, group);
    probe_unlock_tables();
    return previous;
}

void mappings_add(const void *address, size_t size, struct caller caller)
{
    if (!origin_is_wanted())
        return;
    int saved_errno = errno;
    uint32_t owner = stack_walk(WALK_HEAP_OWNER, caller);
    if (owner) {
        uint32_t site = origin_needs_stack() ? origin_site(caller) : probe.book->block_sites[owner];
        self.inside = true;
        uint32_t group = block_group_of(KIND_MAPPING, site, 0);
        self.inside = false;
        group = scripts_refine(group, caller);
        refile((uintptr_t)address, end_of(address, size), group, true);
    }
    errno = saved_errno;
}

void mappings_remove(const void *address)
{
    if (origin_is_wanted())
        refile((uintptr_t)address, (uintptr_t)address + 1, 0, false);
}

void mappings_forget(void)
{
    ranges = NULL;
}

static uint32_t uncount(const void *address, size_t size)
{
    bool is_valid = (uintptr_t)address % (uintptr_t)getpagesize() == 0;
    return origin_is_wanted() && is_valid
               ? refile((uintptr_t)address, end_of(address, size), 0, true)
               : 0;
}

EXPORT void *mmap(void *wanted, size_t size, int protection, int flags, int fd, off_t offset)
{
    void *address = NEXT(mmap)(wanted, size, protection, flags, fd, offset);
    /* What a runtime reserves at start-up is sized by the machine, and a fixed mapping only fills
     * in space that was there. */
    bool is_reserve = probe.book && protection == PROT_NONE && book_cycle(probe.book) == 0;
    if (address != MAP_FAILED && !is_reserve && !(flags & MAP_FIXED))
        mappings_add(address, size, CALLER);
    return address;
}

EXPORT_64(mmap, mmap64);

EXPORT int munmap(void *address, size_t size)
{
    uncount(address, size);
    return NEXT(munmap)(address, size);
}

EXPORT void *mremap(void *address, size_t size, size_t new_size, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    void *wanted = va_arg(arguments, void *);
    va_end(arguments);
    uint32_t group = uncount(address, size);
    void *moved = NEXT(mremap)(address, size, new_size, flags, wanted);
    if (group && (moved == MAP_FAILED || flags & MREMAP_DONTUNMAP))
        refile((uintptr_t)address, end_of(address, size), group, true);
    if (group && moved != MAP_FAILED)
        mappings_add(moved, new_size, CALLER);
    return moved;
}
