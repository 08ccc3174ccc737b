/* drivers.c: see drivers.h. */
#include "probe/vulkan/drivers.h"

#include "probe/modules.h"
#include "probe/sites.h"
#include "probe/unwind/unwind.h"

#include <vulkan/vulkan_core.h>

static const char entry_point[] = "vk_icdGetInstanceProcAddr";

/* clang-format off */
#define EACH_SLOT(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
    X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23)
/* clang-format on */

#define COUNT_SLOT(index) SLOT_##index,
enum { EACH_SLOT(COUNT_SLOT) SLOTS };

/* A loader unloads drivers and loads them elsewhere, so a slot belongs to a file and a place in it.
 */
static struct slot {
    _Atomic uint64_t owner;
    _Atomic PFN_vkGetInstanceProcAddr find;
    _Atomic PFN_vkCreateDevice create_device;
} slots[SLOTS];

static bool look_for_gl(const struct unwound *frame, void *found)
{
    const struct link_map *module = module_at((const void *)(frame->ip - 1));
    *(bool *)found = module_role(module) == ROLE_DRIVER &&
                     !strstr(module->l_name, "libvulkan.so") &&
                     !strstr(module->l_name, "libVkLayer_");
    return !*(bool *)found;
}

bool drivers_called_by_gl(void)
{
    bool found = false;
    unwind_each(look_for_gl, &found);
    return found;
}

static VkResult check_device(VkResult result)
{
    if (result != VK_SUCCESS || self.inside || !probe.book)
        return result;
    self.inside = true;
    if (!drivers_called_by_gl())
        probe_report(TROUBLE_NO_LAYER);
    self.inside = false;
    return result;
}

static PFN_vkVoidFunction find(struct slot *slot, PFN_vkCreateDevice watched, VkInstance instance,
                               const char *name)
{
    PFN_vkVoidFunction function = slot->find(instance, name);
    if (!function || strcmp(name, "vkCreateDevice") != 0)
        return function;
    slot->create_device = (PFN_vkCreateDevice)function;
    return (PFN_vkVoidFunction)watched;
}

#define DEFINE_SLOT(index)                                                                  \
    static VkResult create_device_##index(                                                  \
        VkPhysicalDevice physical, const VkDeviceCreateInfo *info,                          \
        const VkAllocationCallbacks *allocator, VkDevice *device)                           \
    {                                                                                       \
        return check_device(slots[index].create_device(physical, info, allocator, device)); \
    }                                                                                       \
    static PFN_vkVoidFunction find_##index(VkInstance instance, const char *name)           \
    {                                                                                       \
        return find(&slots[index], create_device_##index, instance, name);                  \
    }
EACH_SLOT(DEFINE_SLOT)

#define LIST_SLOT(index) find_##index,
static const PFN_vkGetInstanceProcAddr finders[SLOTS] = {EACH_SLOT(LIST_SLOT)};

bool drivers_watch_name(const char *name)
{
    return name[0] == 'v' && name[1] == 'k' && probe.book &&
           (strcmp(name, entry_point) == 0 || strcmp(name, "vkGetInstanceProcAddr") == 0);
}

void *drivers_watch(void *symbol)
{
    const struct link_map *module = module_at(symbol);
    if (!module || !module_definition(module, entry_point).address)
        return symbol;
    uint64_t owner = (uint64_t)table_hash(module->l_name, strlen(module->l_name)) << 32 |
                     (uint32_t)((uintptr_t)symbol - module->l_addr);
    for (int i = 0; i < SLOTS; i++) {
        uint64_t known = 0;
        if (atomic_compare_exchange_strong(&slots[i].owner, &known, owner) || known == owner) {
            slots[i].find = symbol;
            return finders[i];
        }
    }
    return symbol;
}
