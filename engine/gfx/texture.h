/* texture.h: an image on the GPU. The GL texture goes when the count reaches 0. */
#pragma once

#include "core/asset.h"
#include "gfx/image.h"

struct texture {
    struct asset asset;
    unsigned gl_name;
    const struct pixel_format *format;
    int width, height;                   /* In pixels. */
    bool starts_right, starts_at_bottom; /* As in its image: compressed blocks cannot be turned. */
    float scale; /* Pixels per point: 0.5 in an asset set of half the resolution. */
};

extern const struct ref_class texture_class;

/* Returns a new texture, or NULL with a message that does not name the file. */
struct texture *texture_load(const char *path, float scale, struct error *error);
bool texture_supports(const struct pixel_format *format);
size_t texture_live_count(void);
