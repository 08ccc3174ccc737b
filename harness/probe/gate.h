/* gate.h: holds the program still from the end of a cycle until its sample is taken.
 *
 * A mark that goes through the C library stops the writer on the spot (output.c). For any other, a
 * thread waits, before it records anything, while the output pipe holds unread bytes or the
 * supervisor is busy with them. So the sample is exact even if the program races ahead. */
#pragma once

#include "probe/probe.h"

/* An armed poll of the pipe moves *tail away from `quiet` when output arrives. */
extern struct gate_watch {
    const _Atomic uint32_t *_Atomic tail;
    _Atomic uint32_t quiet;
} gate_watch;

void gate_open(void);
/* For the child of a fork. */
void gate_forget(void);
void gate_check(void);
/* Waits until the supervisor has read what was just written to `fd`, if it is on its way there.
 * `reads_before` is the control page's count from before the write. */
void gate_after_write(int fd, uint32_t reads_before);
/* Has a sample taken, and waits for it. */
void gate_end_cycle(void);

/* Only once the probe is active. */
static inline void gate_pass(void)
{
    if (--self.gate_credit < 0 || *gate_watch.tail != gate_watch.quiet || probe.control->busy)
        gate_check();
}

/* Starts an intercepted call. If it returns true, the caller records it and calls probe_leave. */
static inline bool probe_enter(struct caller caller)
{
    if (self.inside || (!__atomic_load_n(&probe.active, __ATOMIC_ACQUIRE) && !probe_activate()))
        return false;
    self.inside = true;
    self.caller = caller;
    self.site_state = SITE_UNKNOWN;
    self.calls++;
    gate_pass();
    return true;
}

static inline void probe_leave(void)
{
    self.inside = false;
}

/* Lets the program's own code run in the middle of a recorded call, and be measured as usual.
 * Should it throw or jump out, the thread is already in the right state. */
static inline unsigned probe_step_out(void)
{
    probe_leave();
    return self.calls;
}

/* False if that code made recorded calls itself, which then stand for the outer one. */
static inline bool probe_step_back(unsigned calls, struct caller caller)
{
    return self.calls == calls && probe_enter(caller);
}
