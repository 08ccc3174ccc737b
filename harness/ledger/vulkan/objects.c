/* objects.c: creates and destroys Vulkan's objects.
 *
 * Each ends as soon as it is destroyed, whatever refers to it, and only a pool takes others along.
 * A handle may be handed out twice, and must then be destroyed twice. */
#include "ledger/vulkan/part.h"

struct state {
    struct scope *scopes;
    struct scope orphans;
    uint32_t type_names[VULKAN_TYPE_COUNT]; /* Texts. */
};

static struct state *state_of(const struct ledger *ledger)
{
    return ledger->rules[RULES_VULKAN][KIND_INSTANCE].state;
}

static struct pool_part *pool_part(struct object *object)
{
    return (struct pool_part *)object->own;
}

static void empty_pool(struct ledger *ledger, struct object *pool)
{
    while (pool_part(pool)->members)
        object_delete(ledger, (struct object *)((char *)pool_part(pool)->members -
                                                offsetof(struct object, own)));
}

static void leave_pool(struct ledger *ledger, struct object *object)
{
    struct pool_part *member = pool_part(object);
    if (member->pool)
        DL_DELETE(member->pool->members, member);
}

void ledger_init_vulkan(struct ledger *ledger)
{
    struct kind_rules *rules = ledger->rules[RULES_VULKAN];
    const struct kind_rules resource = {sizeof(struct resource_part), .holds_loosely = true,
                                        .format_name = image_format_name};
    rules[KIND_TEXTURE] = rules[KIND_BUFFER] = resource;
    rules[KIND_VIEW].holds_loosely = true;
    rules[KIND_SURFACE].format_name = image_format_name;
    rules[KIND_DEVICE_MEMORY] =
        (struct kind_rules){sizeof(struct memory_part), .finish = memory_finish};
    rules[KIND_DESCRIPTOR_POOL] = rules[KIND_COMMAND_POOL] =
        (struct kind_rules){sizeof(struct pool_part), .finish = empty_pool};
    rules[KIND_DESCRIPTOR_SET] = rules[KIND_COMMAND_BUFFER] =
        (struct kind_rules){sizeof(struct pool_part), .finish = leave_pool};
    rules[KIND_INSTANCE].state = ledger->params.allocator.take(sizeof(struct state));
}

static struct group_key key_for(struct ledger *ledger, struct vulkan_call call)
{
    uint32_t *name = &state_of(ledger)->type_names[call.type];
    if (!*name)
        *name = ledger_text(ledger, vulkan_types[call.type].name, -1);
    return (struct group_key){
        .kind = vulkan_types[call.type].kind,
        .rules = RULES_VULKAN,
        .target = call.type,
        .script = call.script,
        .name = *name,
        .owner = call.scope ? call.scope->self->group->id : 0,
    };
}

struct scope *vulkan_begin_scope(struct ledger *ledger, struct vulkan_call call, uint64_t handle)
{
    struct scope *scope = ledger->params.allocator.take(sizeof(*scope));
    struct group_key key = key_for(ledger, call);
    scope->self =
        object_add(ledger, &scope->names, vulkan_name(vulkan_types[call.type].id, handle), &key, 0);
    DL_APPEND(state_of(ledger)->scopes, scope);
    return scope;
}

void vulkan_end_scope(struct ledger *ledger, struct scope *scope)
{
    const struct allocator *allocator = &ledger->params.allocator;
    struct state *state = state_of(ledger);
    object_delete(ledger, scope->self);
    while (scope->names) {
        struct object *object = scope->names;
        if (vulkan_types[object->group->key.target].ends_with_scope) {
            object_delete(ledger, object);
            continue;
        }
        object_free_name(ledger, object);
        object_list(ledger, object, &state->orphans.names, (uintptr_t)object);
        object_add_flag(ledger, object, GROUP_ORPHANED);
    }
    DL_DELETE(state->scopes, scope);
    allocator->give_back(scope, sizeof(*scope));
}

void ledger_finish_vulkan(struct ledger *ledger)
{
    struct state *state = state_of(ledger);
    while (state->scopes)
        vulkan_end_scope(ledger, state->scopes);
    object_delete_all(ledger, &state->orphans.names);
    ledger->params.allocator.give_back(state, sizeof(*state));
}

