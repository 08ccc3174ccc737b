/* reach.h: tells whether driven cycles get to their screen, or leave the program as if it were
 * idle.
 *
 * A cycle does if the program says so, or if it makes or shows something that idling does not. */
#pragma once

#include "run/tree.h"
#include "run/window.h"

struct reach {
    const struct tree *tree; /* Set by the caller, as is the window's screen. */
    struct window window;
    GPtrArray *cycles;
    struct period *idle;
    uint32_t first_frame;
};

void reach_finish(struct reach *reach);

/* A period is a cycle, or the one time that the program is left alone. */
void reach_begin(struct reach *reach);
void reach_end_cycle(struct reach *reach, bool is_announced);
void reach_end_idling(struct reach *reach);

/* Why the cycles so far prove nothing, or NULL. The caller frees it. */
char *reach_failure(const struct reach *reach);
/* Sets the groups' `driven_cycles`. */
void reach_mark_groups(const struct reach *reach);
