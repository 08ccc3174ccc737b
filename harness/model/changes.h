/* changes.h: what was added, removed or resized between two lists of summaries. */
#pragma once

#include "model/summary.h"

/* A change in the heap or in mappings of less than this is not worth a line. */
enum { CHANGE_LEAST_BYTES = 16 << 10 };

struct change {
    const struct group_summary *before, *after; /* Borrowed. NULL: they were added, or removed. */
    int64_t count, bytes;                       /* What they gained. */
    bool at_peak; /* The bytes are those of the peak, since nothing changed for good. */
};

/* Of struct change, the largest first. Objects that only moved to another function are left out. */
GArray *changes_between(const GPtrArray *before, const GPtrArray *after);

/* The caller frees these. */

/* "added", "removed", "resized from 256x256 RGBA8 texture", "more", "fewer", "larger" or "smaller".
 */
char *change_verb(const struct change *change);
/* "added: 512x512 RGBA8 texture, +1.0 MiB at the peak, in load < battle (game.c:7)". */
char *change_describe(const struct change *change);
