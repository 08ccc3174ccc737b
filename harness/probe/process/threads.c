/* threads.c: see threads.h.
 *
 * How many threads the driver starts depends on the processor and on the shader cache, so counting
 * them would tie a baseline to one machine. */
#include "probe/process/threads.h"

#include "probe/arena.h"
#include "probe/modules.h"
#include "probe/next.h"
#include "probe/process/blocks.h"
#include "probe/process/origins.h"
#include "probe/sites.h"

#include <pthread.h>
#include <threads.h>

struct start {
    void *routine, *argument;
    uint32_t site;
    bool is_drivers;
};

/* A thread that has ended, and keeps its stack until it is joined or detached. */
struct remains {
    UT_hash_handle hh;
    pthread_t thread;
    size_t size;
    uint32_t group, born;
};

static struct remains *unjoined; /* Under the table lock. */
static pthread_key_t end_key;    /* A thread's value is its origin. */
static bool has_key;

/* Asked under the lock, so that a detach either shows here or finds the remains. */
static void keep_remains(uint32_t site)
{
    const struct allocator *allocator = &table_allocator;
    self.inside = true;
    uint32_t group = block_group_of(KIND_STACK, site, 0);
    probe_lock_tables();
    pthread_attr_t attributes;
    int state = PTHREAD_CREATE_DETACHED;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getdetachstate(&attributes, &state);
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
    if (state == PTHREAD_CREATE_JOINABLE) {
        struct remains *remains = allocator->take(sizeof(*remains));
        *remains = (struct remains){.thread = pthread_self(),
                                    .size = size,
                                    .group = group,
                                    .born = block_begin(group, size)};
        HASH_ADD(hh, unjoined, thread, sizeof(remains->thread), remains);
    }
    probe_unlock_tables();
}

static void end(void *kept)
{
    struct book_origin *origin = kept;
    if (!origin_is_wanted())
        return;
    keep_remains(origin->site);
    if (origin->id == (uint32_t)gettid())
        origin->has_ended = true;
}

/* Returns `error`, which is that of the join or detach. */
static int bury(pthread_t thread, int error)
{
    const struct allocator *allocator = &table_allocator;
    if (error || !origin_is_wanted())
        return error;
    probe_lock_tables();
    struct remains *remains;
    HASH_FIND(hh, unjoined, &thread, sizeof(thread), remains);
    if (remains) {
        block_end(remains->group, remains->size, remains->born);
        HASH_DELETE(hh, unjoined, remains);
        allocator->give_back(remains, sizeof(*remains));
    }
    probe_unlock_tables();
    return 0;
}

void threads_init(void)
{
    has_key = pthread_key_create(&end_key, end) == 0;
}

void threads_forget(void)
{
    unjoined = NULL;
}

/* NULL outside a run. */
static struct start *prepare(void *routine, void *argument, struct caller caller)
{
    struct start start = {routine, argument,
                          .is_drivers =
                              probe.book && module_role(module_at(routine)) == ROLE_DRIVER};
    if (!probe.book)
        return NULL;
    if (!start.is_drivers)
        probe.book->has_threads = true;
    origin_pass_gate();
    start.site = origin_site(caller);
    bool was_inside = self.inside;
    probe_lock_tables();
    struct start *stored = table_allocator.take(sizeof(start));
    probe_unlock_tables();
    self.inside = was_inside;
    *stored = start;
    probe.book->threads_starting++;
    return stored;
}

static void discard(struct start *stored)
{
    bool was_inside = self.inside;
    probe_lock_tables();
    table_allocator.give_back(stored, sizeof(*stored));
    probe_unlock_tables();
    self.inside = was_inside;
    probe.book->threads_starting--;
}

static struct start begin(struct start *stored)
{
    struct start start = *stored;
    self.inside = true;
    struct book_origin *origin = origin_note(
        ORIGIN_THREAD,
        (struct book_origin){.id = gettid(), .site = start.site, .is_drivers = start.is_drivers});
    if (has_key)
        pthread_setspecific(end_key, origin);
    discard(stored);
    self.inside = start.is_drivers;
    return start;
}

/* These two end in tail calls, and so leave no frame in the thread's stacks. */
static void *run_posix(void *stored)
{
    struct start start = begin(stored);
    return ((void *(*)(void *))start.routine)(start.argument);
}

static int run_c11(void *stored)
{
    struct start start = begin(stored);
    return ((thrd_start_t)start.routine)(start.argument);
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*routine)(void *), void *argument)
{
    struct start *start = prepare(routine, argument, CALLER);
    int error = NEXT(pthread_create)(thread, attributes, start ? run_posix : routine,
                                     start ? start : argument);
    if (error && start)
        discard(start);
    return error;
}

/* glibc's C11 functions do not go through the POSIX ones. */
EXPORT int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument)
{
    struct start *start = prepare(routine, argument, CALLER);
    int error = NEXT(thrd_create)(thread, start ? run_c11 : routine, start ? start : argument);
    if (error && start)
        discard(start);
    return error;
}

EXPORT int thrd_join(thrd_t thread, int *result)
{
    return bury(thread, NEXT(thrd_join)(thread, result));
}

EXPORT int thrd_detach(thrd_t thread)
{
    return bury(thread, NEXT(thrd_detach)(thread));
}

EXPORT int pthread_join(pthread_t thread, void **result)
{
    return bury(thread, NEXT(pthread_join)(thread, result));
}

EXPORT int pthread_tryjoin_np(pthread_t thread, void **result)
{
    return bury(thread, NEXT(pthread_tryjoin_np)(thread, result));
}

EXPORT int pthread_timedjoin_np(pthread_t thread, void **result, const struct timespec *deadline)
{
    return bury(thread, NEXT(pthread_timedjoin_np)(thread, result, deadline));
}

EXPORT int pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock,
                                const struct timespec *deadline)
{
    return bury(thread, NEXT(pthread_clockjoin_np)(thread, result, clock, deadline));
}

EXPORT int pthread_detach(pthread_t thread)
{
    return bury(thread, NEXT(pthread_detach)(thread));
}
