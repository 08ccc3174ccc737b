/* origins.h: tells the supervisor where the things came from that it finds in /proc. */
#pragma once

#include "probe/gate.h"

/* Whether a call that is being intercepted is the program's, in a process of a run. */
static inline bool origin_is_wanted(void)
{
    return probe.book && !self.inside;
}

/* Start-up's things are never blamed, and a stack for each would slow it down. */
static inline bool origin_needs_stack(void)
{
    return origin_is_wanted() && (probe.active || book_cycle(probe.book) > 0);
}

/* Call before the thing is made, so that a mark which was not stopped at still comes first. */
static inline void origin_pass_gate(void)
{
    if (probe.active && !self.inside)
        gate_pass();
}

/* The caller's stack, or 0 where none is needed. Keeps errno. */
uint32_t origin_site(struct caller caller);
/* Fills in the serial, and returns where the origin is kept. */
struct book_origin *origin_note(enum origin_table table, struct book_origin origin);
/* For a descriptor that has just been made, or is negative. Keeps errno, and returns `fd`. */
int origin_of_descriptor(int fd, struct caller caller);
