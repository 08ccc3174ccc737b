/* lock.h: the probe's lock, and how an edit of the ledger shows to the supervisor. */
#pragma once

#include "channel/control.h"

#include <errno.h>

/* Held for well under a microsecond, and cheaper than a mutex when nobody else wants it. */
struct lock {
    void *_Atomic owner;
};

/* True in a signal handler that has interrupted the holder. */
static inline bool lock_is_mine(const struct lock *lock)
{
    return atomic_load_explicit(&lock->owner, memory_order_relaxed) == __builtin_thread_pointer();
}

static inline bool lock_try(struct lock *lock)
{
    void *nobody = NULL;
    return atomic_compare_exchange_strong_explicit(&lock->owner, &nobody,
                                                   __builtin_thread_pointer(), memory_order_acquire,
                                                   memory_order_relaxed);
}

/* It sleeps, since yielding does nothing for a holder of lower priority. */
__attribute__((noinline, cold, unused)) static void lock_await(struct lock *lock)
{
    enum { SPINS = 2000, NAP_NS = 20000 };
    int saved_errno = errno;
    for (int spins = 0; lock->owner || !lock_try(lock); spins += spins < SPINS)
        if (spins == SPINS)
            syscall(SYS_futex, &(uint32_t){0}, FUTEX_WAIT_PRIVATE, 0,
                    &(struct timespec){.tv_nsec = NAP_NS}, NULL, 0);
    errno = saved_errno;
}

static inline void lock_take(struct lock *lock)
{
    if (!lock_try(lock))
        lock_await(lock);
}

static inline void lock_release(struct lock *lock)
{
    atomic_store_explicit(&lock->owner, NULL, memory_order_release);
}

static inline void count_edit(struct book *book)
{
    uint32_t edits = atomic_load_explicit(&book->edits, memory_order_relaxed);
    atomic_store_explicit(&book->edits, edits + 1, memory_order_release);
}

static inline void edit_begin(struct lock *lock, struct book *book)
{
    lock_take(lock);
    count_edit(book);
    atomic_thread_fence(memory_order_release);
}

static inline void edit_end(struct lock *lock, struct book *book)
{
    count_edit(book);
    lock_release(lock);
}
