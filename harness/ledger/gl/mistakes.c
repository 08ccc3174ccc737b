/* mistakes.c: keeps evidence about deletes that hit nothing.
 *
 * Numbers coincide all the time, so each note is only a suspicion. It becomes a hint when the
 * suspected group turns out to leak. */
#include "ledger/gl/context.h"

/* A program with a context for each job could otherwise make every stray delete slow. */
enum { MAX_CONTEXTS_SEARCHED = 16 };

static bool suspect(struct ledger *ledger, const struct gl_call *call, const struct object *object,
                    enum group_flag why)
{
    if (!object || object->deleted)
        return false;
    struct group_key key = {
        .kind = KIND_MISTAKE,
        .flags = why,
        .site = ledger->params.site(),
        .script = call->script,
        .name = ledger_text(ledger, call->entry->name, -1),
        .link.held = object->group->id,
    };
    ledger->book->has_missed_deletes = true;
    group_add(ledger, group_for(ledger, &key), 1, 0);
    return true;
}

void note_missed_delete(struct ledger *ledger, struct context *context, const struct gl_call *call,
                        uint64_t name)
{
    if (!name)
        return;
    for (int kind = 0; context && kind < KIND_COUNT; kind++)
        suspect(ledger, call, context_find(context, kind, name), GROUP_WRONG_KIND);

    int searched = 0;
    struct context *other;
    DL_FOREACH (contexts_of(ledger)->first, other)
        if (searched++ == MAX_CONTEXTS_SEARCHED ||
            suspect(ledger, call, context_find(other, call->entry->kind, name),
                    context ? GROUP_WRONG_CONTEXT : GROUP_NO_CONTEXT))
            break;
}
