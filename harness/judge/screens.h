/* screens.h: holds each screen to the budget and to its own figures in the baseline. */
#pragma once

#include "model/screen.h"

/* Sets their verdicts and puts them in order. A pass may become a regression. `baseline` may be
 * NULL. */
void screens_judge(struct result *result, const struct workload *workload,
                   const struct baseline *baseline);
/* Stores the figures that have changed, and appends a line for each to `changes`. */
void screens_record(struct baseline *baseline, const struct result *result, GPtrArray *changes);
