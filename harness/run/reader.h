/* reader.h: copies one process's book into the recording.
 *
 * The program can write anything into its book at any time, so each value is read once and
 * checked. */
#pragma once

#include "channel/control.h"
#include "model/recording.h"
#include "run/script_paths.h"

/* Live objects and their bytes, by kind. */
struct totals {
    int64_t counts[KIND_COUNT], bytes[KIND_COUNT], gpu_bytes;
};

static inline void totals_add(struct totals *totals, enum kind kind, int64_t count, int64_t bytes)
{
    totals->counts[kind] += count;
    totals->bytes[kind] += bytes;
    totals->gpu_bytes += kind_is_in_gpu_bytes(kind) ? bytes : 0;
}

/* Tables of struct group. */
struct activity {
    GHashTable *made;  /* To how many objects joined it. */
    GHashTable *bound; /* A set. */
};

struct reader {
    struct book *book;
    struct recording *recording;
    struct script_paths scripts;
    GPtrArray *groups; /* By id. NULL until a group has had something to record. */
    GPtrArray *block_groups;
    GHashTable *sites, *modules; /* By id. */
    uint32_t shared_read;        /* How many announcements have been taken. */
    uint32_t collections;        /* How many have been noted. */
    uint32_t most_deaths;        /* In any cycle. */
    GArray *tallies;             /* A copy taken while the ledger was still. */
    GArray *earlier_tallies;
    GArray *seen; /* The tallies when their activity was last taken. */
};

struct reader *reader_create(struct book *book, struct recording *recording,
                             const struct workload *workload, int pid);
/* Records that all of the process's objects are gone by `cycle`. Accepts NULL. */
void reader_destroy(struct reader *reader, int cycle);

/* Records the groups' figures for a cycle, and adds them to `totals`, and what the cycle freed to
 * `fallen`. Says if they are no good. */
enum trouble reader_sample(struct reader *reader, int cycle, struct totals *totals,
                           struct totals *fallen);
/* Adds what has happened to GL objects since the last call. The program may be running. */
void reader_take_activity(struct reader *reader, struct activity *activity);
/* Adds the highest figures since the last sample to `peaks`. */
void reader_add_peaks(const struct reader *reader, struct totals *peaks);

/* How much of the process's RSS is the probe's tables. */
int64_t reader_probe_bytes(const struct reader *reader);

/* Zeroed if the probe knows none. `reader` may be NULL. */
struct book_origin reader_origin(const struct reader *reader, enum origin_table table, uint32_t id);
/* NULL for id 0 or a bad one. */
const struct site *reader_site(struct reader *reader, uint32_t id);
/* For a book that the supervisor keeps itself: the id under which groups find the site. */
uint32_t reader_add_site(struct reader *reader, const struct site *site);
/* NULL for id 0, an empty text or a bad id. */
const char *reader_text(const struct reader *reader, uint32_t id);
