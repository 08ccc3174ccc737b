/* calls.c: passes Vulkan calls to the ledger. */
#include "probe/vulkan/calls.h"

#include "probe/pictures.h"
#include "probe/runtimes/scripts.h"
#include "probe/sites.h"

_Static_assert(sizeof(VkImage) == sizeof(uint64_t) && sizeof(VkCommandBuffer) == sizeof(uint64_t),
               "every handle can be read as one type");

static uint64_t handle_at(const void *handles, uint32_t index)
{
    uint64_t handle;
    memcpy(&handle, (const char *)handles + index * sizeof(handle), sizeof(handle));
    return handle;
}

void record_created(struct chain *chain, enum vulkan_type_index type, const void *handles,
                    uint32_t count, const void *info)
{
    struct vulkan_call call = {chain->scope, type, script_of_call()};
    struct ledger *ledger = site_lock_ledger();
    for (uint32_t i = 0; i < count; i++)
        vulkan_create(ledger, call, handle_at(handles, i), info);
    probe_unlock();
}

void record_destroyed(struct chain *chain, enum vulkan_type_index type, const void *handles,
                      uint32_t count)
{
    struct ledger *ledger = probe_lock();
    for (uint32_t i = 0; i < count; i++)
        vulkan_destroy(ledger, (struct vulkan_call){chain->scope, type, 0}, handle_at(handles, i));
    site_unlock_ledger();
}

void record_reset(struct chain *chain, enum vulkan_type_index type, const void *pool)
{
    vulkan_reset_pool(probe_lock(), (struct vulkan_call){chain->scope, type, 0},
                      handle_at(pool, 0));
    site_unlock_ledger();
}

void record_bound(struct chain *chain, enum vulkan_type_index type, const void *resource,
                  VkDeviceMemory memory, VkDeviceSize offset)
{
    vulkan_bind(probe_lock(), (struct vulkan_call){chain->scope, type, 0}, handle_at(resource, 0),
                (uint64_t)memory, offset);
    probe_unlock();
}

void record_retired(struct chain *chain, VkSwapchainKHR swapchain)
{
    vulkan_retire(probe_lock(), chain->scope, (uint64_t)swapchain);
    probe_unlock();
}

void record_label(struct chain *chain, VkObjectType type, uint64_t handle, const char *label)
{
    struct image_view image;
    vulkan_label(probe_lock(), chain->scope, type, handle, label);
    if (type == VK_OBJECT_TYPE_IMAGE && pictures_are_wanted() &&
        vulkan_find_image(chain->scope, handle, &image))
        picture_follow(image.identity, image.group);
    probe_unlock();
}

void record_unknown_extension(const char *name)
{
    uint32_t text = string_intern(name);
    for (int i = 0; i < BOOK_EXTENSIONS; i++) {
        uint32_t known = 0;
        if (atomic_compare_exchange_strong(&probe.book->unknown_extensions[i], &known, text) ||
            known == text)
            return;
    }
}
