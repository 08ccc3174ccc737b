/* peaks.h: how much of a peak is down to the scheduler. */
#pragma once

#include "model/recording.h"

/* Threads that run in another order change how many things are alive at once, but not how many are
 * made and freed. So no cycle needs more room than another did, plus the difference in what the two
 * freed. Returns how far the highest cycle rose above what any needs. */
int64_t peaks_leeway(const struct metric_result *metric, int cycles);
/* What a driven program makes and frees by itself, such as a clock's face, may or may not fall on
 * top of what the clicks make. This is how much that can add to the metric's peak. */
int64_t peaks_of_idling(const struct recording *recording, enum metric_id metric);
