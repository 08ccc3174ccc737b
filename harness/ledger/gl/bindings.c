/* bindings.c: shadows what is bound and attached where. */
#include "ledger/gl/context.h"

static uint64_t binding(enum kind kind, uint32_t index, uint32_t target)
{
    return slot_of(SLOT_BINDING + kind, index, target);
}

struct object *context_bound(struct ledger *ledger, struct context *context, enum kind kind,
                             uint32_t target)
{
    return object_held(ledger, context->object, binding(kind, 0, target));
}

uint32_t texture_binding_target(uint32_t target)
{
    bool is_face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    return is_face ? GL_TEXTURE_CUBE_MAP : target;
}

static uint32_t call_unit(const struct context *context, const struct gl_call *call)
{
    return call->entry->flags & ENTRY_UNIT ? call->unit - GL_TEXTURE0 : context->active_unit;
}

/* The vertex array or transform feedback that a call changes. The context stands in for number
 * 0. */
static struct object *container(struct ledger *ledger, struct context *context,
                                const struct gl_call *call, enum kind kind)
{
    struct object *object = call->entry->flags & ENTRY_NAMED
                                ? context_find(context, kind, call->subject)
                                : context_bound(ledger, context, kind,
                                                kind == KIND_FEEDBACK ? GL_TRANSFORM_FEEDBACK : 0);
    return object ? object : context->object;
}

static bool is_proxy(uint32_t target)
{
    switch (target) {
    case GL_PROXY_TEXTURE_1D:
    case GL_PROXY_TEXTURE_2D:
    case GL_PROXY_TEXTURE_3D:
    case GL_PROXY_TEXTURE_1D_ARRAY:
    case GL_PROXY_TEXTURE_2D_ARRAY:
    case GL_PROXY_TEXTURE_RECTANGLE:
    case GL_PROXY_TEXTURE_CUBE_MAP:
    case GL_PROXY_TEXTURE_CUBE_MAP_ARRAY:
    case GL_PROXY_TEXTURE_2D_MULTISAMPLE:
    case GL_PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY:
        return true;
    default:
        return false;
    }
}

static struct object *texture_subject(struct ledger *ledger, struct context *context,
                                      const struct gl_call *call)
{
    uint32_t target = texture_binding_target(call->target);
    if (is_proxy(target))
        return NULL;
    struct object *texture;
    if (call->entry->flags & ENTRY_NAMED)
        texture = context_obtain(ledger, context, KIND_TEXTURE, call->subject);
    else
        texture = object_held(ledger, context->object,
                              binding(KIND_TEXTURE, call_unit(context, call), target));
    /* Texture 0 is real, one for each target. It is listed under a name that GL cannot give. */
    if (!texture && target)
        texture = context_obtain(ledger, context, KIND_TEXTURE, (uint64_t)target << 32);
    if (texture && !gl_part(texture)->target)
        gl_part(texture)->target = (uint16_t)target;
    return texture;
}

struct object *call_subject(struct ledger *ledger, struct context *context,
                            const struct gl_call *call, enum kind kind)
{
    if (kind == KIND_TEXTURE)
        return texture_subject(ledger, context, call);
    if (call->entry->flags & ENTRY_NAMED)
        return context_obtain(ledger, context, kind, call->subject);
    if (call->target == GL_ELEMENT_ARRAY_BUFFER)
        return object_held(ledger, container(ledger, context, call, KIND_VERTEX_ARRAY),
                           slot_of(SLOT_VERTEX_BUFFER, 0, GL_ELEMENT_ARRAY_BUFFER));
    return context_bound(ledger, context, kind,
                         call->target == GL_FRAMEBUFFER ? GL_DRAW_FRAMEBUFFER : call->target);
}

/* The object that a call's ith name refers to. False for a name that a multi-bind skips. */
static bool named(struct ledger *ledger, struct context *context, const struct gl_call *call, int i,
                  struct object **object)
{
    uint64_t name = call_name(call, i);
    if (!call->failed) {
        *object = context_obtain(ledger, context, call->entry->kind, name);
    } else {
        *object = context_find(context, call->entry->kind, name);
        if (name && (!*object || ((*object)->kind == KIND_TEXTURE && !gl_part(*object)->target)))
            return false;
    }
    return true;
}

static struct object *first_named(struct ledger *ledger, struct context *context,
                                  const struct gl_call *call)
{
    return context_obtain(ledger, context, call->entry->kind, call->name);
}

/* Puts the call's objects into consecutive slots. */
static void hold_each(struct ledger *ledger, struct context *context, const struct gl_call *call,
                      struct object *holder, unsigned space)
{
    for (int i = 0; i < call->count; i++) {
        struct object *object;
        if (named(ledger, context, call, i, &object))
            object_hold(ledger, holder, slot_of(space, call->index + i, call->target), object);
    }
}

void on_active_texture(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    if (call->entry->flags & ENTRY_CLIENT)
        context->client_unit = call->unit - GL_TEXTURE0;
    else
        context->active_unit = call->unit - GL_TEXTURE0;
}

void on_bind_texture(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *texture = first_named(ledger, context, call);
    if (texture)
        gl_part(texture)->target = (uint16_t)call->target;
    object_hold(ledger, context->object,
                binding(KIND_TEXTURE, call_unit(context, call), call->target), texture);
}

