/* stack.c: unwinds each distinct stack once, and recognises it from then on.
 *
 * Unwinding costs microseconds. It also shows how large each frame is and where its return address
 * lies, and a cache keeps that under the frame's address. The next walk reads one word from the
 * stack and one entry for each frame, and then finds the id under a hash of all those words. */
#include "probe/stack.h"

#include "probe/modules.h"
#include "probe/sites.h"
#include "probe/stack_cache.h"
#include "probe/unwind/unwind.h"

#include <pthread.h>

enum {
    RECENT_PATHS = 256,
    TRAIL_LENGTH = 1 << 14,
    HEAP_FRAMES = 16,
    MAX_STACK_BYTES = 8 << 20,
};

/* A step's value has the frame's size in its low half, and the slot's offset in the high one. */
static const uint64_t IS_ID = 1ULL << 63, IS_LAST = 1ULL << 62;

struct trace {
    enum walk walk;
    int count;
    bool is_program;
    struct caller frames[BOOK_SITE_FRAMES];
};

/* The return addresses that a walk has read. */
struct path {
    uint64_t key;
    uintptr_t sp;
    uint32_t site;
    int count;
    struct word {
        const uintptr_t *slot;
        uintptr_t value;
        uint64_t step; /* The one that goes on from there. */
    } words[BOOK_SITE_FRAMES];
};

extern void *__libc_stack_end; /* NOLINT(*-reserved-identifier,cert-dcl*) */

static _Atomic uint64_t generation;

static uint64_t extend(uint64_t key, uintptr_t ip)
{
    key = (key ^ ip) * 0x9E3779B97F4A7C15;
    return key ^ key >> 29;
}

static uint64_t first_key(enum walk walk, uintptr_t ip)
{
    return extend((atomic_load_explicit(&generation, memory_order_relaxed) << 2 | walk) << 48, ip);
}

/* For a frame that is not the first. It is the same in every stack, so that few entries serve all.
 */
static uint64_t step_key(enum walk walk, uintptr_t ip)
{
    return first_key(walk, ~ip);
}

static int max_frames(enum walk walk)
{
    return walk == WALK_SITE ? BOOK_SITE_FRAMES : HEAP_FRAMES;
}

void stack_forget(void)
{
    generation++;
    unwind_forget();
}

/* Returns whether more are wanted. */
static bool add_frame(struct trace *trace, struct caller frame)
{
    trace->frames[trace->count++] = frame;

    if (trace->walk == WALK_HEAP_OWNER) {
        enum module_role role = module_role(module_at((const void *)(frame.ip - 1)));
        trace->is_program = role != ROLE_DRIVER && role != ROLE_LOADER;
        if (role != ROLE_RUNTIME)
            return false;
    }
    return trace->count < max_frames(trace->walk);
}

/* The first frame is known already. */
static bool add_unwound(const struct unwound *unwound, void *data)
{
    struct trace *trace = data;
    struct caller frame = {unwound->ip, unwound->registers[UNWIND_SP]};
    return (trace->count == 1 && frame.sp <= trace->frames[0].sp) || add_frame(trace, frame);
}

/* The step from a frame to its caller's, or 0 where the return address is not there to be read. */
static uint64_t find_step(struct caller frame, struct caller next)
{
    uint64_t size = next.sp - frame.sp;
    if (size > MAX_STACK_BYTES)
        return 0;
    for (uint64_t end = size; end >= sizeof(uintptr_t); end -= sizeof(uintptr_t))
        if (*(const uintptr_t *)(frame.sp + end - sizeof(uintptr_t)) == next.ip)
            return (end - sizeof(uintptr_t)) << 32 | size;
    return 0;
}

static bool is_runtime(struct caller frame)
{
    return module_role(module_at((const void *)(frame.ip - 1))) == ROLE_RUNTIME;
}

/* The frames beyond the one that called main, or a thread's function, are the same in every stack.
 * The last of them may be _start, which is the program's. */
static void drop_start_up_frames(struct trace *trace)
{
    if (trace->count > 2 && is_runtime(trace->frames[trace->count - 2]))
        trace->count--;
    while (trace->count > 1 && is_runtime(trace->frames[trace->count - 2]))
        trace->count--;
}

