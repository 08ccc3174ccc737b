/* screens.h: says what each screen has left behind, and which screens a leak comes from. */
#pragma once

#include "judge/judge.h"

/* Gives the screens their findings, and the result those that fail it. Adds the groups of the
 * latter to `blamed`. */
void screens_explain(struct result *result, const struct recording *recording,
                     const GPtrArray *retained, bool is_brief, struct stacks *stacks,
                     GHashTable *blamed);
/* Those that made the groups' objects, as in "battle, shop", or NULL. The caller frees it. */
char *screens_behind(const struct result *result, const GPtrArray *groups);
