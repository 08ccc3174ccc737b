/* part.h: what the ledger keeps behind each of Vulkan's objects. */
#pragma once

#include "ledger/object.h"
#include "ledger/vulkan/vulkan.h"

struct scope {
    struct object *self; /* It is in `names` too. */
    struct object *names;
    struct scope *prev, *next;
};

/* Of a descriptor set or a command buffer, and of their pools. */
struct pool_part {
    struct pool_part *pool, *members, *prev, *next;
};

/* Of an image or a buffer. */
struct resource_part {
    uint64_t offset;
    VkFormat format;
};

struct memory_part {
    uint64_t handle;
    struct mapping mapping;
    struct place *vacated; /* By offset. */
    uint32_t vacated_count, vacated_room;
};

/* Two types may use the same value for their handles. */
static inline uint64_t vulkan_name(VkObjectType type, uint64_t handle)
{
    return handle + type * 0x9E3779B97F4A7C15;
}

static inline struct object *scope_find(const struct scope *scope, VkObjectType type,
                                        uint64_t handle)
{
    return object_find(scope->names, vulkan_name(type, handle));
}

/* memory.c */

/* Before an image or a buffer is destroyed. */
void memory_note_vacated(struct ledger *ledger, struct object *resource);
void memory_finish(struct ledger *ledger, struct object *memory);

/* formats.c */

/* Sets the key's shape, and returns the image's nominal size. */
int64_t image_describe(struct book *book, const VkImageCreateInfo *info, struct group_key *key);
/* A format as a shape has it. 0: unknown. */
uint16_t image_format_number(VkFormat format);
const char *image_format_name(uint32_t number);
