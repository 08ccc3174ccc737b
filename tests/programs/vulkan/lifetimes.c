/* Each variant leaves behind, in each cycle, what one of Vulkan's rules says. Run it as: VARIANT
 * CYCLES */
#include "device.h"

#include <plateau.h>

static VkDevice device;

static void name(VkObjectType type, void *handle, const char *label)
{
    VkDebugUtilsObjectNameInfoEXT info = {INFO(DEBUG_UTILS_OBJECT_NAME_INFO_EXT),
                                          .objectType = type, .objectHandle = (uint64_t)handle,
                                          .pObjectName = label};
    CHECK(LOOK_UP(vkSetDebugUtilsObjectNameEXT)(device, &info));
}

static VkBool32 ignore_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                               VkDebugUtilsMessageTypeFlagsEXT types,
                               const VkDebugUtilsMessengerCallbackDataEXT *message, void *data)
{
    return VK_FALSE;
}

/* Those that the subjects do not leak, each through its own creator. */
static void make_rare_types(int is_leaked)
{
    VkInstance other = new_instance();
    VkRenderPass pass = new_render_pass(device);
    VkDescriptorSetLayout set_layout = new_set_layout(device);
    VkCommandPool commands = new_command_pool(device);
    VkDescriptorPool sets = new_descriptor_pool(device, 1, 0);
    VkPipelineLayout layout;
    CHECK(vkCreatePipelineLayout(
        device, &(VkPipelineLayoutCreateInfo){INFO(PIPELINE_LAYOUT_CREATE_INFO)}, NULL, &layout));
    VkPipelineCache cache;
    CHECK(vkCreatePipelineCache(
        device, &(VkPipelineCacheCreateInfo){INFO(PIPELINE_CACHE_CREATE_INFO)}, NULL, &cache));
    VkEvent event;
    CHECK(vkCreateEvent(device, &(VkEventCreateInfo){INFO(EVENT_CREATE_INFO)}, NULL, &event));
    VkPrivateDataSlot slot;
    CHECK(vkCreatePrivateDataSlot(
        device, &(VkPrivateDataSlotCreateInfo){INFO(PRIVATE_DATA_SLOT_CREATE_INFO)}, NULL, &slot));
    VkDescriptorUpdateTemplate template;
    CHECK(vkCreateDescriptorUpdateTemplate(
        device,
        &(VkDescriptorUpdateTemplateCreateInfo){
            INFO(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO), .descriptorUpdateEntryCount = 1,
            .pDescriptorUpdateEntries = &(VkDescriptorUpdateTemplateEntry){.descriptorCount = 1},
            .descriptorSetLayout = set_layout},
        NULL, &template));
    VkDebugUtilsMessengerEXT messenger;
    CHECK(LOOK_UP(vkCreateDebugUtilsMessengerEXT)(
        instance,
        &(VkDebugUtilsMessengerCreateInfoEXT){
            INFO(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT),
            .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            .pfnUserCallback = ignore_message},
        NULL, &messenger));
    if (is_leaked)
        return;
    LOOK_UP(vkDestroyDebugUtilsMessengerEXT)(instance, messenger, NULL);
    vkDestroyDescriptorUpdateTemplate(device, template, NULL);
    vkDestroyPrivateDataSlot(device, slot, NULL);
    vkDestroyEvent(device, event, NULL);
    vkDestroyPipelineCache(device, cache, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorPool(device, sets, NULL);
    vkDestroyCommandPool(device, commands, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
    vkDestroyRenderPass(device, pass, NULL);
    vkDestroyInstance(other, NULL);
}

static void rare_types(int cycle)
{
    make_rare_types(1);
}

static void rare_types_fixed(int cycle)
{
    make_rare_types(0);
}

static void compressed_cube(int cycle)
{
    VkImageCreateInfo info = image_info(18, 18);
    info.format = VK_FORMAT_BC1_RGB_UNORM_BLOCK;
    info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    info.arrayLayers = 6;
    info.mipLevels = 3;
    new_image(device, info);
}

static void left_in_device(int cycle)
{
    VkDevice own = new_device();
    new_memory(own, 4096);
    vkDestroyDevice(own, NULL);
}

static void memory_freed_first(int cycle)
{
    VkBuffer buffer = new_buffer(device, 1000);
    VkDeviceMemory memory = new_memory(device, 4096);
    CHECK(vkBindBufferMemory(device, buffer, memory, 0));
    vkFreeMemory(device, memory, NULL);
}

static void whole_pool(int cycle)
{
    VkCommandPool pool = new_command_pool(device);
    new_commands(device, pool);
    new_commands(device, pool);
}

/* Fills a place in one large block, and destroys only the buffer that lay there. */
static void fill_place(int place)
{
    enum { PLACE = 1 << 20 };
    static VkDeviceMemory block;
    static char *mapped;
    if (!block) {
        block = new_memory(device, 64 * PLACE);
        CHECK(vkMapMemory(device, block, 0, VK_WHOLE_SIZE, 0, (void **)&mapped));
    }
    VkBuffer buffer = new_buffer(device, PLACE);
    CHECK(vkBindBufferMemory(device, buffer, block, (VkDeviceSize)place * PLACE));
    memset(mapped + (size_t)place * PLACE, 1, PLACE);
    vkDestroyBuffer(device, buffer, NULL);
}

static void places_lost(int cycle)
{
    fill_place(cycle);
}

static void places_used_again(int cycle)
{
    fill_place(cycle % 2);
}

/* Red on the left and blue on the right, from the middle of a staging buffer with wider rows. */
static VkImage upload(int stays_mapped)
{
    enum { WIDTH = 32, HEIGHT = 16, ROW = 40, PLACE = 4096, OFFSET = 64 };
    VkImage image = new_image(device, image_info(WIDTH, HEIGHT));
    VkBuffer buffer = new_buffer(device, OFFSET + ROW * HEIGHT * 4);
    VkDeviceMemory memory = new_memory(device, 1 << 16), staging = new_memory(device, 1 << 16);
    CHECK(vkBindImageMemory(device, image, memory, 0));
    CHECK(vkBindBufferMemory2(device, 1,
                              &(VkBindBufferMemoryInfo){INFO(BIND_BUFFER_MEMORY_INFO),
                                                        .buffer = buffer, .memory = staging,
                                                        .memoryOffset = PLACE}));

    VkCommandPool pool = new_command_pool(device);
    VkCommandBuffer commands = new_commands(device, pool);
    begin(commands);
    VkImageMemoryBarrier barrier = {INFO(IMAGE_MEMORY_BARRIER),
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    vkCmdCopyBufferToImage(commands, buffer, image, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &(VkBufferImageCopy){OFFSET,
                                                ROW,
                                                0,
                                                {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                                .imageExtent = {WIDTH, HEIGHT, 1}});
    /* The pixels need only be there by the submission. */
    uint32_t *texels;
    CHECK(vkMapMemory(device, staging, PLACE + OFFSET, VK_WHOLE_SIZE, 0, (void **)&texels));
    for (int i = 0; i < ROW * HEIGHT; i++)
        texels[i] = i % ROW < WIDTH / 2 ? 0xFF0000FF : 0xFFFF0000;
    if (!stays_mapped)
        vkUnmapMemory(device, staging);
    submit(device, commands);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyBuffer(device, buffer, NULL);
    vkFreeMemory(device, staging, NULL);
    vkFreeMemory(device, memory, NULL);
    return image;
}

static void picture_mapped(int cycle)
{
    upload(1);
}

static void picture_unmapped(int cycle)
{
    name(VK_OBJECT_TYPE_IMAGE, upload(0), "flag.png");
}

static void picture_fixed(int cycle)
{
    vkDestroyImage(device, upload(0), NULL);
}

/* The shop leaves an image once, with its memory. */
static void screens(int cycle)
{
    plateau_open(cycle % 2 ? "shop" : "map");
    if (cycle == 3)
        CHECK(vkBindImageMemory(device, new_image(device, image_info(64, 64)),
                                new_memory(device, 1 << 20), 0));
}

static void own_layers(int cycle)
{
    if (cycle == 1) {
        setenv("VK_LAYER_PATH", "/nonexistent", 1);
        setenv("VK_INSTANCE_LAYERS", "", 1);
        instance = NULL;
        device = new_device();
    }
    new_sampler(device);
}

static void cleared_environment(int cycle)
{
    clearenv();
    own_layers(cycle);
}

static void new_extension(int cycle)
{
    device_extension = "VK_EXT_of_the_future";
    vkDestroyDevice(new_device(), NULL);
}

#define VARIANT(function)   \
    {                       \
#function, function \
    }
static const struct {
    const char *name;
    void (*run)(int cycle);
} variants[] = {
    VARIANT(rare_types),       VARIANT(rare_types_fixed),   VARIANT(compressed_cube),
    VARIANT(left_in_device),   VARIANT(memory_freed_first), VARIANT(whole_pool),
    VARIANT(places_lost),      VARIANT(places_used_again),  VARIANT(picture_mapped),
    VARIANT(picture_unmapped), VARIANT(picture_fixed),      VARIANT(screens),
    VARIANT(new_extension),    VARIANT(own_layers),         VARIANT(cleared_environment),
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof(variants) / sizeof(variants[0]); i++) {
        if (strcmp(variants[i].name, argv[1]) != 0)
            continue;
        device = new_device();
        for (int cycle = 1; cycle <= atoi(argv[2]); cycle++) {
            variants[i].run(cycle);
            printf("cycle %d done\n", cycle);
        }
        vkDestroyDevice(device, NULL);
        vkDestroyInstance(instance, NULL);
        return 0;
    }
    return 2;
}
