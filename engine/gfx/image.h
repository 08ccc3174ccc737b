/* image.h: PNG, KTX and PKM files, checked and ready to upload. Needs no GL context. */
#pragma once

#include "core/error.h"
#include "gfx/pixel_format.h"

#include <stdint.h>

enum { IMAGE_MAX_LEVELS = 14 };

struct image_level {
    int width, height;
    const uint8_t *pixels;
    size_t size_bytes;
};

struct image {
    const struct pixel_format *format;
    struct image_level levels[IMAGE_MAX_LEVELS];
    int level_count;
    bool starts_right, starts_at_bottom; /* Otherwise its first pixel is the top left one. */
    uint8_t *decoded; /* Owned. NULL where the levels point into the file's bytes. */
};

/* Tells the format from the contents. `bytes` must outlive the image. */
bool image_read(struct image *image, const uint8_t *bytes, size_t size, struct error *error);
/* Also cleans up after a failed read. */
void image_finish(struct image *image);

/* For the readers of each file format. */
bool image_read_png(struct image *image, const uint8_t *bytes, size_t size, struct error *error);
bool image_read_ktx(struct image *image, const uint8_t *bytes, size_t size, struct error *error);
bool image_read_pkm(struct image *image, const uint8_t *bytes, size_t size, struct error *error);
/* Checks the size against the limit, and lays out level 0 but for its pixels. */
bool image_set_shape(struct image *image, const struct pixel_format *format, uint32_t width,
                     uint32_t height, struct error *error);
