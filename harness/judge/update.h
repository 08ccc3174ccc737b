/* update.h: turns a result into a baseline. Pure. */
#pragma once

#include "model/result.h"

/* Ends the line for a new metric that was zero throughout. */
#define UPDATE_UNUSED "none -> unused"

/* Why the result must not be recorded, or NULL if it may. The caller frees it with g_free. */
char *update_refusal(const struct result *result, bool accept_growth);

/* Brings `baseline`, which may be empty, in line with a result that was not refused. Figures still
 * within tolerance stay, as do other environments. Returns one line for each change, such as
 * "textures: level 4 -> 5", in an array that the caller owns. */
GPtrArray *update_apply(struct baseline *baseline, const struct result *result);
