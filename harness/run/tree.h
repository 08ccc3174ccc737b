/* tree.h: the processes of a run, as they come and go. */
#pragma once

#include "run/channel.h"
#include "run/fates.h"
#include "run/procfs.h"
#include "run/reader.h"

struct process {
    int pid;
    struct process_status status; /* As of the last tree_update. */
    int64_t known_rss_peak;
    int marks;             /* How many it has lived to. */
    bool has_own_memory;   /* It has called exec, or has outlived a mark. */
    int64_t inherited_rss; /* Until then: what it had when first seen, which is its parent's. */

    struct reader *reader; /* NULL: the probe is not in it. */
    struct fate *fate;     /* NULL until it uses GL. */
    uint64_t seat_entry;
    unsigned seat;
    int missed_surveys;
    bool starts_hang; /* Its new threads are no longer waited for. */
};

struct tree {
    const struct channel *channel;
    struct recording *recording;
    const struct workload *workload;
    int keeper;
    GPtrArray *processes;
    GHashTable *by_pid;
    GHashTable *outsiders;
    GHashTable *zombies; /* Their parents, as of the last thorough update. */
    struct fates fates;
    /* The last process id at the last search, and that id again once two searches have seen it: a
     * process is listed a moment after it has its id. */
    int seen_up_to, searched_up_to;
    uint64_t seats[CHANNEL_SEATS];
    /* Called while a book that is about to go can still be read. */
    void (*on_departure)(struct reader *reader, void *data);
    void *data;
};

/* Call it before the command starts, with the fields up to `workload` and the callback set. */
void tree_init(struct tree *tree);
void tree_finish(struct tree *tree);

/* Reads each process's status. `thorough` also looks for new ones that the probe is not in. */
void tree_update(struct tree *tree, bool thorough);
/* NULL if it is not one of the tree's living processes. */
struct process *tree_find(const struct tree *tree, int pid);
bool process_uses_gl(const struct process *process);
/* The id of a living process that uses GL, or 0. */
int tree_gl_pid(const struct tree *tree);
