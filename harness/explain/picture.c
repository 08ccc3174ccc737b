/* picture.c: see picture.h. */
#include "explain/picture.h"

#include "model/each.h"
#include "model/pixels.h"

enum { SIDE = RECORDING_PICTURE_SIDE };

/* A texture changes group when it gains mipmaps or is deleted, after its pixels were uploaded. */
static GBytes *find_pixels(const struct recording *recording, const struct group *group)
{
    if (group->pixels || group->kind != KIND_TEXTURE)
        return group->pixels;
    FOR_EACH (struct group, other, recording->groups)
        if (other->pixels && other->site == group->site && other->script == group->script &&
            other->label == group->label && other->width == group->width &&
            other->height == group->height)
            return other->pixels;
    return NULL;
}

GBytes *picture_of_group(const struct recording *recording, const struct group *group)
{
    GBytes *pixels = find_pixels(recording, group);
    if (!pixels)
        return NULL;
    double width = (double)MAX(group->width, 1), height = MAX(group->height, 1);
    unsigned columns = (unsigned)MAX(1, SIDE * width / MAX(width, height));
    unsigned rows = (unsigned)MAX(1, SIDE * height / MAX(width, height));
    const uint32_t *square = g_bytes_get_data(pixels, NULL);
    uint32_t texels[SIDE * SIDE];
    for (unsigned y = 0; y < rows; y++)
        for (unsigned x = 0; x < columns; x++)
            texels[y * columns + x] = square[y * SIDE / rows * SIDE + x * SIDE / columns];
    return pixels_to_png(texels, columns, rows, true);
}
