/* storage.c: the bytes behind textures, renderbuffers, buffers and EGL images. */
#include "ledger/gl/context.h"
#include "ledger/gl/formats.h"

enum { MAX_LEVELS = 17, CUBE_FACES = 6 };

static int face_count(const struct object *texture)
{
    return gl_part(texture)->target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : 1;
}

static struct image *image_at(struct ledger *ledger, struct object *texture, int face, int level)
{
    const struct allocator *allocator = &ledger->params.allocator;
    struct storage *storage = &gl_part(texture)->storage;
    int index = level * face_count(texture) + face;
    if (index > storage->more_count) {
        struct image *more = allocator->take(index * sizeof(*more));
        if (storage->more) {
            memcpy(more, storage->more, storage->more_count * sizeof(*more));
            allocator->give_back(storage->more, storage->more_count * sizeof(*more));
        }
        storage->more = more;
        storage->more_count = (uint16_t)index;
    }
    return index ? &storage->more[index - 1] : &storage->first;
}

static int64_t sum_images(const struct storage *storage)
{
    int64_t bytes = storage->first.bytes;
    for (int i = 0; i < storage->more_count; i++)
        bytes += storage->more[i].bytes;
    return bytes;
}

/* Takes the object out of its ring. If it had the bytes, the next sibling takes them over. */
static void leave_siblings(struct ledger *ledger, struct object *object)
{
    struct object *heir = gl_part(object)->storage.sibling;
    if (!heir)
        return;
    struct object *last = heir;
    while (gl_part(last)->storage.sibling != object)
        last = gl_part(last)->storage.sibling;
    gl_part(last)->storage.sibling = last == heir ? NULL : heir;
    gl_part(object)->storage.sibling = NULL;

    int64_t bytes = object->bytes;
    if (bytes) {
        object_regroup(ledger, object, &object->group->key, 0);
        object_regroup(ledger, heir, &heir->group->key, bytes);
    }
}

void storage_release(struct ledger *ledger, struct object *object)
{
    struct storage *storage = &gl_part(object)->storage;
    leave_siblings(ledger, object);
    if (storage->more)
        ledger->params.allocator.give_back(storage->more,
                                           storage->more_count * sizeof(*storage->more));
    storage->more = NULL;
    storage->more_count = 0;
    storage->first = (struct image){0};
}

/* The object's key with the size that the call gives it. The site moves to a call that enlarges
 * the object, and stays where the same storage is only specified again. */
static struct group_key resized_key(struct ledger *ledger, const struct object *object,
                                    const struct gl_call *call, bool enlarges)
{
    struct group_key key = object->group->key;
    key.flags &= ~(GROUP_VARIOUS | GROUP_IMPORTED);
    if (call->entry->flags & ENTRY_IMPORTED)
        key.flags |= GROUP_IMPORTED;
    if (enlarges) {
        key.site = ledger->params.site();
        key.script = call->script;
    }
    key.target = gl_part(object)->target;
    return key;
}

static void set_shape(struct group_key *key, const struct image *image, int samples)
{
    key->shape.width = image->width;
    key->shape.height = image->height;
    key->shape.depth = image->depth;
    key->shape.format = image->format;
    key->shape.samples = samples > 1 ? (uint16_t)samples : 0;
}

static struct image describe_image(struct ledger *ledger, const struct context *context,
                                   const struct gl_call *call)
{
    struct format format = format_resolve(call->internal_format, call->type, context->is_es);
    struct image image = {
        .width = (uint16_t)call->width,
        .height = (uint16_t)call->height,
        .depth = (uint16_t)call->depth,
        .format = format.name ? format.value : (uint16_t)call->internal_format,
        .bytes = format_image_bytes(&format, call->width, call->height, call->depth) *
                 (call->samples > 1 ? call->samples : 1),
    };
    if (!format.name && call->size)
        image.bytes = call->size;
    else if (!format.name)
        ledger->book->unknown_format = call->internal_format;
    return image;
}

