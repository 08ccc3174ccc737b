/* attribs.c: the legacy attribute stacks, as far as they restore bindings (§21.6). */
#include "ledger/gl/context.h"

struct saved_binding {
    uint64_t slot, name;
    enum kind kind;
    struct saved_binding *next;
};

struct saved_state {
    bool is_client;
    uint32_t mask, unit;
    struct saved_binding *bindings;
    struct saved_state *next;
};

static bool covers(const struct saved_state *state, uint64_t slot)
{
    unsigned space = slot_space(slot);
    if (!state->is_client)
        return state->mask & GL_TEXTURE_BIT && space == SLOT_BINDING + KIND_TEXTURE;
    uint32_t target = space == SLOT_BINDING + KIND_BUFFER ? slot_target(slot) : 0;
    if (target == GL_PIXEL_PACK_BUFFER || target == GL_PIXEL_UNPACK_BUFFER)
        return state->mask & GL_CLIENT_PIXEL_STORE_BIT;
    return state->mask & GL_CLIENT_VERTEX_ARRAY_BIT &&
           (target == GL_ARRAY_BUFFER || space == SLOT_VERTEX_BUFFER ||
            space == SLOT_BINDING + KIND_VERTEX_ARRAY);
}

void on_push_attrib(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    const struct allocator *allocator = &ledger->params.allocator;
    struct saved_state *state = allocator->take(sizeof(*state));
    state->is_client = call->entry->flags & ENTRY_CLIENT;
    state->mask = call->type;
    state->unit = state->is_client ? context->client_unit : context->active_unit;

    struct hold *hold;
    DL_FOREACH (context->object->holds, hold) {
        if (!hold->held || !covers(state, hold->key.slot))
            continue;
        struct saved_binding *binding = allocator->take(sizeof(*binding));
        *binding = (struct saved_binding){hold->key.slot, hold->held->name, hold->held->kind, NULL};
        LL_PREPEND(state->bindings, binding);
    }
    LL_PREPEND(context->saved[state->is_client], state);
}

static void discard_top(struct ledger *ledger, struct saved_state **stack)
{
    const struct allocator *allocator = &ledger->params.allocator;
    struct saved_state *state = *stack;
    *stack = state->next;
    struct saved_binding *binding, *following;
    LL_FOREACH_SAFE (state->bindings, binding, following)
        allocator->give_back(binding, sizeof(*binding));
    allocator->give_back(state, sizeof(*state));
}

void on_pop_attrib(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct saved_state **stack = &context->saved[(call->entry->flags & ENTRY_CLIENT) != 0];
    struct saved_state *state = *stack;
    if (!state)
        return;

    struct hold *hold;
    DL_FOREACH (context->object->holds, hold)
        if (covers(state, hold->key.slot))
            hold_clear(ledger, hold);
    struct saved_binding *binding;
    LL_FOREACH (state->bindings, binding)
        object_hold(ledger, context->object, binding->slot,
                    context_find(context, binding->kind, binding->name));

    if (state->is_client && state->mask & GL_CLIENT_VERTEX_ARRAY_BIT)
        context->client_unit = state->unit;
    if (!state->is_client && state->mask & GL_TEXTURE_BIT)
        context->active_unit = state->unit;
    discard_top(ledger, stack);
}

void attribs_clear(struct ledger *ledger, struct context *context)
{
    for (int i = 0; i < 2; i++)
        while (context->saved[i])
            discard_top(ledger, &context->saved[i]);
}
