/* device.h: what the Vulkan test programs share: a device, and the objects that need some setting
 * up. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define INFO(type) .sType = VK_STRUCTURE_TYPE_##type
#define CHECK(call) check(call, #call)
#define LOOK_UP(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

static VkInstance instance;
static VkPhysicalDevice physical;
static int is_windowed;
static const char *device_extension;

static inline void check(VkResult result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "error %d from %s\n", result, call);
        exit(1);
    }
}

static inline VkInstance new_instance(void)
{
    VkInstanceCreateInfo info = {
        INFO(INSTANCE_CREATE_INFO),
        .pApplicationInfo =
            &(VkApplicationInfo){INFO(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3},
        .enabledExtensionCount = is_windowed ? 3 : 1,
        .ppEnabledExtensionNames =
            (const char *[]){"VK_EXT_debug_utils", "VK_KHR_surface", "VK_KHR_xcb_surface"},
    };
    VkInstance made;
    CHECK(vkCreateInstance(&info, NULL, &made));
    return made;
}

static inline VkDevice new_device(void)
{
    if (!instance) {
        instance = new_instance();
        CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    }
    VkDeviceCreateInfo info = {
        INFO(DEVICE_CREATE_INFO),
        .pNext = &(VkPhysicalDeviceVulkan13Features){INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                                     .privateData = 1, .synchronization2 = 1},
        .enabledExtensionCount = device_extension != NULL,
        .ppEnabledExtensionNames = &device_extension,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){INFO(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
    };
    VkDevice device;
    CHECK(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

static inline VkImageCreateInfo image_info(uint32_t width, uint32_t height)
{
    return (VkImageCreateInfo){
        INFO(IMAGE_CREATE_INFO),
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {width, height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
}

static inline VkImage new_image(VkDevice device, VkImageCreateInfo info)
{
    VkImage image;
    CHECK(vkCreateImage(device, &info, NULL, &image));
    return image;
}

static inline VkBuffer new_buffer(VkDevice device, VkDeviceSize size)
{
    VkBufferCreateInfo info = {INFO(BUFFER_CREATE_INFO), .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT};
    VkBuffer buffer;
    CHECK(vkCreateBuffer(device, &info, NULL, &buffer));
    return buffer;
}

/* lavapipe's one type of memory serves everything, and can be mapped. */
static inline VkDeviceMemory new_memory(VkDevice device, VkDeviceSize size)
{
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(
        device, &(VkMemoryAllocateInfo){INFO(MEMORY_ALLOCATE_INFO), .allocationSize = size}, NULL,
        &memory));
    return memory;
}

static inline VkImageView new_view(VkDevice device, VkImage image)
{
    VkImageViewCreateInfo info = {INFO(IMAGE_VIEW_CREATE_INFO), .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = VK_FORMAT_R8G8B8A8_UNORM,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkImageView view;
    CHECK(vkCreateImageView(device, &info, NULL, &view));
    return view;
}

static inline VkSampler new_sampler(VkDevice device)
{
    VkSampler sampler;
    CHECK(
        vkCreateSampler(device, &(VkSamplerCreateInfo){INFO(SAMPLER_CREATE_INFO)}, NULL, &sampler));
    return sampler;
}

static inline VkFence new_fence(VkDevice device)
{
    VkFence fence;
    CHECK(vkCreateFence(device, &(VkFenceCreateInfo){INFO(FENCE_CREATE_INFO)}, NULL, &fence));
    return fence;
}

static inline VkCommandPool new_command_pool(VkDevice device)
{
    VkCommandPool pool;
    CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){INFO(COMMAND_POOL_CREATE_INFO)},
                              NULL, &pool));
    return pool;
}

static inline VkCommandBuffer new_commands(VkDevice device, VkCommandPool pool)
{
    VkCommandBufferAllocateInfo info = {INFO(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(device, &info, &commands));
    return commands;
}

static inline void begin(VkCommandBuffer commands)
{
    CHECK(vkBeginCommandBuffer(commands,
                               &(VkCommandBufferBeginInfo){INFO(COMMAND_BUFFER_BEGIN_INFO)}));
}

static inline void submit(VkDevice device, VkCommandBuffer commands)
{
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkEndCommandBuffer(commands));
    CHECK(vkQueueSubmit(
        queue, 1,
        &(VkSubmitInfo){INFO(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands},
        NULL));
    CHECK(vkDeviceWaitIdle(device));
}

/* Of one sampler. */
static inline VkDescriptorSetLayout new_set_layout(VkDevice device)
{
    VkDescriptorSetLayoutCreateInfo info = {
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1,
        .pBindings =
            &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_ALL}};
    VkDescriptorSetLayout layout;
    CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &layout));
    return layout;
}

static inline VkDescriptorPool new_descriptor_pool(VkDevice device, uint32_t sets,
                                                   VkDescriptorPoolCreateFlags flags)
{
    VkDescriptorPoolCreateInfo info = {
        INFO(DESCRIPTOR_POOL_CREATE_INFO), .flags = flags, .maxSets = sets, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_SAMPLER, sets}};
    VkDescriptorPool pool;
    CHECK(vkCreateDescriptorPool(device, &info, NULL, &pool));
    return pool;
}

static inline VkDescriptorSet new_set(VkDevice device, VkDescriptorPool pool,
                                      VkDescriptorSetLayout layout)
{
    VkDescriptorSetAllocateInfo info = {INFO(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool,
                                        .descriptorSetCount = 1, .pSetLayouts = &layout};
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(device, &info, &set));
    return set;
}

static inline VkRenderPass new_render_pass(VkDevice device)
{
    VkRenderPassCreateInfo2 info = {
        INFO(RENDER_PASS_CREATE_INFO_2),
        .attachmentCount = 1,
        .pAttachments =
            &(VkAttachmentDescription2){INFO(ATTACHMENT_DESCRIPTION_2),
                                        .format = VK_FORMAT_R8G8B8A8_UNORM, .samples = 1,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                        .finalLayout = VK_IMAGE_LAYOUT_GENERAL},
        .subpassCount = 1,
        .pSubpasses =
            &(VkSubpassDescription2){
                INFO(SUBPASS_DESCRIPTION_2), .colorAttachmentCount = 1,
                .pColorAttachments = &(VkAttachmentReference2){INFO(ATTACHMENT_REFERENCE_2),
                                                               .layout = VK_IMAGE_LAYOUT_GENERAL}},
    };
    VkRenderPass pass;
    CHECK(vkCreateRenderPass2(device, &info, NULL, &pass));
    return pass;
}
