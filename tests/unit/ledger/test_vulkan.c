/* Vulkan's rules without a driver, for what lavapipe never does. */
#include "fixture.h"

static struct scope *open_device(struct ledger *ledger, uint64_t handle)
{
    return vulkan_begin_scope(ledger, (struct vulkan_call){.type = TYPE_VkDevice}, handle);
}

static struct vulkan_call call_for(struct scope *scope, enum vulkan_type_index type)
{
    return (struct vulkan_call){scope, type, 0};
}

static void handle_that_is_given_out_twice_takes_two_destructions(void **state)
{
    struct fixture *fixture = *state;
    struct scope *one = open_device(fixture->ledger, 1), *other = open_device(fixture->ledger, 2);
    const struct book_level *samplers = &fixture->book->counts[KIND_SAMPLER];
    vulkan_create(fixture->ledger, call_for(one, TYPE_VkSampler), 7, NULL);
    vulkan_create(fixture->ledger, call_for(one, TYPE_VkSampler), 7, NULL);
    vulkan_destroy(fixture->ledger, call_for(other, TYPE_VkSampler), 7);
    vulkan_destroy(fixture->ledger, call_for(one, TYPE_VkFence), 7);
    for (int left = 2; left >= 0; left--) {
        assert_int_equal(samplers->value, left);
        vulkan_destroy(fixture->ledger, call_for(one, TYPE_VkSampler), 7);
    }
}

static void display_mode_ends_with_its_instance_and_a_surface_does_not(void **state)
{
    struct fixture *fixture = *state;
    struct scope *instance =
        vulkan_begin_scope(fixture->ledger, call_for(NULL, TYPE_VkInstance), 1);
    vulkan_create(fixture->ledger, call_for(instance, TYPE_VkDisplayModeKHR), 2, NULL);
    vulkan_create(fixture->ledger, call_for(instance, TYPE_VkSurfaceKHR), 3, NULL);
    assert_int_equal(fixture->book->counts[KIND_EXTENSION].value, 1);
    vulkan_end_scope(fixture->ledger, instance);
    assert_int_equal(fixture->book->counts[KIND_EXTENSION].value, 0);
    assert_int_equal(fixture->book->counts[KIND_SURFACE].value, 1);
}

static void images_have_their_formats_sizes(void **state)
{
    enum { UNKNOWN = 1000999000 };
    static const struct {
        VkFormat format;
        VkExtent3D extent;
        uint32_t levels, layers, samples;
        int64_t bytes;
    } cases[] = {
        {VK_FORMAT_R16G16B16A16_SFLOAT, {10, 10, 1}, 1, 1, 4, 3200},
        {VK_FORMAT_R8_UNORM, {8, 4, 2}, 4, 1, 1, 64 + 8 + 2 + 1},
        {VK_FORMAT_D24_UNORM_S8_UINT, {4, 4, 1}, 1, 3, 1, 192},
        {VK_FORMAT_ASTC_10x6_SRGB_BLOCK, {21, 13, 1}, 1, 1, 1, 144},
        {VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, {16, 8, 1}, 1, 1, 1, 128 + 64},
        {VK_FORMAT_G16_B16_R16_3PLANE_422_UNORM, {16, 8, 1}, 1, 1, 1, 256 + 128 + 128},
        {VK_FORMAT_G8B8G8R8_422_UNORM, {16, 8, 1}, 1, 1, 1, 256},
        {VK_FORMAT_R32G32B32A32_SFLOAT, {65536, 65536, 1}, 1, 1, 1, 1LL << 36},
        {(VkFormat)UNKNOWN, {4, 4, 1}, 1, 1, 1, 64},
    };
    struct fixture *fixture = *state;
    struct vulkan_call call = call_for(open_device(fixture->ledger, 1), TYPE_VkImage);
    for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
        assert_int_equal(fixture->book->unknown_format, 0);
        VkImageCreateInfo info = {.format = cases[i].format,
                                  .extent = cases[i].extent,
                                  .mipLevels = cases[i].levels,
                                  .arrayLayers = cases[i].layers,
                                  .samples = cases[i].samples};
        vulkan_create(fixture->ledger, call, 1, &info);
        assert_int_equal(fixture->book->gpu_bytes.value, cases[i].bytes);
        vulkan_destroy(fixture->ledger, call, 1);
    }
    assert_int_equal(fixture->book->unknown_format, UNKNOWN);
}

