/* scripts.h: the stacks, garbage and heaps of whatever scripts the program runs. */
#pragma once

#include "probe/probe.h"

#include <link.h>

/* What the program is doing, which decides what is safe. */
struct occasion {
    enum {
        OCCASION_ALLOCATION, /* Perhaps the runtime's own, in the middle of anything. */
        OCCASION_CALL,       /* To GL or plateau.h. */
        OCCASION_PAUSE,      /* A print, a swap or plateau_cycle(). */
    } kind;
    struct caller caller;
    bool is_mapping; /* Of an allocation. */
};

/* For each module that is loaded. */
void scripts_adopt(const struct link_map *module);
void scripts_forget_unloaded(void);

extern atomic_bool scripts_have_runtime;

static inline bool scripts_may_run(void)
{
    return self.read_script || atomic_load_explicit(&scripts_have_runtime, memory_order_relaxed);
}

/* These call the program, so hold no lock. */

/* The site of the script that this thread is running, or 0. */
uint32_t scripts_site(struct occasion occasion);

static inline uint32_t script_of_call(void)
{
    return scripts_may_run() ? scripts_site((struct occasion){OCCASION_CALL, self.caller, false})
                             : 0;
}

/* The group for a block that has the native stack of `group`, and this thread's script's. */
uint32_t scripts_refine(uint32_t group, struct caller caller);
/* Before a pause, which may be a mark: publishes the size of the script's heap. */
void scripts_measure(struct caller caller);
/* After it: starts a collection, if the supervisor has asked for one. */
void scripts_collect(struct caller caller);
