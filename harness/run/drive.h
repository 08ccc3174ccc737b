/* drive.h: runs the user's command once per cycle, and tells when the program has settled. */
#pragma once

#include "run/child.h"
#include "run/output.h"
#include "run/reach.h"
#include "run/visits.h"

struct drive {
    /* Set by the caller, and borrowed. */
    const struct workload *workload;
    const struct tree *tree;
    struct visits *visits;
    const char *keeper_path;
    char **env;
    struct reach reach;

    enum {
        DRIVE_STARTING,
        DRIVE_WARMING,
        DRIVE_SETTING_UP,
        DRIVE_RUNNING,
        DRIVE_AWAITING_MARK,
        DRIVE_SETTLING,
        DRIVE_ENDING,
        DRIVE_IDLING,
    } phase;
    struct child command;
    struct output output;
    int commands;     /* How many have been started. */
    int cycle;        /* From 1. 0: none has begun. */
    int named_cycles; /* The visits' count when it began. */

    gint64 cycle_us, idle_until_us, phase_us, totals_changed_us, active_us;
    uint32_t frames, changed_frames, frames_at_change;
    uint64_t digest;
};

/* Call it every few milliseconds. It ends a cycle as a probe does, through the control page. False
 * when a command fails or gets nowhere. */
bool drive_step(struct drive *drive, GError **error);
/* Once the run has ended. Returns why its cycles prove nothing, or NULL. The caller frees it. */
char *drive_conclude(struct drive *drive);
/* What a timeout interrupted, as in "the --drive command did not finish". */
const char *drive_awaited(const struct drive *drive);
void drive_finish(struct drive *drive);
