/* run.h: starts a workload's command under the probe and records it. */
#pragma once

#include "model/result.h"

struct recording;

enum outlook {
    OUTLOOK_CLEAR,
    OUTLOOK_IN_DOUBT,
    OUTLOOK_SLOW_DOUBT, /* About something that healthy programs take long to give back. */
    OUTLOOK_PROVEN,     /* More cycles would change nothing, but a collector still might. */
};

struct run_params {
    const char *probe_path;   /* libplateau-probe.so */
    const char *keeper_path;  /* plateau-keeper */
    const char *shader_cache; /* A folder. NULL: Mesa's choice. */
    bool pictures;            /* Take thumbnails of textures. */
    /* The run ends as interrupted once this is readable. It is never read. 0: none. */
    int cancel_fd;
    /* Called after each cycle, on the calling thread. `total` is 0 when unknown. May be NULL. */
    void (*progress)(int cycle, int total, void *data);
    void *progress_data;
    /* Asked while the program is held, to decide whether to go on or to collect. May be NULL. */
    enum outlook (*outlook)(const struct recording *recording, void *data);
    /* Asked at the end, while a page can still be examined. It appends the groups that the run
     * fails for, the costliest first. May be NULL. */
    enum verdict (*blame)(const struct recording *recording, GPtrArray *groups, void *data);
    void *outlook_data;
    int collect_from; /* Collect after this cycle, whatever the outlook. 0: none. */
};

/* Blocks until the run is over and all its processes are gone. Never NULL: a failed run has its
 * cause and its samples so far. Several threads may run workloads at once. */
struct recording *run_workload(const struct workload *workload, const struct run_params *params);
