/* doctor_vulkan.c: a planted leak through Vulkan, whose loader is opened by hand. */
#include "cli/doctor_subject.h"

#include <dlfcn.h>
#include <plateau.h>
#include <stdio.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define CALL(name, ...) ((PFN_##name)dlsym(loader, #name))(__VA_ARGS__)

static int fail(const char *cause)
{
    puts(cause);
    return 1;
}

int doctor_subject_run_vulkan(void)
{
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    if (!loader)
        return fail(dlerror());
    const VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;
    VkPhysicalDevice physical;
    uint32_t count = 1;
    if (CALL(vkCreateInstance, &instance_info, NULL, &instance) != VK_SUCCESS ||
        CALL(vkEnumeratePhysicalDevices, instance, &count, &physical) < 0 || count == 0)
        return fail("the Vulkan loader finds no software driver");

    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                            .queueCreateInfoCount = 1,
                                            .pQueueCreateInfos = &queue};
    VkDevice device;
    if (CALL(vkCreateDevice, physical, &device_info, NULL, &device) != VK_SUCCESS)
        return fail("Vulkan cannot create a device");

    const VkImageCreateInfo image_info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {64, 64, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    for (int cycle = 0; cycle < DOCTOR_SUBJECT_CYCLES; cycle++) {
        VkImage image;
        CALL(vkCreateImage, device, &image_info, NULL, &image);
        plateau_cycle();
    }
    return 0;
}
