/* calls.h: what the generated wrappers do around a call. All run between probe_enter and
 * probe_leave. An end is recorded before its call, after which another thread may get the handle.
 */
#pragma once

#include "probe/frames.h"
#include "probe/vulkan/chain.h"

/* calls.c */

void record_created(struct chain *chain, enum vulkan_type_index type, const void *handles,
                    uint32_t count, const void *info);
void record_destroyed(struct chain *chain, enum vulkan_type_index type, const void *handles,
                      uint32_t count);
void record_reset(struct chain *chain, enum vulkan_type_index type, const void *pool);
void record_bound(struct chain *chain, enum vulkan_type_index type, const void *resource,
                  VkDeviceMemory memory, VkDeviceSize offset);
void record_retired(struct chain *chain, VkSwapchainKHR swapchain);
void record_label(struct chain *chain, VkObjectType type, uint64_t handle, const char *label);
/* Has the report say that objects of that extension are missing. */
void record_unknown_extension(const char *name);

/* uploads.c */

/* Before memory is mapped or unmapped. One of the next two follows. */
void upload_forget_mapping(struct chain *chain, VkDeviceMemory memory);
void upload_note_mapped(struct chain *chain, VkDeviceMemory memory, VkDeviceSize offset,
                        VkDeviceSize size, const void *address);
void upload_note_unmapped(struct chain *chain, VkDeviceMemory memory);
void upload_note_copy(struct chain *chain, VkBuffer buffer, VkImage image,
                      VkBufferImageCopy region);
/* Before a submission, when the pixels have to be in place. */
void upload_paint_pending(struct chain *chain);

/* For either version of the structure. */
#define UPLOAD_REGION(region)                                                   \
    ((VkBufferImageCopy){(region).bufferOffset, (region).bufferRowLength,       \
                         (region).bufferImageHeight, (region).imageSubresource, \
                         (region).imageOffset, (region).imageExtent})

/* layer.c. These take the place of generated wrappers. */

VKAPI_ATTR VkResult VKAPI_CALL layer_vkCreateInstance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance);
VKAPI_ATTR VkResult VKAPI_CALL layer_vkCreateDevice(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device);
VKAPI_ATTR void VKAPI_CALL layer_vkDestroyInstance(VkInstance instance,
                                                   const VkAllocationCallbacks *allocator);
VKAPI_ATTR void VKAPI_CALL layer_vkDestroyDevice(VkDevice device,
                                                 const VkAllocationCallbacks *allocator);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL layer_vkGetInstanceProcAddr(VkInstance instance,
                                                                     const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL layer_vkGetDeviceProcAddr(VkDevice device,
                                                                   const char *name);
