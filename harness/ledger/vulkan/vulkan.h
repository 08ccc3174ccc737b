/* vulkan.h: the lifetime rules of Vulkan, on top of a ledger.
 *
 * Record only what succeeded. Null and unknown handles are ignored. */
#pragma once

#include "ledger/ledger.h"

#include <vulkan/vulkan_core.h>

struct vulkan_type {
    const char *name;
    VkObjectType id;
    enum kind kind;
    bool ends_with_scope; /* No command destroys it. */
};
/* Generated: one for each type of handle that can be created, as in vulkan_types[TYPE_VkImage]. */
extern const struct vulkan_type vulkan_types[];
#include "vulkan_types.h"

/* An instance or a device, within which handles mean something. */
struct scope;

struct vulkan_call {
    struct scope *scope;
    enum vulkan_type_index type;
    uint32_t script;
};

/* Gives a new ledger Vulkan's rules. */
void ledger_init_vulkan(struct ledger *ledger);
/* Ends all that Vulkan made. Call it before ledger_destroy. */
void ledger_finish_vulkan(struct ledger *ledger);

/* The call's scope is a device's instance, or NULL. */
struct scope *vulkan_begin_scope(struct ledger *ledger, struct vulkan_call call, uint64_t handle);
/* What is left in it stays counted. */
void vulkan_end_scope(struct ledger *ledger, struct scope *scope);

/* `info` is the type's own structure for creating or allocating it. For pipelines and other types
 * that have no size and belong to no pool, it may be NULL. */
void vulkan_create(struct ledger *ledger, struct vulkan_call call, uint64_t handle,
                   const void *info);
void vulkan_destroy(struct ledger *ledger, struct vulkan_call call, uint64_t handle);
void vulkan_reset_pool(struct ledger *ledger, struct vulkan_call call, uint64_t handle);
void vulkan_bind(struct ledger *ledger, struct vulkan_call call, uint64_t resource, uint64_t memory,
                 uint64_t offset);
/* Even a replacement that fails retires it. */
void vulkan_retire(struct ledger *ledger, struct scope *scope, uint64_t swapchain);
void vulkan_label(struct ledger *ledger, struct scope *scope, VkObjectType type, uint64_t handle,
                  const char *label);

/* For pictures. */

/* The probe keeps this with each memory allocation; the ledger only stores it. */
struct mapping {
    enum { MAPPING_UNKNOWN, MAPPING_OPEN, MAPPING_CLOSED } state;
    const uint8_t *address; /* Of the byte at `start`. */
    uint64_t start, end;
};

struct memory_view {
    uint64_t handle, size, offset; /* The last is that of the buffer in it. */
    struct mapping *mapping;
};

struct image_view {
    const void *identity;
    uint32_t group, width, height;
    VkFormat format;
};

bool vulkan_find_memory(struct scope *scope, uint64_t memory, struct memory_view *view);
bool vulkan_find_memory_of(struct scope *scope, uint64_t buffer, struct memory_view *view);
bool vulkan_find_image(struct scope *scope, uint64_t image, struct image_view *view);
