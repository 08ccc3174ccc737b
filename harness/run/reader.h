/* reader.h: copies one process's book into the recording.
 *
 * The program can write anything into its book at any time, so each value is read once and
 * checked. */
#pragma once

#include "channel/book.h"
#include "model/recording.h"

/* Live objects and their bytes, by kind. */
struct totals {
    int64_t counts[KIND_COUNT], bytes[KIND_COUNT], gpu_bytes;
};

struct reader {
    struct book *book;
    struct recording *recording;
    const char *cwd;   /* The command's, which scripts' paths are relative to. */
    GPtrArray *groups; /* By id. NULL until a group has had something to record. */
    GPtrArray *heap_groups;
    GHashTable *sites;
    GArray *tallies; /* A copy taken while the ledger was still. */
};

struct reader *reader_create(struct book *book, struct recording *recording, const char *cwd);
/* Records that all of the process's objects are gone by `cycle`. Accepts NULL. */
void reader_destroy(struct reader *reader, int cycle);

/* Records the groups' figures for a cycle, and adds them to `totals`. */
void reader_sample(struct reader *reader, int cycle, struct totals *totals);
/* Adds the highest figures since the last sample to `peaks`. */
void reader_add_peaks(const struct reader *reader, struct totals *peaks);

/* NULL for id 0, an empty text or a bad id. */
const char *reader_text(const struct reader *reader, uint32_t id);