__attribute__((noinline, cold)) static uint32_t unwind(enum walk walk, struct caller caller)
{
    struct trace trace = {.walk = walk, .is_program = true};
    bool was_inside = self.inside;
    self.inside = true;
    /* A block's owner is mostly its direct caller, which takes no unwinding. */
    bool is_whole = add_frame(&trace, caller) && unwind_each(add_unwound, &trace);
    if (is_whole && walk != WALK_HEAP_OWNER)
        drop_start_up_frames(&trace);

    uintptr_t addresses[BOOK_SITE_FRAMES];
    for (int i = 0; i < trace.count; i++)
        addresses[i] = trace.frames[i].ip;
    uint32_t id = trace.is_program ? site_intern(addresses, trace.count) : 0;
    if (trace.is_program && walk != WALK_SITE)
        id = block_group_of(KIND_HEAP, id, 0);
    self.inside = was_inside;

    uint64_t key = first_key(walk, caller.ip);
    for (int i = 0; i + 1 < trace.count; i++) {
        uint64_t step = find_step(trace.frames[i], trace.frames[i + 1]);
        if (!step)
            return id;
        cache_remember(i ? step_key(walk, addresses[i]) : key, step);
        key = extend(key, addresses[i + 1]);
    }
    if (trace.count > 1 && trace.count < max_frames(walk))
        cache_remember(step_key(walk, addresses[trace.count - 1]), IS_LAST);
    cache_remember(key, IS_ID | id);
    return id;
}

/* How far up it is safe to read. A frame that uses alloca may be smaller than when it was learnt.
 * glibc keeps a thread's descriptor at the top of its stack. On a fibre, only the page is sure. */
static uintptr_t stack_limit(uintptr_t sp)
{
    if ((uintptr_t)__libc_stack_end - sp < MAX_STACK_BYTES)
        return (uintptr_t)__libc_stack_end;
    uintptr_t descriptor = (uintptr_t)pthread_self();
    return descriptor - sp < MAX_STACK_BYTES ? descriptor : sp | 0xFFF;
}

/* Notes in `path`, if there is one, the words that it reads. Where they are the ones that it had,
 * so are the steps, and the processor need not wait for a look-up. Gives the stack's key. */
static inline uint64_t follow_steps(enum walk walk, uint64_t key, uint64_t value, uintptr_t sp,
                                    struct path *path)
{
    int known = path ? path->count : 0;
    if (path)
        path->count = 0;
    if (!value || value & IS_ID)
        return key;
    uintptr_t limit = stack_limit(sp);
    for (int depth = 1; depth < max_frames(walk) && value && value != IS_LAST; depth++) {
        const uintptr_t *slot = (const uintptr_t *)(sp + (value >> 32));
        if ((uintptr_t)slot >= limit)
            return 0;
        uintptr_t ip = *slot;
        sp += (uint32_t)value;
        key = extend(key, ip);
        value = depth <= known && path->words[depth - 1].value == ip
                    ? path->words[depth - 1].step
                    : cache_recall(step_key(walk, ip));
        if (path)
            path->words[path->count++] = (struct word){slot, ip, value};
    }
    return key;
}

uint32_t stack_walk(enum walk walk, struct caller caller)
{
    uint64_t key = first_key(walk, caller.ip);
    uint64_t value = cache_recall(key);
    if (!(value & IS_ID))
        value = cache_recall(follow_steps(walk, key, value, caller.sp, NULL));
    return value & IS_ID ? (uint32_t)value : unwind(walk, caller);
}

/* A cycle comes to its stacks in much the same order as the last one did. Reading on along that
 * trail spares a miss in the processor's cache for each. */
static uint64_t recall_in_turn(uint64_t key)
{
    static struct {
        uint64_t key, value;
    } trail[TRAIL_LENGTH];
    static uint32_t cycle, turn, length;
    if (cycle != book_cycle(probe.book)) {
        cycle = book_cycle(probe.book);
        turn = 0;
    }
    if (turn == TRAIL_LENGTH)
        return cache_recall(key);
    if (turn == length) {
        length++;
        probe_count_own(sizeof(*trail));
    }
    if (trail[turn].key != key || !(trail[turn].value & IS_ID)) {
        trail[turn].key = key;
        trail[turn].value = cache_recall(key);
    }
    return trail[turn++].value;
}

/* A call site is mostly reached the same way as last time. Checking that takes no look-ups, so the
 * processor can read all the words at once. */
bool stack_recognise(struct caller caller, uint32_t *site)
{
    static struct path paths[RECENT_PATHS];
    uint64_t key = first_key(WALK_SITE, caller.ip);
    struct path *path = &paths[extend(key, caller.sp) % RECENT_PATHS];
    if (path->key == key && path->sp == caller.sp) {
        int same = 0;
        while (same < path->count && *path->words[same].slot == path->words[same].value)
            same++;
        *site = path->site;
        if (same == path->count)
            return true;
    } else {
        path->count = 0;
    }

    uint64_t value =
        recall_in_turn(follow_steps(WALK_SITE, key, cache_recall(key), caller.sp, path));
    path->key = key;
    path->sp = value & IS_ID ? caller.sp : 0;
    *site = path->site = (uint32_t)value;
    return value & IS_ID;
}
