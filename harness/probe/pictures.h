/* pictures.h: paints a thumbnail for each texture group from the pixels that are uploaded to it.
 *
 * Reading a texture back would need objects and state of the probe's own. Watching uploads needs
 * none, at the price that render targets and compressed textures go without. */
#pragma once

#include "probe/probe.h"

enum { CHANNEL_OPAQUE = -1, CHANNEL_WHITE = -2, CHANNEL_BLACK = -3 };

struct texel_layout {
    uint32_t format; /* The API's. */
    int bytes;
    int channels[4]; /* For red, green, blue and alpha: the byte of a texel to take, or a constant.
                      */
};

struct upload {
    uint32_t texture_width, texture_height;
    int64_t x, y, width, height;
    const struct texel_layout *layout;
    const uint8_t *pixels;
    int64_t stride;
};

/* Start-up's textures are never blamed, and would use up the room. */
static inline bool pictures_are_wanted(void)
{
    return probe.control->pictures && probe.control->sampled > 0;
}

/* NULL if the group is not to be painted now. Otherwise picture_finish must follow. */
struct book_picture *picture_start(const void *texture, uint32_t group);

void picture_finish(struct book_picture *picture, const struct upload *upload);
/* A label moves a texture to another group, and its picture goes along. */
void picture_follow(const void *texture, uint32_t group);
