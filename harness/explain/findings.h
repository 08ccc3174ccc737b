/* findings.h: writes one finding for each cause of a leak. */
#pragma once

#include "naming/stacks.h"

/* `leaks` is the judge's. After a leak, those that passed are left out. */
void findings_add(struct result *result, const struct recording *recording, const GPtrArray *leaks,
                  struct stacks *stacks);
