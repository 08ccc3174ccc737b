/* remainder.h: the growth that no finding is about. */
#pragma once

#include "judge/leak.h"

/* `shown` is the set of those `leaks` that the findings cover. Adds a notice for each metric of
 * which they leave a part unexplained. */
void remainder_add_notices(struct result *result, const GPtrArray *leaks, GHashTable *shown);
