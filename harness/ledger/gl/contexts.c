/* contexts.c: contexts, their share groups, surfaces and images. */
#include "ledger/gl/context.h"

static struct object *create_handle(struct ledger *ledger, enum kind kind, const void *display,
                                    uint64_t handle, uint32_t script)
{
    struct object *object = object_create(ledger, &ledger->handles[kind], handle,
                                          &(struct group_key){.kind = kind, .script = script});
    gl_part(object)->display = display;
    return object;
}

static struct context *find_context(struct ledger *ledger, uint64_t handle)
{
    struct object *object = object_find(ledger->handles[KIND_CONTEXT], handle);
    return object ? gl_part(object)->context : NULL;
}

void ledger_create_context(struct ledger *ledger, const void *display, uint64_t handle,
                           uint64_t shared_with, uint32_t script)
{
    const struct allocator *allocator = &ledger->params.allocator;
    struct context *context = allocator->take(sizeof(*context));
    context->object = create_handle(ledger, KIND_CONTEXT, display, handle, script);
    gl_part(context->object)->context = context;

    struct context *other = find_context(ledger, shared_with);
    if (other && other != context) {
        context->share = other->share;
    } else {
        context->share = allocator->take(sizeof(*context->share));
        context->share->owner = context->object->group->id;
    }
    context->share->contexts++;
    DL_PREPEND(contexts_of(ledger)->first, context);
}

static void delete_all_kinds(struct ledger *ledger, struct object **names)
{
    /* Containers first, so that their contents are never filed as deleted but held. */
    for (int kind = KIND_COUNT - 1; kind >= 0; kind--)
        object_delete_all(ledger, &names[kind]);
}

void context_destroy(struct ledger *ledger, struct object *object)
{
    struct context *context = gl_part(object)->context;
    const struct allocator *allocator = &ledger->params.allocator;
    delete_all_kinds(ledger, context->names);
    if (--context->share->contexts == 0) {
        delete_all_kinds(ledger, context->share->names);
        allocator->give_back(context->share, sizeof(*context->share));
    }
    list_clear(ledger, &context->list_calls);
    attribs_clear(ledger, context);
    DL_DELETE(contexts_of(ledger)->first, context);
    allocator->give_back(context, sizeof(*context));
}

void ledger_reset_context(struct ledger *ledger, struct context *context)
{
    object_release_all(ledger, context->object);
    delete_all_kinds(ledger, context->names);
    delete_all_kinds(ledger, context->share->names);
    context->active_unit = 0;
}

void context_each_object(const struct context *context,
                         void (*visit)(const struct object_view *object, void *data), void *data)
{
    const struct object *own = context->object;
    visit(&(struct object_view){own->name, own->group->id, own->born}, data);
    for (int table = 0; table < 2 * KIND_COUNT; table++) {
        const struct object *at = (table % 2 ? context->names : context->share->names)[table / 2];
        for (; at; at = at->hh.next)
            visit(&(struct object_view){at->name, at->group->id, at->born}, data);
    }
}

void ledger_create_handle(struct ledger *ledger, enum kind kind, const void *display,
                          uint64_t handle, uint32_t script)
{
    create_handle(ledger, kind, display, handle, script);
}

void ledger_create_image(struct ledger *ledger, const void *display, uint64_t handle,
                         uint64_t context, enum kind kind, uint32_t name, uint32_t script)
{
    struct object *image = create_handle(ledger, KIND_IMAGE, display, handle, script);
    struct context *source = find_context(ledger, context);
    if (source && kind != KIND_IMAGE)
        storage_share(ledger, image, context_find(source, kind, name));
}

void ledger_terminate(struct ledger *ledger, const void *display)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (!kind_is_gpu(kind))
            continue;
        struct object *object, *following;
        HASH_ITER (hh, ledger->handles[kind], object, following)
            if (gl_part(object)->display == display)
                object_delete(ledger, object);
    }
}

static void use_surfaces(struct ledger *ledger, struct context *context, uint64_t draw,
                         uint64_t read)
{
    const uint64_t handles[] = {draw, read};
    for (int i = 0; i < 2; i++) {
        uint64_t slot = slot_of(SLOT_BINDING + KIND_SURFACE, i, 0);
        object_hold(ledger, context->object, slot,
                    object_find(ledger->handles[KIND_SURFACE], handles[i]));
    }
}

struct context *ledger_make_current(struct ledger *ledger, struct context *previous,
                                    uint64_t handle, uint64_t draw, uint64_t read)
{
    /* A destroyed context has lost its name, but can stay current. */
    struct context *context =
        previous && context_handle(previous) == handle ? previous : find_context(ledger, handle);
    if (context) {
        object_pin(context->object);
        use_surfaces(ledger, context, draw, read);
    }
    if (previous && previous != context)
        use_surfaces(ledger, previous, 0, 0);
    if (previous)
        object_unpin(ledger, previous->object);
    return context;
}

void ledger_bind_surface(struct ledger *ledger, struct context *context, uint64_t handle)
{
    static const struct entry_point bound_texture = {0};
    uint64_t slot = slot_of(SLOT_ATTACHMENT, 1, 0);
    struct object *surface = object_find(ledger->handles[KIND_SURFACE], handle);
    if (!surface)
        return;
    struct hold *hold, *following;
    DL_FOREACH_SAFE2 (surface->held_by, hold, following, after)
        if (hold->key.slot == slot)
            hold_clear(ledger, hold);
    if (!context)
        return;

    struct gl_call call = {.entry = &bound_texture, .target = GL_TEXTURE_2D};
    struct object *texture = call_subject(ledger, context, &call, KIND_TEXTURE);
    storage_share(ledger, texture, NULL);
    object_hold(ledger, texture, slot, surface);
}

void context_describe(struct context *context, bool is_es, bool is_mesa)
{
    context->is_es = is_es;
    context->is_mesa = is_mesa;
}

struct context_driver *context_driver(struct context *context)
{
    return &context->driver;
}

const void *context_display(const struct context *context)
{
    return gl_part(context->object)->display;
}

uint64_t context_handle(const struct context *context)
{
    return context->object->name;
}

bool context_in_primitive(const struct context *context)
{
    return context->in_primitive;
}
