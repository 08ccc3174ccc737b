/* names.c: creates, deletes and labels GL objects by name. */
#include "ledger/gl/context.h"

static struct object **context_table(struct context *context, enum kind kind, uint64_t name)
{
    if (name >> SPACE_SHIFT & SPACE_UNSHARED)
        return &context->names[kind];

    switch (kind) {
    case KIND_VERTEX_ARRAY:
    case KIND_QUERY:
    case KIND_PROGRAM_PIPELINE:
    case KIND_FEEDBACK:
        return &context->names[kind];
    case KIND_FRAMEBUFFER:
        /* Per context by the specification (§5), but Mesa shares them. */
        return context->is_mesa ? &context->share->names[kind] : &context->names[kind];
    default:
        return &context->share->names[kind];
    }
}

struct object *context_find(struct context *context, enum kind kind, uint64_t name)
{
    return name ? object_find(*context_table(context, kind, name), name) : NULL;
}

static struct object *create(struct ledger *ledger, struct context *context, enum kind kind,
                             uint64_t name, uint32_t script)
{
    unsigned depth = context->debug_depth;
    struct group_key key = {
        .kind = kind,
        .script = script,
        .owner = context->share->owner,
        .label = depth && depth <= MAX_DEBUG_GROUPS ? context->debug_groups[depth - 1] : 0,
    };
    struct object *object = object_create(ledger, context_table(context, kind, name), name, &key);
    if (kind == KIND_TEXTURE)
        gl_part(object)->storage.max_level = UINT8_MAX;
    return object;
}

struct object *context_obtain(struct ledger *ledger, struct context *context, enum kind kind,
                              uint64_t name)
{
    struct object *object = context_find(context, kind, name);
    return object || !name ? object : create(ledger, context, kind, name, 0);
}

static uint16_t stage_of(uint32_t shader_type)
{
    /* In the order of their bits for glUseProgramStages. */
    static const uint32_t types[] = {GL_VERTEX_SHADER,          GL_FRAGMENT_SHADER,
                                     GL_GEOMETRY_SHADER,        GL_TESS_CONTROL_SHADER,
                                     GL_TESS_EVALUATION_SHADER, GL_COMPUTE_SHADER};
    for (size_t i = 0; shader_type && i < sizeof(types) / sizeof(types[0]); i++)
        if (types[i] == shader_type)
            return (uint16_t)(1 << i);
    return 0;
}

/* A name counts from glGen*, because drivers allocate for it. */
void on_create(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    for (int i = 0; i < call->count; i++) {
        if (!call_name(call, i))
            continue;
        struct object *object =
            create(ledger, context, call->entry->kind, call_name(call, i), call->script);
        gl_part(object)->target = (uint16_t)call->target;
        gl_part(object)->stages = stage_of(call->type);
    }
}

void on_obtain(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    for (int i = 0; i < call->count; i++)
        context_obtain(ledger, context, call->entry->kind, call_name(call, i));
}

/* Whether a delete in this context takes the object out of the hold (§5.1.2). */
static bool is_cleared_by_delete(struct ledger *ledger, struct context *context,
                                 const struct hold *hold)
{
    const struct object *holder = hold->key.holder;
    switch (holder->kind) {
    case KIND_CONTEXT:
        /* The slots of a default container count only while it is the one bound. */
        if (holder != context->object)
            return false;
        if (slot_space(hold->key.slot) == SLOT_VERTEX_BUFFER)
            return !context_bound(ledger, context, KIND_VERTEX_ARRAY, 0);
        if (slot_space(hold->key.slot) == SLOT_INDEXED_BUFFER &&
            slot_target(hold->key.slot) == GL_TRANSFORM_FEEDBACK_BUFFER)
            return !context_bound(ledger, context, KIND_FEEDBACK, GL_TRANSFORM_FEEDBACK);
        /* A current program and an active query outlive their deletion. */
        return hold->held->kind != KIND_PROGRAM && hold->held->kind != KIND_QUERY;
    case KIND_FRAMEBUFFER:
        return holder == context_bound(ledger, context, KIND_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER) ||
               holder == context_bound(ledger, context, KIND_FRAMEBUFFER, GL_READ_FRAMEBUFFER);
    case KIND_VERTEX_ARRAY:
        return holder == context_bound(ledger, context, KIND_VERTEX_ARRAY, 0);
    case KIND_FEEDBACK:
        return holder == context_bound(ledger, context, KIND_FEEDBACK, GL_TRANSFORM_FEEDBACK);
    default:
        return false;
    }
}

