/* book.h: what one process under test publishes, in memory that the supervisor maps too.
 *
 * The probe writes and the supervisor reads, checking every index. Tables only grow, and their
 * pages cost nothing until used. An id of 0 means none. */
#pragma once

#include "model/kind.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    BOOK_TEXT_BYTES = 4 << 20,
    BOOK_SITE_BYTES = 16 << 20,
    BOOK_GROUPS = 1 << 17,
    BOOK_BLOCK_GROUPS = 1 << 16,
    BOOK_STRIPES = 16,
    BOOK_GAUGES = 256,
    BOOK_PICTURES = 512,
    BOOK_PICTURE_SIDE = 128,
    BOOK_SITE_FRAMES = 32,
    BOOK_DEATHS = 1 << 16,
    BOOK_RECENT_DEATHS = 1 << 12,
    BOOK_ORIGINS = 1 << 14,
    BOOK_SHARED = 1 << 12,
    BOOK_EXTENSIONS = 32,
    BOOK_VISITS = 128,         /* In one cycle. */
    BOOK_BLOCK_FLAG = 1 << 30, /* On a death's group: it is one of blocks. */
};

/* A native frame has a module in `file` and an offset in `position`. A script's has a function,
 * a file and a line. */
struct book_frame {
    uint32_t file;
    uint32_t function;
    uint64_t position;
};

/* Stored only as far as `count` reaches. Its id is its offset in `sites`. */
struct book_site {
    uint64_t count;
    struct book_frame frames[BOOK_SITE_FRAMES];
};

/* What the objects of a group have in common. It is compared as bytes, and has no padding. */
struct group_key {
    uint8_t kind;
    uint8_t rules; /* Which API's it follows. */
    uint16_t flags;
    uint32_t site;
    uint32_t script; /* A site. */
    uint32_t label;  /* A text. */
    uint32_t owner;  /* A group: the context that began the share group, or a device or pool. */
    uint32_t name;   /* A text: an object's type, or a mistaken call. */
    uint32_t screen; /* A text: the one that was open when they were made, or last grew. */
    uint32_t target;
    union {
        struct {
            uint64_t width; /* A buffer's size. */
            uint16_t height, depth, format, samples;
        } shape;
        struct {
            uint32_t state, skipped_call; /* Texts. */
            uint32_t dropped_by;          /* A group. */
            uint32_t unused;
        } tracked;
        struct {
            uint32_t holder, held; /* Groups. A mistake has only `held`. */
            uint64_t bytes;        /* Of a vacated place. */
        } link;
    };
};

struct book_group {
    struct group_key key;
    uint32_t format_name; /* A text. */
    uint32_t picture;     /* An index in `pictures`, plus 1. */
};

struct book_tally {
    int64_t count, bytes, peak_bytes;
    uint32_t arrivals, bindings; /* How often an object has joined it, and been bound. They wrap. */
};

/* GPU bytes while one screen was open. Its place is its number's remainder. */
struct book_visit {
    uint64_t number;
    int64_t peak_bytes;
    int64_t own_bytes, own_peak_bytes; /* Of the objects that were made in it. */
};

/* The supervisor starts it afresh after each sample. */
struct book_level {
    int64_t value, peak;
    int64_t fallen; /* The sum of its falls. */
};

struct book_block_tally {
    _Atomic int64_t count, bytes;
};

/* Objects of one group and one cycle of birth that have ended since the last sample. */
struct book_death {
    _Atomic uint32_t group, born;
    _Atomic int64_t count, bytes;
};

enum origin_table { ORIGIN_DESCRIPTOR, ORIGIN_THREAD, ORIGIN_CHILD, ORIGIN_TABLES };

/* Where something came from that the supervisor finds in /proc. Its place is its id's remainder. */
struct book_origin {
    uint32_t id, site;
    uint32_t serial;                /* Tells it from an earlier one with that id. 0: none. */
    uint16_t is_drivers, has_ended; /* Of a thread. */
    /* Of a descriptor, which may since have been closed and made again unseen. 0: unknown. */
    uint64_t inode;
};

/* Shared memory that has been made, and that lasts until it is removed. */
struct book_shared {
    uint32_t name; /* A text, as given to shm_open. 0: a System V segment. */
    int32_t segment;
    uint32_t site;
};

/* The whole texture stretched over a square, whatever its own shape. */
struct book_picture {
    uint8_t rgba[BOOK_PICTURE_SIDE * BOOK_PICTURE_SIDE * 4];
};

/* Stands before each table of figures, so that a write which runs over them shows. */
#define BOOK_SEAL 0x2175616574616c70

struct book {
    uint64_t first_seal;

