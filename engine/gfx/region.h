/* region.h: one picture within a texture. Sizes are in points, and y points down. */
#pragma once

#include "gfx/affine.h"
#include "gfx/texture.h"

struct region {
    struct texture *texture; /* Borrowed. */
    vec2s uv, uv_size;       /* The stored rectangle, as fractions of the texture. */
    bool rotated;            /* Stored a quarter turn clockwise. */
    vec2s size;              /* As shown. */
    vec2s full_size;         /* Before transparent borders were trimmed. */
    vec2s offset;            /* Of what remains, within the full size. */
};

/* An upright, untrimmed rectangle of the texture. */
static inline struct region region_of(struct texture *texture, vec2s corner, vec2s size)
{
    vec2s whole = {
        {(float)texture->width / texture->scale, (float)texture->height / texture->scale}};
    if (size.x == 0 && size.y == 0)
        size = whole;
    return (struct region){.texture = texture,
                           .uv = glms_vec2_div(corner, whole),
                           .uv_size = glms_vec2_div(size, whole),
                           .size = size,
                           .full_size = size};
}

static inline struct region region_of_whole(struct texture *texture)
{
    return region_of(texture, glms_vec2_zero(), glms_vec2_zero());
}

/* Maps a point of the shown picture, from (0, 0) to (1, 1), to texture coordinates. */
static inline vec2s region_uv(const struct region *region, vec2s point)
{
    vec2s stored = region->rotated ? (vec2s){{1 - point.y, point.x}} : point;
    vec2s uv = glms_vec2_add(region->uv, glms_vec2_mul(stored, region->uv_size));
    return (vec2s){{region->texture->starts_right ? 1 - uv.x : uv.x,
                    region->texture->starts_at_bottom ? 1 - uv.y : uv.y}};
}
