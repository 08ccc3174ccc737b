/* probe.h: the state that all parts of the probe share.
 *
 * The probe is a guest. It never calls malloc, keeps errno, and forwards every call. */
#pragma once

#include "ledger/gl/gl.h"
#include "probe/lock.h"

#include <plateau.h>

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
    enum { SITE_UNKNOWN, SITE_KNOWN, SITE_MISSED } site_state; /* Of the call being recorded. */
    uint32_t site;
    plateau_script_stack_fn read_script;
    void *script_data;
};
extern _Thread_local struct probe_thread self __attribute__((tls_model("initial-exec")));

struct probe {
    struct control *control;
    struct book *book; /* NULL: not under a supervisor, so calls are only forwarded. */
    struct ledger *ledger;
    pid_t pid;
    bool active; /* The process has used GL, Vulkan or plateau.h. */
    uint32_t renderer, version;
    atomic_bool is_sandboxed; /* So it adds no system call that it can do without. */
    struct lock ledger_lock;
    struct lock table_lock; /* Texts, sites and the arena. May be taken inside the other. */
};
extern struct probe probe;

/* For a thread that is not inside the probe. A signal handler's calls are only forwarded meanwhile.
 */
static inline void probe_lock_tables(void)
{
    self.inside = true;
    lock_take(&probe.table_lock);
}

static inline void probe_unlock_tables(void)
{
    lock_release(&probe.table_lock);
    self.inside = false;
}

static inline struct ledger *probe_lock(void)
{
    edit_begin(&probe.ledger_lock, probe.book);
    uint32_t visit = probe.control->visit;
    if (visit != probe.book->visit && probe.active)
        ledger_enter_visit(probe.ledger, visit, probe.control->screens[visit % BOOK_VISITS],
                           CHANNEL_NAME_BYTES);
    return probe.ledger;
}

static inline void probe_unlock(void)
{
    edit_end(&probe.ledger_lock, probe.book);
}

/* For memory that the probe is about to touch, which is not the program's RSS. */
static inline void probe_count_own(int64_t bytes)
{
    if (probe.book)
        atomic_fetch_add_explicit(&probe.book->own_bytes, bytes, memory_order_relaxed);
}

/* Runs at load, but another library's constructor may use the probe before that. */
void probe_attach(void);
/* Joins the run at the first use of GL, Vulkan or plateau.h. False outside one. */
bool probe_activate(void);
/* The first that a process meets stands for its environment. */
void probe_name_driver(const char *renderer, const char *version);
/* Has the supervisor end the run without a verdict. */
void probe_report(enum trouble trouble);
