/* tolerance.h: how far a run's figures may lie from a baseline's and still be the same.
 * A metric given to these has at least six judged samples. */
#pragma once

#include "model/result.h"

/* The growth per cycle that is tolerated when neither workload nor baseline says otherwise. */
double tolerance_default_allowance(const struct metric_result *metric);
/* How far the metric's rate may lie from the stored one. Needs only its name and samples. */
double tolerance_on_growth(const struct metric_result *metric,
                           const struct baseline_metric *stored);
/* By how much the samples may misstate their growth per cycle: 0 if they are regular. */
double tolerance_margin(const struct metric_result *metric);

/* The judged metric's figures net of `growth` per cycle. */
struct baseline_metric tolerance_net_figures(const struct metric_result *metric, double growth);

struct comparison {
    struct baseline_metric net; /* The run's figures, net of the growth that is tolerated. */
    int level; /* 1: above the stored figure by more than the tolerance. -1: as far below. */
    int peak;
};

/* What makes a run's figures less certain to match. */
struct circumstances {
    bool is_timed; /* Threads, or garbage that a runtime's tables have to make room for. */
    int distance;  /* From the baseline's environment, as in struct baseline_entry. */
    /* In bytes, if what a toolkit has cached is up to the timing of input. Or 0. */
    double gpu_slack;
    bool has_queue; /* Vulkan's, which works at a pace of its own. */
};

struct circumstances circumstances_of(const struct result *result, int distance);

struct comparison tolerance_compare(const struct metric_result *metric,
                                    const struct baseline_metric *stored,
                                    struct circumstances circumstances);
