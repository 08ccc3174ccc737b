/* uploads.c: finds the pixels of copies from a buffer to an image, for thumbnails.
 *
 * All of it happens with the ledger locked, so that no other thread frees or maps the memory
 * meanwhile. */
#include "probe/pictures.h"
#include "probe/vulkan/calls.h"

enum { MAX_PENDING = 64 };

static const struct texel_layout layouts[] = {
    {VK_FORMAT_R8G8B8A8_UNORM, 4, {0, 1, 2, 3}},
    {VK_FORMAT_R8G8B8A8_SRGB, 4, {0, 1, 2, 3}},
    {VK_FORMAT_B8G8R8A8_UNORM, 4, {2, 1, 0, 3}},
    {VK_FORMAT_B8G8R8A8_SRGB, 4, {2, 1, 0, 3}},
    {VK_FORMAT_R8G8B8_UNORM, 3, {0, 1, 2, CHANNEL_OPAQUE}},
    {VK_FORMAT_R8G8B8_SRGB, 3, {0, 1, 2, CHANNEL_OPAQUE}},
    {VK_FORMAT_R8G8_UNORM, 2, {0, 1, CHANNEL_BLACK, CHANNEL_OPAQUE}},
    {VK_FORMAT_R8_UNORM, 1, {0, 0, 0, CHANNEL_OPAQUE}},
    {VK_FORMAT_R8_SRGB, 1, {0, 0, 0, CHANNEL_OPAQUE}},
};

static struct copy {
    const struct chain *chain;
    uint64_t buffer, image;
    VkBufferImageCopy region;
} pending[MAX_PENDING];
static _Atomic int pending_count;

static void set_mapping(struct chain *chain, VkDeviceMemory memory, struct mapping mapping)
{
    struct memory_view view;
    probe_lock();
    if (vulkan_find_memory(chain->scope, (uint64_t)memory, &view))
        *view.mapping = mapping;
    probe_unlock();
}

void upload_forget_mapping(struct chain *chain, VkDeviceMemory memory)
{
    set_mapping(chain, memory, (struct mapping){.state = MAPPING_UNKNOWN});
}

void upload_note_mapped(struct chain *chain, VkDeviceMemory memory, VkDeviceSize offset,
                        VkDeviceSize size, const void *address)
{
    set_mapping(chain, memory,
                (struct mapping){MAPPING_OPEN, address, offset,
                                 size == VK_WHOLE_SIZE ? UINT64_MAX : offset + size});
}

void upload_note_unmapped(struct chain *chain, VkDeviceMemory memory)
{
    set_mapping(chain, memory, (struct mapping){.state = MAPPING_CLOSED, .end = UINT64_MAX});
}

void upload_note_copy(struct chain *chain, VkBuffer buffer, VkImage image, VkBufferImageCopy region)
{
    const VkImageSubresourceLayers *part = &region.imageSubresource;
    if (!chain->shows_uploads || !pictures_are_wanted() || part->mipLevel || part->baseArrayLayer ||
        region.imageOffset.z)
        return;
    probe_lock();
    if (pending_count < MAX_PENDING)
        pending[pending_count++] = (struct copy){chain, (uint64_t)buffer, (uint64_t)image, region};
    probe_unlock();
}

static const struct texel_layout *find_layout(VkFormat format)
{
    for (size_t i = 0; i < sizeof(layouts) / sizeof(layouts[0]); i++)
        if (layouts[i].format == (uint32_t)format)
            return &layouts[i];
    return NULL;
}

static void paint(const struct chain *chain, const struct copy *copy)
{
    struct image_view image;
    struct memory_view memory;
    if (!vulkan_find_image(chain->scope, copy->image, &image) ||
        !vulkan_find_memory_of(chain->scope, copy->buffer, &memory))
        return;
    const VkBufferImageCopy *region = &copy->region;
    struct mapping mapping = *memory.mapping;
    struct upload upload = {image.width,
                            image.height,
                            region->imageOffset.x,
                            region->imageOffset.y,
                            region->imageExtent.width,
                            region->imageExtent.height,
                            .layout = find_layout(image.format)};
    if (!upload.layout || mapping.state == MAPPING_UNKNOWN)
        return;
    upload.stride =
        (region->bufferRowLength ? region->bufferRowLength : upload.width) * upload.layout->bytes;
    uint64_t start = memory.offset + region->bufferOffset;
    uint64_t end = start + (uint64_t)((upload.height - 1) * upload.stride +
                                      upload.width * upload.layout->bytes);
    if (start < mapping.start || start >= end || end > mapping.end || end > memory.size)
        return;

    /* Many programs unmap their staging memory as soon as they have filled it. */
    VkDeviceMemory handle = (VkDeviceMemory)memory.handle;
    void *address = (void *)mapping.address;
    if (mapping.state == MAPPING_CLOSED &&
        NEXT_IN(chain, vkMapMemory)(chain->device, handle, 0, VK_WHOLE_SIZE, 0, &address) !=
            VK_SUCCESS)
        return;
    upload.pixels = (const uint8_t *)address + (start - mapping.start);
    struct book_picture *picture = picture_start(image.identity, image.group);
    if (picture)
        picture_finish(picture, &upload);
    if (mapping.state == MAPPING_CLOSED)
        NEXT_IN(chain, vkUnmapMemory)(chain->device, handle);
}

void upload_paint_pending(struct chain *chain)
{
    if (!pending_count)
        return;
    probe_lock();
    for (int i = 0; i < pending_count; i++)
        if (pending[i].chain == chain)
            paint(chain, &pending[i]);
    pending_count = 0;
    probe_unlock();
}
