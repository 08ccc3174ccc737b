/* formats.h: the registry's image formats. */
#pragma once

#include <stdint.h>

struct vulkan_format {
    uint32_t value;
    const char *name;
    /* A block of each plane. One whose chroma is subsampled has larger blocks. */
    struct plane {
        uint8_t bytes, width, height, depth;
    } planes[3];
};

/* Generated, and sorted by value. */
extern const struct vulkan_format vulkan_formats[];
extern const int vulkan_format_count;
