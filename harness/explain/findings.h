/* findings.h: writes one finding for each cause of a leak. */
#pragma once

#include "explain/causes.h"
#include "naming/stacks.h"

/* `leaks` is the judge's. After a leak, those that passed are left out. */
void findings_add(struct result *result, const struct recording *recording, const GPtrArray *leaks,
                  struct stacks *stacks);
/* Appends one with the objects' name, stack, holders, hint and picture, but no figures. */
struct finding *findings_add_cause(GPtrArray *findings, const struct cause *cause,
                                   const struct recording *recording, struct stacks *stacks);
