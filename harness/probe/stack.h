/* stack.h: turns the calling thread's stack into an id, in a few nanoseconds a frame. */
#pragma once

#include "probe/probe.h"

enum walk {
    WALK_SITE,       /* Gives a site. */
    WALK_HEAP_OWNER, /* Gives a heap group for the nearest frame outside the runtime, or 0. */
    WALK_HEAP,       /* Gives a heap group for a longer stack. */
};

/* `caller` must be that of a function still running. */
uint32_t stack_walk(enum walk walk, struct caller caller);
/* Quicker for WALK_SITE, but false for a stack that has to be unwound. Call it with the ledger
 * locked. */
bool stack_recognise(struct caller caller, uint32_t *site);
/* Call after unloading a library, whose addresses may be used again. */
void stack_forget(void);
