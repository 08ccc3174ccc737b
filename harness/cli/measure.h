/* measure.h: takes one workload through the stages: run, judge, explain.
 * `baseline` may be NULL. The caller owns the results, which are never NULL. Thread-safe. */
#pragma once

#include "model/recording.h"
#include "run/run.h"

/* Unless `saved` is NULL, it gets the recording as a file's text, which the caller frees. */
struct result *measure_workload(const struct workload *workload, const struct baseline *baseline,
                                const struct run_params *params, char **saved);
/* The stages after the run. */
struct result *measure_recording(const struct recording *recording, const struct workload *workload,
                                 const struct baseline *baseline, char **saved);
