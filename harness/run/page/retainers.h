/* retainers.h: finds the containers in a heap that keep leaked objects alive. */
#pragma once

#include "run/page/snapshot.h"

enum { RETAINERS_MAX_OBJECTS = 3 };

struct step {
    uint32_t edge, node; /* The edge leads to the node. */
};

/* The way from the root to one of the objects. */
struct retainer {
    GArray *steps;   /* Of struct step. */
    guint container; /* The step at which the ways to the others part from it. */
};

/* `objects` are nodes that one cause has left in different cycles. The result has a struct retainer
 * for each container that would keep them alive without those before it. */
GPtrArray *retainers_find(const struct snapshot *snapshot, const uint32_t *objects, int count);
