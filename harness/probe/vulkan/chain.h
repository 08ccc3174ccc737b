/* chain.h: for each instance and device, the functions of the next layer or the driver. */
#pragma once

#include "ledger/vulkan/vulkan.h"
#include "probe/probe.h"
#include "vulkan_commands.h"

enum { CHAIN_BUCKETS = 256 };

struct command {
    const char *name;
    PFN_vkVoidFunction wrapper;
    bool is_of_device;
    bool is_always_there; /* The layer cannot do without it. */
    bool is_for_pictures; /* It is left alone in a run that takes none. */
};
/* Generated, and sorted by name. */
extern const struct command vulkan_commands[COMMAND_COUNT];
extern const char *const vulkan_extensions[];
extern const int vulkan_extension_count;

struct chain {
    const void *_Atomic key; /* NULL: free for another. */
    struct chain *_Atomic following;
    struct scope *scope; /* NULL: it is a GL driver's own, so calls are only forwarded. */
    VkInstance instance;
    VkDevice device;
    uint32_t api_version;
    bool shows_uploads;
    PFN_vkGetInstanceProcAddr find_in_instance;
    PFN_vkGetDeviceProcAddr find_in_device;
    PFN_vkVoidFunction next[COMMAND_COUNT];
};
extern struct chain *_Atomic chains[CHAIN_BUCKETS];

#define NEXT_IN(chain, name) ((PFN_##name)(chain)->next[COMMAND_##name])

/* The loader starts each dispatchable object with a pointer that is the same for an instance and
 * its physical devices, and for a device and its queues and command buffers. */
static inline const void *chain_key(const void *dispatchable)
{
    return *(const void *const *)dispatchable;
}

static inline struct chain *_Atomic *chain_bucket(const void *key)
{
    return &chains[((uintptr_t)key * 0x9E3779B97F4A7C15 >> 40) % CHAIN_BUCKETS];
}

/* Takes no lock. NULL for one that was not made through the layer. */
static inline struct chain *chain_of(const void *dispatchable)
{
    const void *key = chain_key(dispatchable);
    struct chain *chain = *chain_bucket(key);
    while (chain && chain->key != key)
        chain = chain->following;
    return chain;
}

/* Zeroed but for its key. Call it inside the probe. */
struct chain *chain_create(const void *dispatchable);
void chain_destroy(struct chain *chain);
/* NULL for a command that is not intercepted. */
const struct command *command_find(const char *name);
