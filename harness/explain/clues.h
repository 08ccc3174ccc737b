/* clues.h: what a Vulkan program did that it may have taken for the end of an object. */
#pragma once

#include "explain/causes.h"
#include "naming/stacks.h"

/* Why the cause's objects live, or NULL if no clue tells. `blamed` gets the stack of the call. */
char *clues_hint(const struct cause *cause, const struct recording *recording,
                 struct stacks *stacks, GPtrArray *blamed);
/* Adds a finding for places in memory that are vacated in each cycle and never used again. They are
 * no objects, so only RSS can fail for them. */
void clues_add_finding(struct result *result, const struct recording *recording,
                       struct stacks *stacks);