static uint32_t pick(uint32_t *seed, uint32_t count)
{
    return (uint32_t)rand_r(seed) % count;
}

static void create_at_random(struct ledger *ledger, struct vulkan_call call, uint32_t *seed)
{
    union {
        VkImageCreateInfo image;
        VkBufferCreateInfo buffer;
        VkMemoryAllocateInfo memory;
        VkImageViewCreateInfo view;
        VkDescriptorSetAllocateInfo set;
        VkCommandBufferAllocateInfo commands;
        VkSwapchainCreateInfoKHR swapchain;
    } info;
    memset(&info, 0, sizeof(info));
    uint64_t other = pick(seed, 6), size = pick(seed, 300);
    if (call.type == TYPE_VkImage)
        info.image = (VkImageCreateInfo){.format = pick(seed, 200),
                                         .extent = {pick(seed, 9), 4, 1},
                                         .mipLevels = pick(seed, 40),
                                         .arrayLayers = 1,
                                         .samples = 1};
    else if (call.type == TYPE_VkBuffer)
        info.buffer.size = size;
    else if (call.type == TYPE_VkDeviceMemory)
        info.memory.allocationSize = size;
    else if (call.type == TYPE_VkImageView)
        info.view.image = (VkImage)other;
    else if (call.type == TYPE_VkDescriptorSet)
        info.set.descriptorPool = (VkDescriptorPool)other;
    else if (call.type == TYPE_VkCommandBuffer)
        info.commands.commandPool = (VkCommandPool)other;
    vulkan_create(ledger, call, pick(seed, 6), &info);
}

/* The fixture checks that all of it can be undone. */
static void books_balance_after_calls_that_break_every_rule(void **state)
{
    static const enum vulkan_type_index types[] = {
        TYPE_VkImage,         TYPE_VkBuffer,        TYPE_VkDescriptorPool,
        TYPE_VkCommandPool,   TYPE_VkDeviceMemory,  TYPE_VkImageView,
        TYPE_VkDescriptorSet, TYPE_VkCommandBuffer, TYPE_VkSwapchainKHR,
    };
    struct fixture *fixture = *state;
    struct ledger *ledger = fixture->ledger;
    struct scope *scopes[] = {open_device(ledger, 1), open_device(ledger, 2)};
    uint32_t seed = 1;
    for (int step = 0; step < 100000; step++) {
        struct scope **scope = &scopes[pick(&seed, 2)];
        struct vulkan_call call =
            call_for(*scope, types[pick(&seed, sizeof(types) / sizeof(types[0]))]);
        uint64_t handle = pick(&seed, 6);
        uint32_t action = pick(&seed, 1000);
        if (action < 300) {
            create_at_random(ledger, call, &seed);
        } else if (action < 650) {
            vulkan_destroy(ledger, call, handle);
        } else if (action < 850) {
            vulkan_bind(ledger, call_for(*scope, types[pick(&seed, 2)]), handle, pick(&seed, 6),
                        pick(&seed, 2000));
        } else if (action < 900) {
            vulkan_reset_pool(ledger, call_for(*scope, types[2 + pick(&seed, 2)]), handle);
        } else if (action < 950) {
            vulkan_label(ledger, *scope, vulkan_types[call.type].id, handle,
                         action % 2 ? "named" : NULL);
        } else if (action < 999) {
            vulkan_retire(ledger, *scope, handle);
        } else {
            vulkan_end_scope(ledger, *scope);
            *scope = open_device(ledger, handle);
            assert_balanced(fixture->book);
        }
    }
    assert_true(fixture->book->objects_created > 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(handle_that_is_given_out_twice_takes_two_destructions,
                                        create, destroy),
        cmocka_unit_test_setup_teardown(display_mode_ends_with_its_instance_and_a_surface_does_not,
                                        create, destroy),
        cmocka_unit_test_setup_teardown(images_have_their_formats_sizes, create, destroy),
        cmocka_unit_test_setup_teardown(books_balance_after_calls_that_break_every_rule, create,
                                        destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