void on_delete(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    for (int i = 0; i < call->count; i++) {
        uint64_t name = call_name(call, i);
        struct object *object = context_find(context, call->entry->kind, name);
        if (!object && call->entry->flags & ENTRY_EITHER)
            object = context_find(context, KIND_SHADER, name);
        if (!object) {
            note_missed_delete(ledger, context, call, name);
            continue;
        }
        if (call->failed || object->deleted)
            continue;

        struct hold *hold, *following;
        DL_FOREACH_SAFE2 (object->held_by, hold, following, after)
            if (is_cleared_by_delete(ledger, context, hold))
                hold_clear(ledger, hold);
        object_delete(ledger, object);
    }
}

/* A range may be far larger than what exists, and its unused names are no mistake. */
void on_delete_range(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    enum kind kind = call->entry->kind;
    uint64_t first = (uint64_t)call->entry->space << SPACE_SHIFT | call->name;
    struct object *table = *context_table(context, kind, first), *object, *following;
    if (call->count > (int64_t)HASH_COUNT(table)) {
        HASH_ITER (hh, table, object, following)
            if (object->name - first < (uint64_t)call->count)
                object_delete(ledger, object);
        return;
    }
    for (int i = 0; i < call->count; i++)
        if ((object = context_find(context, kind, first + i)))
            object_delete(ledger, object);
}

struct object *context_identify(struct context *context, uint32_t identifier, uint64_t name)
{
    /* KHR_debug's identifier, then EXT_debug_label's. */
    static const uint16_t identifiers[KIND_COUNT][2] = {
        [KIND_TEXTURE] = {GL_TEXTURE},
        [KIND_BUFFER] = {GL_BUFFER, GL_BUFFER_OBJECT_EXT},
        [KIND_RENDERBUFFER] = {GL_RENDERBUFFER},
        [KIND_FRAMEBUFFER] = {GL_FRAMEBUFFER},
        [KIND_VERTEX_ARRAY] = {GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_OBJECT_EXT},
        [KIND_SHADER] = {GL_SHADER, GL_SHADER_OBJECT_EXT},
        [KIND_PROGRAM] = {GL_PROGRAM, GL_PROGRAM_OBJECT_EXT},
        [KIND_SAMPLER] = {GL_SAMPLER},
        [KIND_QUERY] = {GL_QUERY, GL_QUERY_OBJECT_EXT},
        [KIND_SYNC] = {GL_SYNC_FENCE},
        [KIND_PROGRAM_PIPELINE] = {GL_PROGRAM_PIPELINE, GL_PROGRAM_PIPELINE_OBJECT_EXT},
        [KIND_FEEDBACK] = {GL_TRANSFORM_FEEDBACK},
        [KIND_LIST] = {GL_DISPLAY_LIST},
    };
    for (int kind = 0; identifier && kind < KIND_COUNT; kind++)
        if (identifiers[kind][0] == identifier || identifiers[kind][1] == identifier)
            return context_find(context, kind, name);
    return NULL;
}

void ledger_retain_gl(struct ledger *ledger, struct context *context, const void *holder,
                      uint32_t identifier, uint32_t name)
{
    if (context)
        tracked_retain(ledger, holder, context_identify(context, identifier, name));
}

void on_label(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *object = context_identify(context, call->target, call->name);
    if (!object)
        return;
    struct group_key key = object->group->key;
    key.flags &= ~GROUP_VARIOUS;
    key.label = ledger_text(ledger, call->data, call->size);
    object_regroup(ledger, object, &key, object->bytes);
}

void on_push_debug_group(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    if (context->debug_depth < MAX_DEBUG_GROUPS)
        context->debug_groups[context->debug_depth] = ledger_text(ledger, call->data, call->size);
    context->debug_depth++;
}

void on_pop_debug_group(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    context->debug_depth -= context->debug_depth > 0;
}