void on_bind_texture_units(struct ledger *ledger, struct context *context,
                           const struct gl_call *call)
{
    for (int i = 0; i < call->count; i++) {
        uint32_t unit = call->index + i;
        struct object *texture;
        if (!named(ledger, context, call, i, &texture))
            continue;
        if (texture) {
            object_hold(ledger, context->object,
                        binding(KIND_TEXTURE, unit, gl_part(texture)->target), texture);
            continue;
        }
        /* Name 0 resets every target of the unit (§8.1). */
        struct hold *hold;
        DL_FOREACH (context->object->holds, hold)
            if (hold->key.slot == binding(KIND_TEXTURE, unit, slot_target(hold->key.slot)))
                hold_clear(ledger, hold);
    }
}

void on_bind_units(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    hold_each(ledger, context, call, context->object, SLOT_UNIT);
}

void on_bind_buffer(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    if (call->target == GL_ELEMENT_ARRAY_BUFFER)
        on_vertex_buffers(ledger, context, call);
    else
        on_bind(ledger, context, call);
}

void on_bind_indexed_buffers(struct ledger *ledger, struct context *context,
                             const struct gl_call *call)
{
    struct object *holder = call->target == GL_TRANSFORM_FEEDBACK_BUFFER
                                ? container(ledger, context, call, KIND_FEEDBACK)
                                : context->object;
    hold_each(ledger, context, call, holder, SLOT_INDEXED_BUFFER);
    /* Only glBindBufferBase and Range set the generic point too (§6.1.1). */
    if (!(call->entry->flags & (ENTRY_MULTI | ENTRY_NAMED)))
        object_hold(ledger, context->object, binding(KIND_BUFFER, 0, call->target),
                    first_named(ledger, context, call));
}

void on_bind_framebuffer(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *framebuffer = first_named(ledger, context, call);
    if (call->target != GL_READ_FRAMEBUFFER)
        object_hold(ledger, context->object, binding(KIND_FRAMEBUFFER, 0, GL_DRAW_FRAMEBUFFER),
                    framebuffer);
    if (call->target != GL_DRAW_FRAMEBUFFER)
        object_hold(ledger, context->object, binding(KIND_FRAMEBUFFER, 0, GL_READ_FRAMEBUFFER),
                    framebuffer);
}

void on_bind(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    object_hold(ledger, context->object, binding(call->entry->kind, call->index, call->target),
                first_named(ledger, context, call));
}

void on_attach_image(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *framebuffer = call_subject(ledger, context, call, KIND_FRAMEBUFFER);
    struct object *image = first_named(ledger, context, call);
    uint32_t attachment = call->index;
    if (attachment == GL_DEPTH_STENCIL_ATTACHMENT) {
        object_hold(ledger, framebuffer, slot_of(SLOT_ATTACHMENT, GL_DEPTH_ATTACHMENT, 0), image);
        attachment = GL_STENCIL_ATTACHMENT;
    }
    object_hold(ledger, framebuffer, slot_of(SLOT_ATTACHMENT, attachment, 0), image);
}

void on_attach_shader(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *program = context_find(context, KIND_PROGRAM, call->subject);
    struct object *shader = first_named(ledger, context, call);
    if (program && shader)
        gl_part(program)->stages |= gl_part(shader)->stages;
    object_hold(ledger, program, slot_of(SLOT_ATTACHMENT, call->name, 0), shader);
}

void on_detach_shader(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    object_hold(ledger, context_find(context, KIND_PROGRAM, call->subject),
                slot_of(SLOT_ATTACHMENT, call->name, 0), NULL);
}

/* `index` has a bit for each stage. */
void on_use_stages(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *pipeline = context_find(context, KIND_PROGRAM_PIPELINE, call->subject);
    struct object *program = first_named(ledger, context, call);
    if (call->target == GL_ACTIVE_PROGRAM)
        object_hold(ledger, pipeline, slot_of(SLOT_ATTACHMENT, 0, GL_ACTIVE_PROGRAM), program);
    /* A stage that the program lacks is emptied (§7.4). One from a binary may have any. */
    uint32_t stages =
        program && gl_part(program)->stages ? gl_part(program)->stages : GL_ALL_SHADER_BITS;
    for (uint32_t stage = 1; stage <= GL_COMPUTE_SHADER_BIT; stage <<= 1)
        if (call->index & stage)
            object_hold(ledger, pipeline, slot_of(SLOT_ATTACHMENT, stage, 0),
                        stages & stage ? program : NULL);
}

/* `target` is 0 for a generic attribute, whose slot is its vertex buffer binding (§10.3.2). */
void on_pointer(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    uint32_t index = call->index;
    if (call->target == GL_TEXTURE_COORD_ARRAY)
        index = call->entry->flags & ENTRY_UNIT ? call->unit - GL_TEXTURE0 : context->client_unit;
    struct object *buffer = call->entry->flags & ENTRY_NAMED
                                ? first_named(ledger, context, call)
                                : context_bound(ledger, context, KIND_BUFFER, GL_ARRAY_BUFFER);
    object_hold(ledger, container(ledger, context, call, KIND_VERTEX_ARRAY),
                slot_of(SLOT_VERTEX_BUFFER, index, call->target), buffer);
}

void on_vertex_buffers(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    hold_each(ledger, context, call, container(ledger, context, call, KIND_VERTEX_ARRAY),
              SLOT_VERTEX_BUFFER);
}

void on_texture_buffer(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    object_hold(ledger, call_subject(ledger, context, call, KIND_TEXTURE),
                slot_of(SLOT_ATTACHMENT, 0, 0),
                context_obtain(ledger, context, KIND_BUFFER, call->name));
}
