/* summaries.h: the groups as a baseline keeps them, and the largest that are alive. */
#pragma once

#include "judge/judge.h"

/* Fills in the result's groups and inventory. Returns a table from each of those groups to an array
 * of the recording's that it sums, which the caller owns. */
GHashTable *summaries_add(struct result *result, const struct recording *recording,
                          const struct judgement *judgement, struct stacks *stacks);

/* The lowest that the group stands after warm-up. */
struct group_change summaries_settled(const struct recording *recording, const struct group *group);
/* The group's part of a summary's `lines`, or NULL. The caller frees it. */
char *summaries_hash_lines(const GPtrArray *own_stack);