/* Halves the image along the axes that are not layers. False once it is one texel (§8.14.3). */
static bool shrink(struct image *image, uint32_t target)
{
    struct image next = *image;
    if (next.width > 1)
        next.width /= 2;
    if (target != GL_TEXTURE_1D_ARRAY && next.height > 1)
        next.height /= 2;
    if (target == GL_TEXTURE_3D && next.depth > 1)
        next.depth /= 2;
    int64_t before = (int64_t)image->width * image->height * image->depth;
    int64_t after = (int64_t)next.width * next.height * next.depth;
    if (after == before)
        return false;

    const struct format *format = format_find(image->format);
    next.bytes = format->name && !format->components
                     ? format_image_bytes(format, next.width, next.height, next.depth)
                     : image->bytes / before * after;
    *image = next;
    return true;
}

/* Replaces the levels above the base in one face. Returns whether there were any. */
static bool build_mipmaps(struct ledger *ledger, struct object *texture, int face)
{
    int level = gl_part(texture)->storage.base_level;
    if (gl_part(texture)->storage.immutable || level >= MAX_LEVELS)
        return false;
    struct image image = *image_at(ledger, texture, face, level);
    while (image.bytes && level < gl_part(texture)->storage.max_level && level + 1 < MAX_LEVELS &&
           shrink(&image, gl_part(texture)->target))
        *image_at(ledger, texture, face, ++level) = image;
    return level > gl_part(texture)->storage.base_level;
}

static void add_mipmaps(struct ledger *ledger, struct object *texture, int first_face, int faces)
{
    bool built = false;
    for (int face = first_face; face < first_face + faces; face++)
        built |= build_mipmaps(ledger, texture, face);
    if (!built)
        return;
    leave_siblings(ledger, texture);
    struct group_key key = texture->group->key;
    key.flags |= GROUP_MIPMAPPED;
    object_regroup(ledger, texture, &key, sum_images(&gl_part(texture)->storage));
}

static int call_face(const struct object *texture, const struct gl_call *call)
{
    uint32_t face = call->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    return face < (uint32_t)face_count(texture) ? (int)face : 0;
}

static void note_write(struct ledger *ledger, struct object *texture, const struct gl_call *call)
{
    if (gl_part(texture)->storage.generate_mipmap &&
        call->level == gl_part(texture)->storage.base_level)
        add_mipmaps(ledger, texture, call_face(texture, call), 1);
}

void on_texture_image(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *texture = call_subject(ledger, context, call, KIND_TEXTURE);
    if (!texture || call->level < 0 || call->level >= MAX_LEVELS)
        return;
    leave_siblings(ledger, texture);
    struct image image = describe_image(ledger, context, call);
    struct image *place = image_at(ledger, texture, call_face(texture, call), call->level);
    bool is_main = place == &gl_part(texture)->storage.first || !texture->bytes;
    struct group_key key =
        resized_key(ledger, texture, call, is_main && image.bytes > place->bytes);
    if (is_main)
        set_shape(&key, &image, call->samples);
    else if (call->level > 0)
        key.flags |= GROUP_MIPMAPPED;
    *place = image;
    object_regroup(ledger, texture, &key, sum_images(&gl_part(texture)->storage));
    note_write(ledger, texture, call);
}

void on_texture_sub_image(struct ledger *ledger, struct context *context,
                          const struct gl_call *call)
{
    struct object *texture = call_subject(ledger, context, call, KIND_TEXTURE);
    if (texture)
        note_write(ledger, texture, call);
}

void on_texture_parameter(struct ledger *ledger, struct context *context,
                          const struct gl_call *call)
{
    struct object *texture = call_subject(ledger, context, call, KIND_TEXTURE);
    if (!texture)
        return;
    uint8_t value = call->value > UINT8_MAX ? UINT8_MAX : (uint8_t)call->value;
    if (call->index == GL_TEXTURE_BASE_LEVEL)
        gl_part(texture)->storage.base_level = value;
    else if (call->index == GL_TEXTURE_MAX_LEVEL)
        gl_part(texture)->storage.max_level = value;
    else if (call->index == GL_GENERATE_MIPMAP)
        gl_part(texture)->storage.generate_mipmap = value;
}

