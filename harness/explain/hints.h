/* hints.h: says what went wrong, where the run holds evidence of it. */
#pragma once

#include "explain/causes.h"
#include "naming/stacks.h"

/* NULL where there is no evidence. The caller frees it. If it names a call that the cause has no
 * stack for, `blamed` gets the frames of that. */
char *hint_for(const struct cause *cause, const struct recording *recording, struct stacks *stacks,
               GPtrArray *blamed);
