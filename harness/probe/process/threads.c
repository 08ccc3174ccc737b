/* threads.c: tells the driver's threads from the program's.
 *
 * How many the driver starts depends on the processor and on the shader cache, so counting them
 * would tie a baseline to one machine. */
#include "probe/arena.h"
#include "probe/modules.h"
#include "probe/next.h"
#include "probe/probe.h"

#include <pthread.h>
#include <threads.h>

struct start {
    void *(*routine)(void *);
    void *argument;
};

static struct start take_back(struct start *stored)
{
    struct start start = *stored;
    spin_lock(&probe.table_lock);
    table_allocator.give_back(stored, sizeof(*stored));
    spin_unlock(&probe.table_lock);
    return start;
}

static void count_exit(void *unused)
{
    probe.book->driver_threads--;
}

static void *run_driver_thread(void *stored)
{
    self.inside = true;
    struct start start = take_back(stored);
    void *result;
    pthread_cleanup_push(count_exit, NULL);
    result = start.routine(start.argument);
    pthread_cleanup_pop(true);
    return result;
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*routine)(void *), void *argument)
{
    if (!probe.book || module_role(module_at(routine)) != ROLE_DRIVER) {
        probe.has_threads = true;
        return NEXT(pthread_create)(thread, attributes, routine, argument);
    }

    spin_lock(&probe.table_lock);
    struct start *start = table_allocator.take(sizeof(*start));
    spin_unlock(&probe.table_lock);
    *start = (struct start){routine, argument};
    probe.book->driver_threads++;
    int error = NEXT(pthread_create)(thread, attributes, run_driver_thread, start);
    if (error) {
        take_back(start);
        count_exit(NULL);
    }
    return error;
}

/* glibc's does not go through pthread_create. */
EXPORT int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument)
{
    probe.has_threads = true;
    return NEXT(thrd_create)(thread, routine, argument);
}