void on_generate_mipmap(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *texture = call_subject(ledger, context, call, KIND_TEXTURE);
    if (texture)
        add_mipmaps(ledger, texture, 0, face_count(texture));
}

void on_storage(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *object = call_subject(ledger, context, call, call->entry->kind);
    if (!object)
        return;
    storage_release(ledger, object);
    struct image image = describe_image(ledger, context, call);
    gl_part(object)->storage.first = image;
    gl_part(object)->storage.immutable = true;

    int64_t bytes = image.bytes;
    for (int level = 1; level < call->levels && shrink(&image, gl_part(object)->target); level++)
        bytes += image.bytes;
    bytes *= face_count(object);

    struct group_key key = resized_key(ledger, object, call, bytes > object->bytes);
    key.flags = (key.flags & ~GROUP_MIPMAPPED) | (call->levels > 1 ? GROUP_MIPMAPPED : 0);
    set_shape(&key, &gl_part(object)->storage.first, call->samples);
    object_regroup(ledger, object, &key, bytes);
}

void on_buffer_storage(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *buffer = call_subject(ledger, context, call, KIND_BUFFER);
    if (!buffer || call->size == buffer->bytes)
        return;
    struct group_key key = resized_key(ledger, buffer, call, call->size > buffer->bytes);
    key.shape.width = call->size;
    object_regroup(ledger, buffer, &key, call->size);
}

/* However few levels it shows, a view keeps the whole of the original's storage (§8.18). */
void on_texture_view(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *view = call_subject(ledger, context, call, KIND_TEXTURE);
    struct object *original = context_find(context, KIND_TEXTURE, call->name);
    /* GL refuses a view that is already in use, which here could come to hold itself. */
    if (!view || !original || view == original || view->pins)
        return;
    struct object *root = object_held(ledger, original, slot_of(SLOT_ATTACHMENT, 0, 0));
    gl_part(view)->storage.immutable = true;
    object_hold(ledger, view, slot_of(SLOT_ATTACHMENT, 0, 0), root ? root : original);
}

void storage_share(struct ledger *ledger, struct object *object, struct object *source)
{
    storage_release(ledger, object);
    struct group_key key = object->group->key;
    if (source) {
        gl_part(object)->storage.first = gl_part(source)->storage.first;
        gl_part(object)->storage.sibling =
            gl_part(source)->storage.sibling ? gl_part(source)->storage.sibling : source;
        gl_part(source)->storage.sibling = object;
    }
    set_shape(&key, &gl_part(object)->storage.first, 0);
    object_regroup(ledger, object, &key, 0);
}

void on_use_image(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *object = call_subject(ledger, context, call, call->entry->kind);
    if (!object)
        return;
    storage_share(ledger, object, object_find(ledger->handles[KIND_IMAGE], call->name));
    gl_part(object)->storage.immutable = call->entry->flags & ENTRY_IMMUTABLE;
}

bool ledger_find_texture(struct ledger *ledger, struct context *context, const struct gl_call *call,
                         struct texture_view *view)
{
    struct object *texture = call->entry->op == OP_LABEL
                                 ? context_identify(context, call->target, call->name)
                                 : call_subject(ledger, context, call, KIND_TEXTURE);
    if (!texture || texture->kind != KIND_TEXTURE)
        return false;
    *view = (struct texture_view){
        .identity = texture,
        .group = texture->group->id,
        .width = gl_part(texture)->storage.first.width,
        .height = gl_part(texture)->storage.first.height,
        .from_buffer = context_bound(ledger, context, KIND_BUFFER, GL_PIXEL_UNPACK_BUFFER),
    };
    return true;
}
