/* frames.c: see frames.h. */
#include "probe/frames.h"

#include "probe/gate.h"
#include "probe/runtimes/scripts.h"

static bool ends_cycle(void)
{
    static _Atomic uint64_t last_digest;
    struct control *control = probe.control;
    uint32_t frames = ++control->frames;
    if (!control->is_driven)
        return control->trigger == TRIGGER_FRAMES && frames % control->mark_frames == 0;

    uint64_t digest = channel_totals_digest(probe.book);
    if (atomic_exchange(&last_digest, digest) != digest)
        control->changed_frames++;
    return atomic_exchange(&control->end_at_next_frame, false);
}

void record_frame(void)
{
    bool is_mark = ends_cycle();
    /* A driven program may fall idle after any frame. */
    if (is_mark || probe.control->trigger == TRIGGER_DRIVE)
        scripts_measure(self.caller);
    if (is_mark)
        gate_end_cycle();
    scripts_collect(self.caller);
}
