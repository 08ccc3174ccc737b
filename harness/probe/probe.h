/* probe.h: the state that all parts of the probe share.
 *
 * The probe is a guest. It never calls malloc, keeps errno, and forwards every call. */
#pragma once

#include "channel/control.h"
#include "ledger/gl/gl.h"

#include <plateau.h>
#include <sched.h>

#define EXPORT __attribute__((visibility("default")))

/* On 64 bits, the C library's function for large files is the same one. */
#define EXPORT_64(name, name64) EXPORT __typeof__(name64)(name64) __attribute__((alias(#name)))

/* Where an intercepted function will return to: the start of a stack. */
struct caller {
    uintptr_t ip, sp;
};
#define CALLER \
    ((struct caller){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa()})

enum window_api { API_EGL, API_GLX, API_OSMESA };

struct probe_thread {
    bool inside;       /* In the probe or the driver, so what is called is not the program's. */
    bool in_allocator; /* So a signal handler must not enter it. Not kept while `inside`. */
    uint8_t stripe;    /* Plus 1. */
    unsigned calls;    /* How many it has begun to record. */
    int gate_credit;   /* Events until it asks the output pipe again. */
    enum window_api api;
    struct context *context;
    struct caller caller;
    plateau_script_stack_fn read_script;
    void *script_data;
};
extern _Thread_local struct probe_thread self __attribute__((tls_model("initial-exec")));

struct probe {
    struct control *control;
    struct book *book; /* NULL: not under a supervisor, so calls are only forwarded. */
    struct ledger *ledger;
    pid_t pid;
    bool active; /* The process has used GL or plateau.h. */
    uint32_t renderer, version;
    atomic_bool has_threads; /* Of the program's own. The driver's never use the ledger. */
    atomic_bool ledger_lock;
    atomic_bool table_lock; /* Texts, sites and the arena. May be taken inside the other. */
};
extern struct probe probe;

/* Held for well under a microsecond, and cheaper than a mutex when nobody else wants it. */
static inline void spin_lock(atomic_bool *lock)
{
    while (atomic_exchange_explicit(lock, true, memory_order_acquire))
        sched_yield();
}

static inline void spin_unlock(atomic_bool *lock)
{
    atomic_store_explicit(lock, false, memory_order_release);
}

/* For a thread that is not inside the probe. A signal handler's calls are only forwarded meanwhile.
 */
static inline void probe_lock_tables(void)
{
    self.inside = true;
    spin_lock(&probe.table_lock);
}

static inline void probe_unlock_tables(void)
{
    spin_unlock(&probe.table_lock);
    self.inside = false;
}

static inline void probe_count_edit(void)
{
    uint32_t edits = atomic_load_explicit(&probe.book->edits, memory_order_relaxed);
    atomic_store_explicit(&probe.book->edits, edits + 1, memory_order_release);
}

static inline struct ledger *probe_lock(void)
{
    if (atomic_load_explicit(&probe.has_threads, memory_order_relaxed))
        spin_lock(&probe.ledger_lock);
    probe_count_edit();
    atomic_thread_fence(memory_order_release);
    return probe.ledger;
}

static inline void probe_unlock(void)
{
    probe_count_edit();
    spin_unlock(&probe.ledger_lock);
}

/* Joins the run at the first use of GL or plateau.h. False outside one. */
bool probe_activate(void);
/* Has the supervisor end the run without a verdict. */
void probe_report(enum trouble trouble);
