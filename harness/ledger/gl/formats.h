/* formats.h: the nominal sizes of texture and renderbuffer formats. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct format {
    const char *name; /* NULL: unknown. */
    uint16_t value;
    uint8_t components;  /* Not 0: an unsized format, which takes its size from the data's type. */
    uint8_t block_bytes; /* An uncompressed format's block is one texel. */
    uint8_t block_width, block_height, block_depth;
    uint8_t min_blocks; /* Across and down. */
};

/* Generated from the Khronos registry. Never NULL. */
const struct format *format_find(uint32_t value);

/* The format that an image really has. `type` is that of its data, or 0. */
struct format format_resolve(uint32_t internal_format, uint32_t type, bool is_es);

int64_t format_image_bytes(const struct format *format, int64_t width, int64_t height,
                           int64_t depth);