    _Atomic uint32_t edits;    /* Odd while the ledger is changing. */
    _Atomic uint32_t waiting;  /* Threads at the gate. */
    _Atomic uint32_t surveyed; /* The last survey request that was served. */
    _Atomic uint32_t cycle;    /* The one that is running, from 0. The supervisor moves it on. */
    _Atomic uint32_t own_fd;   /* The probe's, plus 1. */
    _Atomic uint32_t threads_starting; /* Those that have no origin yet. */
    _Atomic uint32_t gated;            /* The process has used GL, Vulkan or plateau.h. */
    _Atomic uint32_t own_allocator, has_missed_deletes;
    _Atomic uint32_t has_threads;       /* It has started some of its own. */
    _Atomic uint32_t exit_code;         /* Plus 1, once the process has begun to exit. */
    _Atomic uint32_t renderer, version; /* Texts. Set once a context has been current. */
    uint32_t unknown_format;            /* The latest internal format with no known size. */
    _Atomic uint32_t unknown_extensions[BOOK_EXTENSIONS]; /* Texts. */
    _Atomic uint32_t overflowed; /* A table is full, so some groups are merged. */
    _Atomic uint32_t text_bytes, site_bytes, group_count, block_group_count, gauge_count;
    _Atomic uint32_t picture_count, death_count, shared_count;
    _Atomic uint32_t stripes_taken; /* How many threads have taken one. */

    _Atomic int64_t own_bytes; /* What the probe has used outside this book. */
    int64_t heap_slack;        /* Resident heap less allocated heap, as of the last survey. */
    _Atomic int64_t script_heap_bytes; /* 0: no runtime has told. */
    _Atomic int64_t script_heap_room;  /* How much it may fill before it has to grow, or 0. */
    _Atomic uint32_t has_runtime;
    _Atomic uint32_t collections, collector; /* How many have run on request, and whose: a text. */
    int64_t objects_created;
    _Atomic uint32_t visit; /* The latest that this process knows of. */
    struct book_visit visits[BOOK_VISITS];
    struct book_level counts[KIND_COUNT], bytes[KIND_COUNT], gpu_bytes;
    struct {
        uint64_t name; /* A text. */
        struct book_level level;
    } gauges[BOOK_GAUGES];

    uint64_t totals_seal;
    struct book_tally tallies[BOOK_GROUPS];
    struct book_group groups[BOOK_GROUPS];

    /* Blocks are those of the heap and mapped ones. They are counted without the ledger. */
    uint32_t block_sites[BOOK_BLOCK_GROUPS], block_scripts[BOOK_BLOCK_GROUPS];
    uint8_t block_kinds[BOOK_BLOCK_GROUPS];
    uint32_t
        heap_callers[BOOK_BLOCK_GROUPS]; /* For a group with a whole stack: the one it came from. */
    /* Set by the supervisor on a growing group, to have its blocks told apart by whole stacks. */
    _Atomic uint8_t heap_wants_stacks[BOOK_BLOCK_GROUPS];
    /* Threads use different stripes, so that they do not fight over cache lines. */
    uint64_t blocks_seal;
    _Alignas(64) struct book_block_tally block_tallies[BOOK_STRIPES][BOOK_BLOCK_GROUPS];

    uint64_t deaths_seal;
    _Atomic uint16_t recent_deaths[BOOK_RECENT_DEATHS]; /* By a hash: where to look in `deaths`. */
    struct book_death deaths[BOOK_DEATHS]; /* The supervisor empties it at each sample. */
    struct book_origin origins[ORIGIN_TABLES][BOOK_ORIGINS];
    struct book_shared shared[BOOK_SHARED]; /* A ring. */

    _Alignas(8) char texts[BOOK_TEXT_BYTES]; /* A text's id is its offset. */
    _Alignas(8) char sites[BOOK_SITE_BYTES];
    _Alignas(4096) struct book_picture pictures[BOOK_PICTURES];
};

static inline void book_seal(struct book *book)
{
    book->first_seal = book->totals_seal = book->blocks_seal = book->deaths_seal = BOOK_SEAL;
}

static inline bool book_is_sealed(const struct book *book)
{
    return book->first_seal == BOOK_SEAL && book->totals_seal == BOOK_SEAL &&
           book->blocks_seal == BOOK_SEAL && book->deaths_seal == BOOK_SEAL;
}

static inline void book_level_set(struct book_level *level, int64_t value)
{
    if (value < level->value)
        level->fallen =
            (int64_t)((uint64_t)level->fallen + (uint64_t)level->value - (uint64_t)value);
    level->value = value;
    if (value > level->peak)
        level->peak = value;
}

static inline void book_level_restart(struct book_level *level)
{
    level->peak = level->value;
    level->fallen = 0;
}

static inline uint32_t book_cycle(const struct book *book)
{
    return atomic_load_explicit(&book->cycle, memory_order_relaxed);
}

/* Most objects end in the cycle of their birth, and leave no trace. The tallies stay exact even if
 * a death is lost here, to a full table or to a race with the supervisor. */
static inline void book_note_death(struct book *book, uint32_t group, uint32_t born, int64_t bytes)
{
    if (born == book_cycle(book))
        return;
    _Atomic uint16_t *recent = &book->recent_deaths[(group * 40503 + born) % BOOK_RECENT_DEATHS];
    uint32_t index = *recent;
    struct book_death *death = &book->deaths[index];
    if (index < book->death_count && death->group == group && death->born == born) {
        death->count++;
        death->bytes += bytes;
    } else if (book->death_count < BOOK_DEATHS && (index = book->death_count++) < BOOK_DEATHS) {
        death = &book->deaths[index];
        death->group = group;
        death->born = born;
        death->count = 1;
        death->bytes = bytes;
        *recent = (uint16_t)index;
    }
}
