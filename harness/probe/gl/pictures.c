/* pictures.c: finds the pixels of GL's uploads, for thumbnails. */
#include "probe/pictures.h"

#include "probe/gl/calls.h"

#include <GL/gl.h>
#include <GL/glext.h>

static const struct texel_layout layouts[] = {
    {GL_RGBA, 4, {0, 1, 2, 3}},
    {GL_BGRA, 4, {2, 1, 0, 3}},
    {GL_RGB, 3, {0, 1, 2, CHANNEL_OPAQUE}},
    {GL_BGR, 3, {2, 1, 0, CHANNEL_OPAQUE}},
    {GL_LUMINANCE_ALPHA, 2, {0, 0, 0, 1}},
    {GL_RG, 2, {0, 1, CHANNEL_BLACK, CHANNEL_OPAQUE}},
    {GL_LUMINANCE, 1, {0, 0, 0, CHANNEL_OPAQUE}},
    {GL_RED, 1, {0, 0, 0, CHANNEL_OPAQUE}},
    {GL_ALPHA, 1, {CHANNEL_WHITE, CHANNEL_WHITE, CHANNEL_WHITE, 0}},
};

static bool find_texture(const struct gl_call *call, struct texture_view *texture)
{
    bool found = ledger_find_texture(probe_lock(), self.context, call, texture);
    probe_unlock();
    return found;
}

static const struct texel_layout *find_layout(const struct gl_call *call)
{
    if (call->type != GL_UNSIGNED_BYTE && call->type != GL_UNSIGNED_INT_8_8_8_8_REV)
        return NULL;
    for (size_t i = 0; i < sizeof(layouts) / sizeof(layouts[0]); i++)
        if (layouts[i].format == call->format)
            return &layouts[i];
    return NULL;
}

/* Finds the first texel and the distance between rows, as GL has just done (§8.4.4.1). */
static const uint8_t *locate_pixels(const struct gl_call *call, const struct texel_layout *layout,
                                    int64_t *stride)
{
    const struct context_driver *driver = context_driver(self.context);
    int alignment = 4, row_length = 0, skip_rows = 0, skip_pixels = 0;
    driver->get_integer(GL_UNPACK_ALIGNMENT, &alignment);
    if (driver->has_unpack_rows) {
        driver->get_integer(GL_UNPACK_ROW_LENGTH, &row_length);
        driver->get_integer(GL_UNPACK_SKIP_ROWS, &skip_rows);
        driver->get_integer(GL_UNPACK_SKIP_PIXELS, &skip_pixels);
    }
    int64_t row_bytes = (int64_t)(row_length ? row_length : call->width) * layout->bytes;
    *stride = (row_bytes + alignment - 1) / alignment * alignment;
    return (const uint8_t *)call->data + skip_rows * *stride + (int64_t)skip_pixels * layout->bytes;
}

static void on_upload(const struct gl_call *call)
{
    const struct texel_layout *layout = find_layout(call);
    struct texture_view texture;
    if (!layout || !call->data || call->level != 0 || !find_texture(call, &texture) ||
        texture.from_buffer)
        return;
    struct book_picture *picture = picture_start(texture.identity, texture.group);
    if (!picture)
        return;
    struct upload upload = {texture.width, texture.height, call->x,         call->y,
                            call->width,   call->height,   .layout = layout};
    upload.pixels = locate_pixels(call, layout, &upload.stride);
    picture_finish(picture, &upload);
}

void picture_update(const struct gl_call *call)
{
    enum op op = call->entry->op;
    struct texture_view texture;
    if (!pictures_are_wanted() || !context_driver(self.context)->get_integer)
        return;
    if (op == OP_TEXTURE_IMAGE || op == OP_TEXTURE_SUB_IMAGE)
        on_upload(call);
    else if (op == OP_LABEL && find_texture(call, &texture) && texture.width)
        picture_follow(texture.identity, texture.group);
}
