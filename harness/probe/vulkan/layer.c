/* layer.c: takes the probe's place in the loader's chains of calls, for each instance and device.
 */
#include "probe/gate.h"
#include "probe/runtimes/scripts.h"
#include "probe/sites.h"
#include "probe/vulkan/calls.h"
#include "probe/vulkan/drivers.h"

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vk_layer.h>

enum { INTERFACE_VERSION = 2 };

/* The loader's structures for instances and for devices begin alike. */
static void *find_link(const void *info, VkStructureType type)
{
    const VkLayerInstanceCreateInfo *at = info;
    while (at && (at->sType != type || at->function != VK_LAYER_LINK_INFO))
        at = at->pNext;
    return (void *)at;
}

static int compare_text(const void *text, const void *entry)
{
    return strcmp(text, *(const char *const *)entry);
}

static void check_extensions(const char *const *names, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!bsearch(names[i], vulkan_extensions, vulkan_extension_count,
                     sizeof(*vulkan_extensions), compare_text))
            record_unknown_extension(names[i]);
}

static struct scope *begin_scope(struct scope *parent, enum vulkan_type_index type,
                                 const void *handle)
{
    struct vulkan_call call = {parent, type, script_of_call()};
    struct scope *scope = vulkan_begin_scope(site_lock_ledger(), call, (uintptr_t)handle);
    probe_unlock();
    return scope;
}

VkResult layer_vkCreateInstance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    PFN_vkGetInstanceProcAddr find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    bool was_inside = self.inside, is_recorded = probe_enter(CALLER);
    self.inside = true;
    VkResult result =
        ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(info, allocator, instance);
    if (result == VK_SUCCESS) {
        struct chain *chain = chain_create(*instance);
        chain->instance = *instance;
        chain->find_in_instance = find;
        chain->api_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
        for (int i = 0; i < COMMAND_COUNT; i++)
            chain->next[i] = find(*instance, vulkan_commands[i].name);
        if (is_recorded && !drivers_called_by_gl()) {
            chain->scope = begin_scope(NULL, TYPE_VkInstance, *instance);
            check_extensions(info->ppEnabledExtensionNames, info->enabledExtensionCount);
        }
    }
    self.inside = was_inside;
    return result;
}

/* In the form of GL's strings. Only Vulkan 1.2 lets a driver tell its name. */
static void meet_driver(const struct chain *chain, VkPhysicalDevice physical)
{
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &driver};
    const VkPhysicalDeviceProperties *device = &all.properties;
    ((PFN_vkGetPhysicalDeviceProperties)chain->find_in_instance(
        chain->instance, "vkGetPhysicalDeviceProperties"))(physical, &all.properties);
    char version[VK_MAX_DRIVER_NAME_SIZE + VK_MAX_DRIVER_INFO_SIZE + 32];
    if (chain->api_version >= VK_API_VERSION_1_1 && device->apiVersion >= VK_API_VERSION_1_2) {
        ((PFN_vkGetPhysicalDeviceProperties2)chain->find_in_instance(
            chain->instance, "vkGetPhysicalDeviceProperties2"))(physical, &all);
        snprintf(version, sizeof(version), "1.2 %s %s", driver.driverName, driver.driverInfo);
    } else {
        snprintf(version, sizeof(version), "1.0 %s driver %u.%u", device->deviceName,
                 device->driverVersion >> 22, VK_API_VERSION_MINOR(device->driverVersion));
    }
    probe_name_driver(device->deviceName, version);
}

/* Memory that was unmapped unseen must not be read. */
static bool sees_all_mappings(const struct chain *chain)
{
    static const char *const names[] = {"vkUnmapMemory2", "vkUnmapMemory2KHR"};
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++)
        if (!command_find(names[i]) && chain->find_in_device(chain->device, names[i]))
            return false;
    return true;
}

VkResult layer_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkLayerDeviceCreateInfo *link = find_link(info, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const struct chain *parent = chain_of(physical);
    if (!link || !parent)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink *next = link->u.pLayerInfo;
    link->u.pLayerInfo = next->pNext;

    bool was_inside = self.inside, is_recorded = parent->scope && probe_enter(CALLER);
    self.inside = true;
    VkResult result = ((PFN_vkCreateDevice)next->pfnNextGetInstanceProcAddr(
        parent->instance, "vkCreateDevice"))(physical, info, allocator, device);
    if (result == VK_SUCCESS) {
        struct chain *chain = chain_create(*device);
        chain->device = *device;
        chain->find_in_device = next->pfnNextGetDeviceProcAddr;
        /* A device's commands that come from an instance's extension may be known only to that. */
        for (int i = 0; i < COMMAND_COUNT; i++) {
            if (vulkan_commands[i].is_of_device)
                chain->next[i] = chain->find_in_device(*device, vulkan_commands[i].name);
            chain->next[i] = chain->next[i] ? chain->next[i] : parent->next[i];
        }
        if (is_recorded) {
            chain->scope = begin_scope(parent->scope, TYPE_VkDevice, *device);
            /* A queue works beside the program, as a thread of its own would. */
            probe.book->has_threads = true;
            chain->shows_uploads = sees_all_mappings(chain);
            check_extensions(info->ppEnabledExtensionNames, info->enabledExtensionCount);
            meet_driver(parent, physical);
        }
    }
    self.inside = was_inside;
    return result;
}

/* Returns the next function. */
static PFN_vkVoidFunction end_chain(const void *dispatchable, int command, struct caller caller)
{
    struct chain *chain = chain_of(dispatchable);
    PFN_vkVoidFunction next = chain->next[command];
    if (chain->scope && probe_enter(caller)) {
        vulkan_end_scope(probe_lock(), chain->scope);
        probe_unlock();
        probe_leave();
    }
    chain_destroy(chain);
    return next;
}

void layer_vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator)
{
    if (instance)
        ((PFN_vkDestroyInstance)end_chain(instance, COMMAND_vkDestroyInstance, CALLER))(instance,
                                                                                        allocator);
}

void layer_vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator)
{
    if (device)
        ((PFN_vkDestroyDevice)end_chain(device, COMMAND_vkDestroyDevice, CALLER))(device,
                                                                                  allocator);
}

/* A command that the next layer lacks must stay missing, since programs test for it that way. */
static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction next)
{
    const struct command *command = next ? command_find(name) : NULL;
    return command && (!command->is_for_pictures || probe.control->pictures) ? command->wrapper
                                                                             : next;
}

PFN_vkVoidFunction layer_vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
    const struct command *command = command_find(name);
    if (command && command->is_always_there)
        return command->wrapper;
    const struct chain *chain = instance ? chain_of(instance) : NULL;
    return chain ? wrap(name, chain->find_in_instance(instance, name)) : NULL;
}

PFN_vkVoidFunction layer_vkGetDeviceProcAddr(VkDevice device, const char *name)
{
    const struct command *command = command_find(name);
    if (command && command->is_always_there && command->is_of_device)
        return command->wrapper;
    return wrap(name, chain_of(device)->find_in_device(device, name));
}

/* layer.json names it. Outside a run it fails, and the loader then does without the layer. */
EXPORT VkResult plateau_negotiate_layer(VkNegotiateLayerInterface *interface);
VkResult plateau_negotiate_layer(VkNegotiateLayerInterface *interface)
{
    probe_attach();
    if (!probe.book || interface->loaderLayerInterfaceVersion < INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    interface->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    interface->pfnGetInstanceProcAddr = layer_vkGetInstanceProcAddr;
    interface->pfnGetDeviceProcAddr = layer_vkGetDeviceProcAddr;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
