/* chart.h: empty charts that carry their numbers, for the page's script to draw. */
#pragma once

#include "model/result.h"

/* A metric over the cycles, with its baseline, allowance and budget. It must have samples. */
void chart_append_metric(GString *out, const struct metric_result *metric);
/* RSS and GPU bytes over time. `timeline` must not be empty. */
void chart_append_timeline(GString *out, const GArray *timeline);
