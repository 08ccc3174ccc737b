/* tracked.c: the objects and references that a program reports through plateau.h. */
#include "ledger/object.h"

/* How far a dropped container's mark reaches into what its contents retain. */
enum { MAX_DROPPED_DEPTH = 16 };

static struct object *find(struct ledger *ledger, const void *address)
{
    return object_find(ledger->handles[KIND_TRACKED], (uintptr_t)address);
}

static struct object *find_holder(struct ledger *ledger, const void *address)
{
    return address ? find(ledger, address) : &ledger->by_hand;
}

void ledger_track(struct ledger *ledger, const void *address, const char *kind, const char *label,
                  uint32_t script)
{
    struct object *object = find(ledger, address);
    struct group_key key = {.kind = KIND_TRACKED, .script = script};
    if (object)
        key = object->group->key;
    key.flags &= ~GROUP_VARIOUS;
    key.name = ledger_text(ledger, kind, -1);
    key.label = ledger_text(ledger, label, -1);
    if (object)
        object_regroup(ledger, object, &key, 0);
    else if (address)
        object_create(ledger, &ledger->handles[KIND_TRACKED], (uintptr_t)address, &key);
}

void ledger_untrack(struct ledger *ledger, const void *address)
{
    ledger_destroy_handle(ledger, KIND_TRACKED, (uintptr_t)address);
}

/* Releases undo the latest retain, so the first is the one left to blame. */
static void retain(struct ledger *ledger, struct object *holder, struct object *object,
                   uint32_t script)
{
    if (!holder || !object)
        return;
    struct hold *hold = hold_obtain(ledger, holder, (uintptr_t)object);
    if (hold->count++ == 0) {
        hold->site = script ? 0 : ledger->params.site();
        hold->script = script;
    }
    hold_fill(ledger, hold, object);
}

void ledger_retain(struct ledger *ledger, const void *holder, const void *address, uint32_t script)
{
    retain(ledger, find_holder(ledger, holder), find(ledger, address), script);
}

void tracked_retain(struct ledger *ledger, const void *holder, struct object *object)
{
    retain(ledger, find(ledger, holder), object, 0);
}

void ledger_release(struct ledger *ledger, const void *holder, const void *address)
{
    struct hold *hold =
        hold_find(ledger, find_holder(ledger, holder), (uintptr_t)find(ledger, address));
    if (hold && --hold->count == 0)
        hold_clear(ledger, hold);
}

void ledger_set_state(struct ledger *ledger, const void *address, const char *state)
{
    struct object *object = find(ledger, address);
    if (!object)
        return;
    struct group_key key = object->group->key;
    key.tracked.state = ledger_text(ledger, state, -1);
    object_regroup(ledger, object, &key, 0);
}

static void mark_contents(struct ledger *ledger, struct object *holder, uint32_t dropped_by,
                          uint32_t skipped_call, int depth)
{
    struct hold *hold;
    DL_FOREACH (holder->holds, hold) {
        struct object *object = hold->held;
        struct group_key key = object->group->key;
        if (object->kind != KIND_TRACKED || key.tracked.dropped_by || key.flags & GROUP_VARIOUS)
            continue;
        key.tracked.dropped_by = dropped_by;
        key.tracked.skipped_call = skipped_call;
        object_regroup(ledger, object, &key, 0);
        if (depth < MAX_DROPPED_DEPTH)
            mark_contents(ledger, object, dropped_by, skipped_call, depth + 1);
    }
}

void ledger_mark_dropped(struct ledger *ledger, const void *holder, const char *skipped_call)
{
    struct object *object = find(ledger, holder);
    if (object)
        mark_contents(ledger, object, object->group->id, ledger_text(ledger, skipped_call, -1), 0);
}
