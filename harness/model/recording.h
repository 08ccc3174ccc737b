/* recording.h: what a run saw, group by group, before it is judged. Only the run writes to it. */
#pragma once

#include "model/kind.h"
#include "model/result.h"

/* Whose code a frame is. Without word from the run, its path has to tell. */
enum frame_owner { OWNER_BY_PATH, OWNER_USER, OWNER_LIBRARY };

/* A native frame has a module's path in `file`, no function, and a return address's offset in
 * `position`. A script's frame has a line there. */
struct site_frame {
    const char *file, *function;
    uint64_t position;
    /* A page's sources need not be on any disk, so its frames bring their lines along. Those are
     * not saved. */
    const char *source;
    int source_line;
    enum frame_owner owner;
};

struct site {
    int count;
    struct site_frame frames[];
};

struct group_change {
    int cycle; /* From 0. */
    int64_t count, bytes;
};

/* Objects that ended in a later cycle than they began in. */
struct group_death {
    int cycle, born; /* From 0. */
    int64_t count, bytes;
};

/* The objects of one process that have kind, site, shape and label in common. Its strings and
 * sites belong to the recording, are NULL where absent, and are equal only if their addresses
 * are. */
struct group {
    enum kind kind;
    unsigned flags;
    const struct site *site, *script;
    const struct site *caller; /* Of a heap group: the site up to the direct caller. */
    const char *label;
    const char *screen; /* The one that made them. */
    const char *name;   /* A tracked or Vulkan object's type, or a mistaken call. */

    unsigned target;
    uint64_t width;
    int height, depth, samples;
    const char *format;
    GBytes *pixels; /* RGBA, RECORDING_PICTURE_SIDE each way. */

    const char *state, *skipped_call;
    struct group *dropped_by;
    struct group *owner; /* The context that began its share group, or its device or pool. */
    struct group *holder, *held; /* Of a hold; no holder means by hand. */

    GArray *changes; /* Of struct group_change, for each cycle that differs from the one before. */
    GArray *deaths; /* Of struct group_death, by cycle. It may lack some, but `changes` is exact. */
    int64_t peak_bytes;
    int driven_cycles; /* In how many --drive had some made, where the idle program makes none. */
    bool is_idles;     /* The driven program also made some while it was left alone. */
};

enum { RECORDING_PICTURE_SIDE = 128 };

struct recording {
    struct result *measured; /* With the samples and any failure, but no verdict. */
    int usable_cycles;       /* Those whose marks came before the program tore GL down. */
    bool has_idled;          /* It was driven, and also left alone for comparison. */
    /* Of int64_t, for each cycle: RSS with the malloc heap counted as allocated, not as
     * resident. */
    GArray *allocated_rss;
    GPtrArray *groups;
    GStringChunk *strings;
    GHashTable *sites;
    /* Of struct frame: what the native frames stood for when the recording was saved. A live one
     * has none, since its binaries are at hand. */
    GPtrArray *symbols;
};

/* Starts with an empty metric for each built-in name. */
struct recording *recording_create(const char *name);
void recording_destroy(struct recording *recording);
struct group *recording_add_group(struct recording *recording, enum kind kind);
/* The recording's own copy of a text, or NULL for none or an empty one. */
const char *recording_intern_text(struct recording *recording, const char *text);
/* Takes `site`, and returns the recording's own copy. */
const struct site *recording_intern_site(struct recording *recording, struct site *site);

/* Brings a figure into a range in which sums cannot overflow, and doubles are exact. */
int64_t recording_clamp(int64_t figure);

/* For tables in which the groups of one kind and stack are one key. */
guint group_hash_stack(const void *group);
gboolean group_same_stack(const void *one, const void *other);

/* Cycles must come in order. Does nothing if the figures are the same as before. */
void group_record(struct group *group, int cycle, int64_t count, int64_t bytes);
/* Likewise in order. It is added to the last one if their cycles are the same. */
void group_record_death(struct group *group, struct group_death death);
struct group_change group_as_of(const struct group *group, int cycle);
/* Adds the group's figures for the first `cycles` cycles to the arrays. */
void group_accumulate(const struct group *group, int cycles, int64_t *counts, int64_t *bytes);
