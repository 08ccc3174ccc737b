/* pictures.c: paints a thumbnail for each texture group from the pixels that are uploaded to it.
 *
 * Reading a texture back would need GL objects and state of the probe's own. Watching uploads needs
 * none, at the price that render targets and compressed textures go without. */
#include "probe/gl/calls.h"

#include <GL/gl.h>
#include <GL/glext.h>

enum { SIDE = BOOK_PICTURE_SIDE, PAINTS_PER_CYCLE = 32, OPAQUE = -1, WHITE = -2, BLACK = -3 };

/* For red, green, blue and alpha: the byte of a texel to take, or a constant. */
static const struct layout {
    uint32_t format;
    int bytes;
    int channels[4];
} layouts[] = {
    {GL_RGBA, 4, {0, 1, 2, 3}},
    {GL_BGRA, 4, {2, 1, 0, 3}},
    {GL_RGB, 3, {0, 1, 2, OPAQUE}},
    {GL_BGR, 3, {2, 1, 0, OPAQUE}},
    {GL_LUMINANCE_ALPHA, 2, {0, 0, 0, 1}},
    {GL_RG, 2, {0, 1, BLACK, OPAQUE}},
    {GL_LUMINANCE, 1, {0, 0, 0, OPAQUE}},
    {GL_RED, 1, {0, 0, 0, OPAQUE}},
    {GL_ALPHA, 1, {WHITE, WHITE, WHITE, 0}},
};

static struct easel {
    const void *painter; /* The texture that the picture shows. */
    uint32_t group, cycle, paints;
} easels[BOOK_PICTURES];

/* A picture is not worth waiting for, so a thread that finds this taken paints none. */
static struct lock easel_lock;

static bool find_texture(const struct gl_call *call, struct texture_view *texture)
{
    bool found = ledger_find_texture(probe_lock(), self.context, call, texture);
    probe_unlock();
    return found;
}

/* The index of the group's picture, or -1 when there is no room for another. */
static int picture_of(uint32_t group)
{
    struct book *book = probe.book;
    if (!book->groups[group].picture && book->picture_count < BOOK_PICTURES) {
        /* Resident in full, so that the supervisor can take it out of RSS exactly. */
        memset(&book->pictures[book->picture_count], 0, sizeof(struct book_picture));
        easels[book->picture_count] = (struct easel){.group = group};
        book->groups[group].picture = ++book->picture_count;
    }
    return (int)book->groups[group].picture - 1;
}

static const struct layout *find_layout(const struct gl_call *call)
{
    if (call->type != GL_UNSIGNED_BYTE && call->type != GL_UNSIGNED_INT_8_8_8_8_REV)
        return NULL;
    for (size_t i = 0; i < sizeof(layouts) / sizeof(layouts[0]); i++)
        if (layouts[i].format == call->format)
            return &layouts[i];
    return NULL;
}

/* Finds the first texel and the distance between rows, as GL has just done (§8.4.4.1). */
static const uint8_t *locate_pixels(const struct gl_call *call, const struct layout *layout,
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

static void paint(struct book_picture *picture, const struct texture_view *texture,
                  const struct gl_call *call, const struct layout *layout)
{
    int64_t stride;
    const uint8_t *pixels = locate_pixels(call, layout, &stride);
    for (int64_t row = 0; row < SIDE; row++) {
        int64_t y = (2 * row + 1) * texture->height / (2L * SIDE) - call->y;
        for (int64_t column = 0; y >= 0 && y < call->height && column < SIDE; column++) {
            int64_t x = (2 * column + 1) * texture->width / (2L * SIDE) - call->x;
            if (x < 0 || x >= call->width)
                continue;
            const uint8_t *texel = pixels + y * stride + x * layout->bytes;
            uint8_t *out = &picture->rgba[(row * SIDE + column) * 4];
            for (int channel = 0; channel < 4; channel++) {
                int from = layout->channels[channel];
                out[channel] = from >= 0 ? texel[from] : from == BLACK ? 0 : UINT8_MAX;
            }
        }
    }
}

static void on_upload(const struct gl_call *call)
{
    const struct layout *layout = find_layout(call);
    struct texture_view texture;
    if (!layout || !call->data || call->level != 0 || !find_texture(call, &texture) ||
        texture.from_buffer)
        return;
    int index = picture_of(texture.group);
    if (index < 0)
        return;

    struct easel *easel = &easels[index];
    if (easel->cycle != probe.control->sampled)
        *easel = (struct easel){easel->painter, easel->group, probe.control->sampled, 0};
    if (easel->paints++ >= PAINTS_PER_CYCLE) {
        easel->painter = NULL;
        return;
    }
    if (easel->painter != texture.identity)
        memset(&probe.book->pictures[index], 0, sizeof(struct book_picture));
    easel->painter = texture.identity;
    paint(&probe.book->pictures[index], &texture, call, layout);
}

/* A label moves the texture to another group, and its picture goes along. */
static void on_label(const struct gl_call *call)
{
    struct texture_view texture;
    if (!find_texture(call, &texture) || !texture.width)
        return;
    const struct group_key *key = &probe.book->groups[texture.group].key;
    for (uint32_t from = 0; from < probe.book->picture_count; from++) {
        const struct group_key *source = &probe.book->groups[easels[from].group].key;
        if (easels[from].painter != texture.identity || source->site != key->site)
            continue;
        int to = picture_of(texture.group);
        if (to >= 0 && to != (int)from) {
            probe.book->pictures[to] = probe.book->pictures[from];
            easels[from].painter = NULL;
            easels[to].painter = texture.identity;
        }
        return;
    }
}

void picture_update(const struct gl_call *call)
{
    /* Start-up's textures are never blamed, and would use up the room. */
    enum op op = call->entry->op;
    if (probe.control->sampled == 0 || !context_driver(self.context)->get_integer ||
        (op != OP_TEXTURE_IMAGE && op != OP_TEXTURE_SUB_IMAGE && op != OP_LABEL) ||
        !lock_try(&easel_lock))
        return;
    if (op == OP_LABEL)
        on_label(call);
    else
        on_upload(call);
    lock_release(&easel_lock);
}