/* Adds to the key what the object's structure says, and returns its size. */
static int64_t describe(struct ledger *ledger, const void *info, struct group_key *key)
{
    switch (key->target) {
    case TYPE_VkImage:
        return image_describe(ledger->book, info, key);
    case TYPE_VkBuffer:
        return (int64_t)(key->shape.width = ((const VkBufferCreateInfo *)info)->size);
    case TYPE_VkDeviceMemory:
        return (int64_t)(key->shape.width = ((const VkMemoryAllocateInfo *)info)->allocationSize);
    case TYPE_VkDescriptorPool:
        if (!(((const VkDescriptorPoolCreateInfo *)info)->flags &
              VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT))
            key->flags |= GROUP_RESET_ONLY;
        return 0;
    case TYPE_VkSwapchainKHR: {
        /* How many images it has is the window system's choice, so they are not counted. */
        const VkSwapchainCreateInfoKHR *swapchain = info;
        key->shape.width = swapchain->imageExtent.width;
        key->shape.height = (uint16_t)swapchain->imageExtent.height;
        key->shape.format = image_format_number(swapchain->imageFormat);
        return 0;
    }
    default:
        return 0;
    }
}

/* The pool that it comes from, or the resource that it is a view of. */
static struct object *find_source(struct vulkan_call call, const void *info)
{
    switch (call.type) {
    case TYPE_VkDescriptorSet:
        return scope_find(call.scope, VK_OBJECT_TYPE_DESCRIPTOR_POOL,
                          (uint64_t)((const VkDescriptorSetAllocateInfo *)info)->descriptorPool);
    case TYPE_VkCommandBuffer:
        return scope_find(call.scope, VK_OBJECT_TYPE_COMMAND_POOL,
                          (uint64_t)((const VkCommandBufferAllocateInfo *)info)->commandPool);
    case TYPE_VkImageView:
        return scope_find(call.scope, VK_OBJECT_TYPE_IMAGE,
                          (uint64_t)((const VkImageViewCreateInfo *)info)->image);
    case TYPE_VkBufferView:
        return scope_find(call.scope, VK_OBJECT_TYPE_BUFFER,
                          (uint64_t)((const VkBufferViewCreateInfo *)info)->buffer);
    default:
        return NULL;
    }
}

void vulkan_create(struct ledger *ledger, struct vulkan_call call, uint64_t handle,
                   const void *info)
{
    if (!handle)
        return;
    struct group_key key = key_for(ledger, call);
    int64_t bytes = describe(ledger, info, &key);
    struct object *source = find_source(call, info);
    if (source && key.kind != KIND_VIEW)
        key.owner = source->group->id;
    struct object *object = object_add(
        ledger, &call.scope->names, vulkan_name(vulkan_types[call.type].id, handle), &key, bytes);
    if (source && key.kind == KIND_VIEW) {
        object_hold(ledger, object, (uintptr_t)source, source);
    } else if (source) {
        pool_part(object)->pool = pool_part(source);
        DL_APPEND(pool_part(source)->members, pool_part(object));
    } else if (call.type == TYPE_VkImage) {
        ((struct resource_part *)object->own)->format = ((const VkImageCreateInfo *)info)->format;
    } else if (call.type == TYPE_VkDeviceMemory) {
        ((struct memory_part *)object->own)->handle = handle;
    }
}

void vulkan_destroy(struct ledger *ledger, struct vulkan_call call, uint64_t handle)
{
    struct object *object = scope_find(call.scope, vulkan_types[call.type].id, handle);
    if (!object)
        return;
    if (object->holds && object->kind != KIND_VIEW)
        memory_note_vacated(ledger, object);
    object_delete(ledger, object);
}

void vulkan_reset_pool(struct ledger *ledger, struct vulkan_call call, uint64_t handle)
{
    struct object *pool = scope_find(call.scope, vulkan_types[call.type].id, handle);
    if (pool && pool->kind == KIND_DESCRIPTOR_POOL) {
        empty_pool(ledger, pool);
    } else if (pool) {
        struct group_key clue = {
            .kind = KIND_CLUE,
            .flags = GROUP_POOL_RESET,
            .site = ledger->params.site(),
            .link.held = pool->group->id,
        };
        group_add(ledger, group_for(ledger, &clue), 1, 0);
    }
}

void vulkan_retire(struct ledger *ledger, struct scope *scope, uint64_t swapchain)
{
    struct object *object = scope_find(scope, VK_OBJECT_TYPE_SWAPCHAIN_KHR, swapchain);
    if (object)
        object_add_flag(ledger, object, GROUP_RETIRED);
}

void vulkan_label(struct ledger *ledger, struct scope *scope, VkObjectType type, uint64_t handle,
                  const char *label)
{
    struct object *object = scope_find(scope, type, handle);
    if (!object)
        return;
    struct group_key key = object->group->key;
    key.label = ledger_text(ledger, label, -1);
    object_regroup(ledger, object, &key, object->bytes);
}

bool vulkan_find_image(struct scope *scope, uint64_t image, struct image_view *view)
{
    struct object *object = scope_find(scope, VK_OBJECT_TYPE_IMAGE, image);
    if (!object)
        return false;
    const struct group_key *key = &object->group->key;
    *view = (struct image_view){object, object->group->id, (uint32_t)key->shape.width,
                                key->shape.height, ((struct resource_part *)object->own)->format};
    return view->width > 0;
}
