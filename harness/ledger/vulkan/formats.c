/* formats.c: the nominal size of an image, which is the same on every driver. */
#include "ledger/vulkan/formats.h"

#include "ledger/vulkan/part.h"

#include <stdlib.h>

enum { MAX_LEVELS = 32 };

static int compare_value(const void *value, const void *format)
{
    uint32_t a = *(const uint32_t *)value, b = ((const struct vulkan_format *)format)->value;
    return (a > b) - (a < b);
}

uint16_t image_format_number(VkFormat format)
{
    const struct vulkan_format *found = bsearch(&(uint32_t){format}, vulkan_formats,
                                                vulkan_format_count, sizeof(*found), compare_value);
    return found ? (uint16_t)(found - vulkan_formats + 1) : 0;
}

const char *image_format_name(uint32_t number)
{
    return vulkan_formats[number - 1].name;
}

static uint64_t count_blocks(uint32_t texels, uint32_t level, uint32_t block)
{
    uint64_t shrunk = texels >> level;
    return ((shrunk ? shrunk : 1) + block - 1) / block;
}

static uint16_t saturate(uint64_t value)
{
    return value < UINT16_MAX ? (uint16_t)value : UINT16_MAX;
}

int64_t image_describe(struct book *book, const VkImageCreateInfo *info, struct group_key *key)
{
    static const struct vulkan_format unknown = {.planes = {{4, 1, 1, 1}}};
    VkExtent3D extent = info->extent;
    key->shape.width = extent.width;
    key->shape.height = saturate(extent.height);
    key->shape.depth = saturate((uint64_t)extent.depth * info->arrayLayers);
    key->shape.samples = saturate(info->samples);
    key->shape.format = image_format_number(info->format);
    key->flags |= info->mipLevels > 1 ? GROUP_MIPMAPPED : 0;
    if (!key->shape.format)
        book->unknown_format = info->format;

    const struct plane *planes =
        key->shape.format ? vulkan_formats[key->shape.format - 1].planes : unknown.planes;
    uint64_t bytes = 0;
    for (const struct plane *plane = planes; plane < planes + 3 && plane->bytes; plane++)
        for (uint32_t level = 0; level < info->mipLevels && level < MAX_LEVELS; level++)
            bytes += plane->bytes * count_blocks(extent.width, level, plane->width) *
                     count_blocks(extent.height, level, plane->height) *
                     count_blocks(extent.depth, level, plane->depth);
    return (int64_t)(bytes * info->arrayLayers * info->samples);
}
