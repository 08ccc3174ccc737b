/* Makes valid Vulkan calls at random on several threads, and reports as gauges what it has left.
 * It never tidies up, so the validation layer can list the same. Run it as: SEED CYCLES */
#include "device.h"

#include <plateau.h>
#include <pthread.h>

enum { THREADS = 3, SLOTS = 48, CALLS = 150, MEMORY_BYTES = 1 << 16 };
enum sort {
    NONE,
    IMAGE,
    BUFFER,
    MEMORY,
    VIEW,
    SAMPLER,
    FENCE,
    COMMAND_POOL,
    DESCRIPTOR_POOL,
    COMMANDS,
    SET,
    SORTS
};

struct slot {
    enum sort sort;
    void *handle;
    int64_t bytes;
    struct slot *parent; /* A pool, or the memory that a resource lies in. */
    int was_bound;
};

static struct worker {
    unsigned seed;
    VkDevice device;
    VkDescriptorSetLayout layout;
    struct slot slots[SLOTS];
} workers[THREADS];

static struct slot *find(struct worker *worker, enum sort sort)
{
    for (int i = 0, start = rand_r(&worker->seed) % SLOTS; i < SLOTS; i++)
        if (worker->slots[(start + i) % SLOTS].sort == sort)
            return &worker->slots[(start + i) % SLOTS];
    return NULL;
}

static struct slot create(struct worker *worker, enum sort sort)
{
    VkDevice device = worker->device;
    uint32_t size = 1 + rand_r(&worker->seed) % 64;
    struct slot *from = find(worker, sort == VIEW  ? IMAGE
                                     : sort == SET ? DESCRIPTOR_POOL
                                                   : COMMAND_POOL);
    switch (sort) {
    case IMAGE:
        return (struct slot){sort, new_image(device, image_info(size, 8)), size * 32};
    case BUFFER:
        return (struct slot){sort, new_buffer(device, size), size};
    case MEMORY:
        return (struct slot){sort, new_memory(device, MEMORY_BYTES + size), MEMORY_BYTES + size};
    case VIEW:
        return from && from->parent ? (struct slot){sort, new_view(device, from->handle)}
                                    : (struct slot){NONE};
    case SAMPLER:
        return (struct slot){sort, new_sampler(device)};
    case FENCE:
        return (struct slot){sort, new_fence(device)};
    case COMMAND_POOL:
        return (struct slot){sort, new_command_pool(device)};
    case DESCRIPTOR_POOL:
        return (struct slot){
            sort,
            new_descriptor_pool(device, SLOTS, VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT)};
    case COMMANDS:
        return from ? (struct slot){sort, new_commands(device, from->handle), 0, from}
                    : (struct slot){NONE};
    default:
        return from ? (struct slot){sort, new_set(device, from->handle, worker->layout), 0, from}
                    : (struct slot){NONE};
    }
}

static void release_children(struct worker *worker, const struct slot *parent)
{
    for (struct slot *slot = worker->slots; slot < worker->slots + SLOTS; slot++)
        if (slot->parent == parent && parent->sort == MEMORY)
            slot->parent = NULL;
        else if (slot->parent == parent)
            *slot = (struct slot){NONE};
}

static void destroy(struct worker *worker, struct slot *slot)
{
    VkDevice device = worker->device;
    void *handle = slot->handle;
    switch (slot->sort) {
    case IMAGE:
        vkDestroyImage(device, handle, NULL);
        break;
    case BUFFER:
        vkDestroyBuffer(device, handle, NULL);
        break;
    case MEMORY:
        vkFreeMemory(device, handle, NULL);
        break;
    case VIEW:
        vkDestroyImageView(device, handle, NULL);
        break;
    case SAMPLER:
        vkDestroySampler(device, handle, NULL);
        break;
    case FENCE:
        vkDestroyFence(device, handle, NULL);
        break;
    case COMMAND_POOL:
        vkDestroyCommandPool(device, handle, NULL);
        break;
    case DESCRIPTOR_POOL:
        vkDestroyDescriptorPool(device, handle, NULL);
        break;
    case COMMANDS:
        vkFreeCommandBuffers(device, slot->parent->handle, 2, (VkCommandBuffer[]){NULL, handle});
        break;
    default:
        CHECK(vkFreeDescriptorSets(device, slot->parent->handle, 2,
                                   (VkDescriptorSet[]){handle, NULL}));
    }
    release_children(worker, slot);
    *slot = (struct slot){NONE};
}

static void use(struct worker *worker, struct slot *slot)
{
    struct slot *memory = find(worker, MEMORY);
    VkDeviceSize offset = rand_r(&worker->seed) % 8 * 4096;
    if (slot->sort == DESCRIPTOR_POOL) {
        CHECK(vkResetDescriptorPool(worker->device, slot->handle, 0));
        release_children(worker, slot);
    } else if (slot->sort == COMMAND_POOL) {
        CHECK(vkResetCommandPool(worker->device, slot->handle, 0));
    } else if (slot->sort <= BUFFER && memory && !slot->was_bound++) {
        CHECK(slot->sort == IMAGE
                  ? vkBindImageMemory(worker->device, slot->handle, memory->handle, offset)
                  : vkBindBufferMemory(worker->device, slot->handle, memory->handle, offset));
        slot->parent = memory;
    } else {
        vkDestroyImage(worker->device, NULL, NULL);
    }
}

static void *work(void *data)
{
    struct worker *worker = data;
    for (int call = 0; call < CALLS; call++) {
        struct slot *slot = &worker->slots[rand_r(&worker->seed) % SLOTS];
        if (slot->sort == NONE)
            *slot = create(worker, 1 + rand_r(&worker->seed) % (SORTS - 1));
        else if (rand_r(&worker->seed) % 3)
            use(worker, slot);
        else
            destroy(worker, slot);
    }
    return NULL;
}

static void report(void)
{
    static const char *const names[SORTS][2] = {
        [IMAGE] = {"own_textures", "own_texture_bytes"},
        [BUFFER] = {"own_buffers", "own_buffer_bytes"},
        [MEMORY] = {"own_memory_allocations", "own_device_memory_bytes"},
        [VIEW] = {"own_views"},
        [SAMPLER] = {"own_samplers"},
        [FENCE] = {"own_syncs"},
        [COMMAND_POOL] = {"own_command_pools"},
        [DESCRIPTOR_POOL] = {"own_descriptor_pools"},
        [COMMANDS] = {"own_command_buffers"},
        [SET] = {"own_descriptor_sets"},
    };
    int64_t totals[SORTS][2] = {0};
    for (struct worker *worker = workers; worker < workers + THREADS; worker++)
        for (struct slot *slot = worker->slots; slot < worker->slots + SLOTS; slot++) {
            totals[slot->sort][0]++;
            totals[slot->sort][1] += slot->bytes;
        }
    for (int sort = 1; sort < SORTS; sort++)
        for (int i = 0; i < 2 && names[sort][i]; i++)
            plateau_gauge(names[sort][i], totals[sort][i]);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    VkDevice devices[] = {new_device(), new_device()};
    for (int i = 0; i < THREADS; i++)
        workers[i] = (struct worker){atoi(argv[1]) * THREADS + i, devices[i % 2],
                                     new_set_layout(devices[i % 2])};
    for (int cycle = 0; cycle < atoi(argv[2]); cycle++) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            pthread_create(&threads[i], NULL, work, &workers[i]);
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        report();
        plateau_cycle();
    }
    vkDestroyDevice(devices[0], NULL);
    vkDestroyDevice(devices[1], NULL);
    return 0;
}
