/* object.h: objects, the references between them, and their groups. Private to the ledger. */
#pragma once

#include "ledger/ledger.h"

#include <GL/gl.h>
#include <GL/glext.h>

struct ledger_group {
    UT_hash_handle hh;
    struct group_key key;
    uint32_t id;
    uint32_t variants; /* On a site's GROUP_VARIOUS group: how many others the site has. */
    int64_t count, bytes;
    struct ledger_group *last_successor;
};

/* One level of one face. */
struct image {
    uint16_t width, height, depth, format;
    int64_t bytes;
};

struct storage {
    struct image first; /* Level 0 of face 0, which is all that most objects have. */
    struct image *more;
    struct object *sibling; /* A ring of those that share an EGLImage; one has the bytes. */
    uint16_t more_count;
    uint8_t base_level, max_level;
    bool immutable, generate_mipmap;
};

/* A name is not an identity: GL frees it at once, while the object may live on. */
struct object {
    UT_hash_handle hh;
    uint64_t name;
    struct object **table; /* Where the name is listed; NULL once it is free. */
    struct hold *holds, *held_by;
    struct ledger_group *group;
    int64_t bytes;
    uint32_t pins; /* The references that keep it alive once deleted. */
    uint16_t target;
    uint8_t kind;
    bool deleted;
    uint16_t stages; /* A shader's or a program's, as far as they are known. */
    const void *display;
    union {
        struct storage storage; /* Textures, renderbuffers and images. */
        struct context *context;
        struct listed_call *calls;
    };
};

/* The reference in one of a holder's slots. */
struct hold {
    UT_hash_handle hh;
    struct hold_key {
        struct object *holder;
        uint64_t slot;
    } key;
    struct object *held;         /* A context keeps its empty slots, which it soon fills again. */
    struct hold *prev, *next;    /* In the holder's list. */
    struct hold *before, *after; /* In the held object's. */
    struct ledger_group *group;  /* NULL: an ordinary binding, which is not published. */
    uint32_t site, script, count;
};

enum slot_space {
    SLOT_BINDING = 0, /* Plus the kind. */
    SLOT_INDEXED_BUFFER = KIND_COUNT,
    SLOT_UNIT,
    SLOT_VERTEX_BUFFER,
    SLOT_ATTACHMENT,
};

static inline uint64_t slot_of(unsigned space, uint32_t index, uint32_t target)
{
    return (uint64_t)space << 48 | (uint64_t)index << 16 | (target & 0xFFFF);
}

static inline unsigned slot_space(uint64_t slot)
{
    return (unsigned)(slot >> 48);
}

static inline uint32_t slot_target(uint64_t slot)
{
    return slot & 0xFFFF;
}

struct ledger {
    struct ledger_params params;
    struct book *book;
    struct ledger_group *groups;
    struct ledger_group *last_births[KIND_COUNT];
    struct hold *holds;
    struct object *handles[KIND_COUNT]; /* The window system's objects, and tracked ones. */
    struct object by_hand;              /* The holder of retains that have none. */
    struct context *contexts;
};

/* groups.c */

struct ledger_group *group_for(struct ledger *ledger, const struct group_key *key);
/* Moves an object to the group for `key`, with `bytes` as its new size. */
void object_regroup(struct ledger *ledger, struct object *object, const struct group_key *key,
                    int64_t bytes);
void object_leave_group(struct ledger *ledger, struct object *object);
/* Files a hold under the groups that it links now. */
void hold_regroup(struct ledger *ledger, struct hold *hold);
void group_add(struct ledger *ledger, struct ledger_group *group, int64_t count, int64_t bytes);
void groups_finish(struct ledger *ledger);
uint32_t ledger_text(struct ledger *ledger, const char *text, int64_t size);

/* objects.c */

/* GL counts its names up from 1, and those do best unscrambled: no two neighbours share a
 * bucket. */
static inline unsigned name_hash(uint64_t name)
{
    return name >> 24 ? table_hash(&name, sizeof(name))
                      : (unsigned)(name + (name >> 7) + (name >> 14));
}

static inline struct object *object_find(struct object *table, uint64_t name)
{
    struct object *object;
    HASH_FIND_BYHASHVALUE(hh, table, &name, sizeof(name), name_hash(name), object);
    return object;
}

/* Fills in the key's site. An object that had the name is deleted. */
struct object *object_create(struct ledger *ledger, struct object **table, uint64_t name,
                             struct group_key *key);
/* The object ends now or with its last pin. */
void object_delete(struct ledger *ledger, struct object *object);
void object_delete_all(struct ledger *ledger, struct object **table);
void object_pin(struct object *object);
void object_unpin(struct ledger *ledger, struct object *object);

struct hold *hold_find(struct ledger *ledger, struct object *holder, uint64_t slot);
struct object *object_held(struct ledger *ledger, struct object *holder, uint64_t slot);
/* Puts `held`, which may be NULL, into the slot. Returns the hold, if one is left. */
struct hold *object_hold(struct ledger *ledger, struct object *holder, uint64_t slot,
                         struct object *held);
void hold_clear(struct ledger *ledger, struct hold *hold);
void object_release_all(struct ledger *ledger, struct object *holder);

/* What ends with an object, in the files that set it up. */
void storage_release(struct ledger *ledger, struct object *object);
void context_destroy(struct ledger *ledger, struct context *context);
void list_clear(struct ledger *ledger, struct listed_call **calls);
