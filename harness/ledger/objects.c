/* objects.c: the lives of objects. One ends when it is deleted and nothing pins it. */
#include "ledger/object.h"

void object_list(struct ledger *ledger, struct object *object, struct object **table, uint64_t name)
{
    const struct allocator *allocator = &ledger->params.allocator;
    object->name = name;
    object->table = table;
    /* Among a million addresses, some chain is always long enough to have the table doubled. */
    if (*table)
        (*table)->hh.tbl->noexpand = (*table)->hh.tbl->num_buckets > HASH_COUNT(*table);
    HASH_ADD_BYHASHVALUE(hh, *table, name, sizeof(name), name_hash(name), object);
}

struct object *object_add(struct ledger *ledger, struct object **table, uint64_t name,
                          struct group_key *key, int64_t bytes)
{
    const struct kind_rules *rules = &ledger->rules[key->rules][key->kind];
    struct object *object = ledger->params.allocator.take(sizeof(*object) + rules->own_bytes);
    object->kind = key->kind;
    object->rules = key->rules;
    object->holds_loosely = rules->holds_loosely;
    object_list(ledger, object, table, name);

    /* Where a script makes an object of the engine's, the native frames are only bookkeeping. */
    key->site = key->kind == KIND_TRACKED && key->script ? 0 : ledger->params.site();
    object_regroup(ledger, object, key, bytes);
    if (kind_is_gpu(key->kind))
        ledger->book->objects_created++;
    return object;
}

struct object *object_create(struct ledger *ledger, struct object **table, uint64_t name,
                             struct group_key *key)
{
    struct object *stale = object_find(*table, name);
    if (stale)
        object_delete(ledger, stale);
    return object_add(ledger, table, name, key, 0);
}

void object_free_name(struct ledger *ledger, struct object *object)
{
    const struct allocator *allocator = &ledger->params.allocator;
    if (object->table)
        HASH_DELETE(hh, *object->table, object);
    object->table = NULL;
}

static void destroy(struct ledger *ledger, struct object *object)
{
    object_free_name(ledger, object);
    /* Only loose holds can be left. */
    while (object->held_by)
        hold_clear(ledger, object->held_by);
    object_release_all(ledger, object);

    const struct kind_rules *rules = rules_of(ledger, object);
    if (rules->finish)
        rules->finish(ledger, object);
    object_leave_group(ledger, object);
    ledger->params.allocator.give_back(object, sizeof(*object) + rules->own_bytes);
}

void object_delete(struct ledger *ledger, struct object *object)
{
    object->deleted = true;
    if (!object->pins) {
        destroy(ledger, object);
        return;
    }
    if (!rules_of(ledger, object)->keeps_name)
        object_free_name(ledger, object);
    object_add_flag(ledger, object, GROUP_DELETED);
}

void object_delete_all(struct ledger *ledger, struct object **table)
{
    while (*table) {
        struct object *object = *table;
        object_free_name(ledger, object);
        object_delete(ledger, object);
    }
}

void object_pin(struct object *object)
{
    object->pins++;
}

void object_unpin(struct ledger *ledger, struct object *object)
{
    if (--object->pins == 0 && object->deleted)
        destroy(ledger, object);
}

static bool pins(const struct hold *hold)
{
    return !hold->key.holder->holds_loosely;
}

/* One of the two has few holds, as a sprite does beside its scene or its texture, so walking both
 * lists in step beats a large table. */
static struct hold *find_loose(const struct object *holder, const struct object *held)
{
    struct hold *out = holder->holds, *in = held ? held->held_by : NULL;
    for (; out && in; out = out->next, in = in->after) {
        if (in->key.holder == holder)
            return in;
        if (out->held == held)
            return out;
    }
    return NULL;
}

struct hold *hold_find(struct ledger *ledger, struct object *holder, uint64_t slot)
{
    if (holder && holder->holds_loosely)
        return find_loose(holder, (const struct object *)slot);
    struct hold_key key = {holder, slot};
    struct hold *hold;
    HASH_FIND(hh, ledger->holds, &key, sizeof(key), hold);
    return hold;
}

struct object *object_held(struct ledger *ledger, struct object *holder, uint64_t slot)
{
    struct hold *hold = hold_find(ledger, holder, slot);
    return hold ? hold->held : NULL;
}

/* Returns the object that the caller must now unpin, if any. */
static struct object *repoint(struct ledger *ledger, struct hold *hold, struct object *held)
{
    struct object *previous = hold->held;
    if (previous)
        DL_DELETE2(previous->held_by, hold, before, after);
    hold->held = held;
    if (held) {
        DL_APPEND2(held->held_by, hold, before, after);
        held->pins += pins(hold);
    }
    hold_regroup(ledger, hold);
    return pins(hold) ? previous : NULL;
}

static void empty_slot(struct ledger *ledger, struct hold *hold, bool keep_slot)
{
    const struct allocator *allocator = &ledger->params.allocator;
    struct object *previous = repoint(ledger, hold, NULL);
    if (!keep_slot) {
        DL_DELETE(hold->key.holder->holds, hold);
        if (pins(hold))
            HASH_DELETE(hh, ledger->holds, hold);
        allocator->give_back(hold, sizeof(*hold));
    }
    if (previous)
        object_unpin(ledger, previous);
}

void hold_clear(struct ledger *ledger, struct hold *hold)
{
    empty_slot(ledger, hold, rules_of(ledger, hold->key.holder)->binds);
}

void object_release_all(struct ledger *ledger, struct object *holder)
{
    while (holder->holds)
        empty_slot(ledger, holder->holds, false);
}

struct hold *hold_obtain(struct ledger *ledger, struct object *holder, uint64_t slot)
{
    const struct allocator *allocator = &ledger->params.allocator;
    struct hold *hold = hold_find(ledger, holder, slot);
    if (!hold) {
        hold = allocator->take(sizeof(*hold));
        hold->key = (struct hold_key){holder, slot};
        if (pins(hold))
            HASH_ADD(hh, ledger->holds, key, sizeof(hold->key), hold);
        DL_APPEND(holder->holds, hold);
    }
    return hold;
}

void hold_fill(struct ledger *ledger, struct hold *hold, struct object *held)
{
    ledger->book->tallies[held->group->id].bindings++;
    struct object *previous = hold->held == held ? NULL : repoint(ledger, hold, held);
    if (previous)
        object_unpin(ledger, previous);
}

void object_hold(struct ledger *ledger, struct object *holder, uint64_t slot, struct object *held)
{
    if (!holder)
        return;
    if (held) {
        hold_fill(ledger, hold_obtain(ledger, holder, slot), held);
        return;
    }
    struct hold *hold = hold_find(ledger, holder, slot);
    if (hold)
        hold_clear(ledger, hold);
}
