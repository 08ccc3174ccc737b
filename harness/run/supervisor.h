/* supervisor.h: one run in progress. Private to this stage. */
#pragma once

#include "run/collecting.h"
#include "run/drive.h"
#include "run/run.h"
#include "run/sampler.h"
#include "run/xvfb.h"

enum ending {
    ENDING_NONE,   /* Not yet, or the program ended by itself. */
    ENDING_ENOUGH, /* The cycles that were asked for are done. */
    ENDING_TIMEOUT,
    ENDING_CANCELLED,
    ENDING_FAILED, /* The cause is already in the result. */
};

struct supervisor {
    const struct workload *workload;
    const struct run_params *params;
    struct recording *recording;
    enum trigger trigger;
    int needed_cycles; /* The program must not exit before it has run so many. */
    int wanted_cycles; /* When the run ends, unless it is in doubt. 0: when the program exits. */
    int max_cycles;

    char **env;
    int probe_fd;
    struct xvfb xvfb;
    struct output output;
    struct channel channel;
    struct sampler sampler;
    struct child program;
    struct drive drive;
    struct collecting collecting;

    enum ending ending;
    gint64 deadline_us;
    int bunched_marks; /* Those that came in one read with the mark before. */
    int marks_in_read;
    char *blindness;
};

/* Completes the recording as far as judging it so far needs. False if it cannot be judged yet. */
bool supervisor_take_stock(struct supervisor *supervisor);
/* Decides whether a run that has ended can be judged, and if not, records why. */
void supervisor_conclude(struct supervisor *supervisor);
