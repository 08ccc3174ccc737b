/* object.h: objects, the references between them, and their groups. For the APIs' rules. */
#pragma once

#include "ledger/ledger.h"

#include <stdbool.h>

struct ledger_group {
    UT_hash_handle hh;
    struct group_key key;
    uint32_t id;
    uint32_t variants; /* On a site's GROUP_VARIOUS group: how many others the site has. */
    int64_t count, bytes;
    /* Last time: the group that one of its objects went on to, and that of the next birth. */
    struct ledger_group *last_successor, *next_birth;
};

/* A name is not an identity: an API may free it at once, while the object may live on. */
struct object {
    UT_hash_handle hh;
    uint64_t name;
    struct object **table; /* Where the name is listed; NULL once it is free. */
    struct hold *holds, *held_by;
    struct ledger_group *group;
    int64_t bytes;
    uint32_t pins;  /* The references that keep it alive once deleted. */
    uint32_t born;  /* The cycle in which it came to its group and size. */
    uint32_t visit; /* The one in which it was made, or last grew. */
    uint8_t kind, rules;
    bool deleted, holds_loosely;
    _Alignas(void *) char own[]; /* The API's part. */
};

/* The reference in one of a holder's slots. */
struct hold {
    UT_hash_handle hh;
    struct hold_key {
        struct object *holder;
        uint64_t slot;
    } key;
    struct object *held;         /* NULL: an empty binding. */
    struct hold *prev, *next;    /* In the holder's list. */
    struct hold *before, *after; /* In the held object's. */
    struct ledger_group *group;  /* NULL: an ordinary binding, which is not published. */
    uint32_t site, script, count;
};

/* What an API says about one of its kinds. A zeroed one is a plain object. */
struct kind_rules {
    size_t own_bytes; /* How much the API keeps behind each object. */
    bool keeps_name;  /* Even once it is deleted. */
    /* Its slots are bindings: they are soon filled again, and explain only a deleted object. */
    bool binds;
    /* It keeps nothing alive. Each of its slots is the address of the object in it. */
    bool holds_loosely;
    void (*finish)(struct ledger *ledger, struct object *object);
    const char *(*format_name)(uint32_t format);
    void *state; /* The API's own. */
};

/* Two APIs may share a kind. Those of plateau.h go with the first. */
enum rule_set { RULES_GL, RULES_VULKAN, RULE_SETS };

struct ledger {
    struct ledger_params params;
    struct book *book;
    struct ledger_group *groups;
    struct ledger_group *last_births[KIND_COUNT];
    uint32_t screen;          /* A text. */
    struct book_visit *visit; /* NULL while no screen is open. */
    struct hold *holds;
    struct object *handles[KIND_COUNT]; /* Those named for the whole process. */
    struct object by_hand;              /* The holder of retains that have none. */
    struct kind_rules rules[RULE_SETS][KIND_COUNT];
};

static inline const struct kind_rules *rules_of(const struct ledger *ledger,
                                                const struct object *object)
{
    return &ledger->rules[object->rules][object->kind];
}

/* groups.c */

struct ledger_group *group_for(struct ledger *ledger, const struct group_key *key);
/* Moves an object to the group for `key`, with `bytes` as its new size. */
void object_regroup(struct ledger *ledger, struct object *object, const struct group_key *key,
                    int64_t bytes);
void object_add_flag(struct ledger *ledger, struct object *object, enum group_flag flag);
void object_leave_group(struct ledger *ledger, struct object *object);
/* Files a hold under the groups that it links now. */
void hold_regroup(struct ledger *ledger, struct hold *hold);
void group_add(struct ledger *ledger, struct ledger_group *group, int64_t count, int64_t bytes);
void groups_finish(struct ledger *ledger);
uint32_t ledger_text(struct ledger *ledger, const char *text, int64_t size);

/* objects.c */

/* Objects that are made together are mostly used together, so names that count up, and addresses in
 * one page, get neighbouring buckets. */
static inline unsigned name_hash(uint64_t name)
{
    const uint64_t in_page = 0xFF0;
    uint64_t rest = name & ~in_page;
    return name >> 24 ? table_hash(&rest, sizeof(rest)) + (unsigned)(name & in_page) / 16
                      : (unsigned)(name + (name >> 7) + (name >> 14));
}

static inline struct object *object_find(struct object *table, uint64_t name)
{
    struct object *object;
    HASH_FIND_BYHASHVALUE(hh, table, &name, sizeof(name), name_hash(name), object);
    return object;
}

/* Fills in the key's site. It hides any other object of that name until it ends. */
struct object *object_add(struct ledger *ledger, struct object **table, uint64_t name,
                          struct group_key *key, int64_t bytes);
/* Likewise, but an object that had the name is deleted. */
struct object *object_create(struct ledger *ledger, struct object **table, uint64_t name,
                             struct group_key *key);
/* The object ends now or with its last pin. */
void object_delete(struct ledger *ledger, struct object *object);
/* Gives a name to one that has none. */
void object_list(struct ledger *ledger, struct object *object, struct object **table,
                 uint64_t name);
void object_free_name(struct ledger *ledger, struct object *object);
void object_delete_all(struct ledger *ledger, struct object **table);
void object_pin(struct object *object);
void object_unpin(struct ledger *ledger, struct object *object);

struct hold *hold_find(struct ledger *ledger, struct object *holder, uint64_t slot);
struct object *object_held(struct ledger *ledger, struct object *holder, uint64_t slot);
/* Makes an empty one if there is none, which the caller must then fill. */
struct hold *hold_obtain(struct ledger *ledger, struct object *holder, uint64_t slot);
void hold_fill(struct ledger *ledger, struct hold *hold, struct object *held);
/* Puts `held` into the slot. Either object may be NULL. */
void object_hold(struct ledger *ledger, struct object *holder, uint64_t slot, struct object *held);
void hold_clear(struct ledger *ledger, struct hold *hold);
void object_release_all(struct ledger *ledger, struct object *holder);

/* tracked.c */

/* Has the tracked object at that address hold `object`, which may be NULL. */
void tracked_retain(struct ledger *ledger, const void *holder, struct object *object);
