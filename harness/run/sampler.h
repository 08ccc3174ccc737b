/* sampler.h: measures the whole process tree, at the marks and between them. */
#pragma once

#include "model/workload.h"
#include "run/census.h"
#include "run/meter.h"
#include "run/tree.h"
#include "run/visits.h"

struct sampler {
    struct tree tree;
    struct census census;
    struct visits visits;
    GHashTable *shared;
    struct result *result;
    struct meter meter;

    int64_t rss_peak;  /* Since the last sample. */
    int64_t free_heap; /* Resident at the last mark. */
    int64_t departed_objects;
    int last_cycle_with_context; /* From 1. */
    int cycles_with_context;
    const char *renderer, *version;
    GPtrArray *unknown_extensions;
    bool own_allocator, fds_hidden, has_runtime;
};

/* Call it before the command starts, and then set tree.keeper. */
void sampler_init(struct sampler *sampler, struct recording *recording,
                  const struct channel *channel, const struct workload *workload);
/* Sets the recording's environment from what has been seen so far. */
void sampler_describe(struct sampler *sampler, const struct workload *workload);
/* Completes the recording's metrics and environment. */
void sampler_finish(struct sampler *sampler, const struct workload *workload);

/* Between marks: follows the processes and their peaks. */
void sampler_watch(struct sampler *sampler, bool thorough);
/* At a mark, with the channel busy: adds one sample to every metric. */
void sampler_take(struct sampler *sampler);
