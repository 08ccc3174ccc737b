/* Vulkan work for timing. Run it as: vkload scene|draws|churn|hoard CYCLES [OBJECTS] */
#include "device.h"
#include "quad.frag.h"
#include "quad.vert.h"

enum { SIDE = 128, SCENES = 64, FRAMES = 4, DRAWS = 25000, PAIRS = 100000 };

static VkDevice device;
static VkRenderPass pass;
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout layout;

struct picture {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
};

static struct picture load_picture(void)
{
    VkImageCreateInfo info = image_info(SIDE, SIDE);
    info.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    struct picture picture = {new_image(device, info), new_memory(device, SIDE * SIDE * 8)};
    CHECK(vkBindImageMemory(device, picture.image, picture.memory, 0));
    picture.view = new_view(device, picture.image);
    return picture;
}

static void unload_picture(struct picture picture)
{
    vkDestroyImageView(device, picture.view, NULL);
    vkDestroyImage(device, picture.image, NULL);
    vkFreeMemory(device, picture.memory, NULL);
}

static VkPipelineShaderStageCreateInfo load_stage(VkShaderStageFlagBits stage, const uint32_t *code,
                                                  size_t size)
{
    VkPipelineShaderStageCreateInfo info = {INFO(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage,
                                            .pName = "main"};
    CHECK(vkCreateShaderModule(device,
                               &(VkShaderModuleCreateInfo){INFO(SHADER_MODULE_CREATE_INFO),
                                                           .codeSize = size, .pCode = code},
                               NULL, &info.module));
    return info;
}

static VkPipeline build_pipeline(uint32_t side)
{
    VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(VK_SHADER_STAGE_VERTEX_BIT, quad_vert, sizeof(quad_vert)),
        load_stage(VK_SHADER_STAGE_FRAGMENT_BIT, quad_frag, sizeof(quad_frag))};
    VkGraphicsPipelineCreateInfo info = {
        INFO(GRAPHICS_PIPELINE_CREATE_INFO),
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                INFO(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                INFO(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1,
                .pViewports = &(VkViewport){0, 0, side, side, 0, 1}, .scissorCount = 1,
                .pScissors = &(VkRect2D){.extent = {side, side}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                INFO(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){INFO(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                    .rasterizationSamples = 1},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                INFO(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}},
        .layout = layout,
        .renderPass = pass,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(device, NULL, 1, &info, NULL, &pipeline));
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(device, stages[i].module, NULL);
    return pipeline;
}

static VkDescriptorSet describe(VkDescriptorPool *pool, VkSampler sampler, VkImageView view)
{
    VkDescriptorPoolCreateInfo info = {
        INFO(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}};
    CHECK(vkCreateDescriptorPool(device, &info, NULL, pool));
    VkWriteDescriptorSet write = {
        INFO(WRITE_DESCRIPTOR_SET), .dstSet = new_set(device, *pool, set_layout),
        .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .pImageInfo = &(VkDescriptorImageInfo){sampler, view, VK_IMAGE_LAYOUT_GENERAL}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    return write.dstSet;
}

/* Loads all that a scene needs, draws triangles of that size, and unloads it. */
static void play(uint32_t side, int draws)
{
    struct picture source = load_picture(), target = load_picture();
    VkSampler sampler = new_sampler(device);
    VkDescriptorPool sets;
    VkDescriptorSet set = describe(&sets, sampler, source.view);
    VkPipeline pipeline = build_pipeline(side);
    VkFramebuffer framebuffer;
    CHECK(vkCreateFramebuffer(
        device,
        &(VkFramebufferCreateInfo){INFO(FRAMEBUFFER_CREATE_INFO), .renderPass = pass,
                                   .attachmentCount = 1, .pAttachments = &target.view,
                                   .width = SIDE, .height = SIDE, .layers = 1},
        NULL, &framebuffer));
    VkCommandPool pool = new_command_pool(device);
    VkCommandBuffer commands = new_commands(device, pool);

    begin(commands);
    vkCmdBeginRenderPass(commands,
                         &(VkRenderPassBeginInfo){INFO(RENDER_PASS_BEGIN_INFO), .renderPass = pass,
                                                  .framebuffer = framebuffer,
                                                  .renderArea.extent = {SIDE, SIDE}},
                         VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
    for (int i = 0; i < draws; i++)
        vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
    submit(device, commands);

    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyFramebuffer(device, framebuffer, NULL);
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyDescriptorPool(device, sets, NULL);
    vkDestroySampler(device, sampler, NULL);
    unload_picture(target);
    unload_picture(source);
}

static void churn(void)
{
    for (int i = 0; i < PAIRS / 3; i++) {
        VkBuffer buffer = new_buffer(device, 256);
        VkImage image = new_image(device, image_info(64, 64));
        VkSampler sampler = new_sampler(device);
        vkDestroySampler(device, sampler, NULL);
        vkDestroyImage(device, image, NULL);
        vkDestroyBuffer(device, buffer, NULL);
    }
}

/* Has that many buffers alive at once, in one block. */
static void hoard(int count)
{
    VkDeviceMemory block = new_memory(device, 256 * (VkDeviceSize)count);
    VkBuffer *buffers = calloc(count, sizeof(*buffers));
    for (int i = 0; i < count; i++)
        CHECK(vkBindBufferMemory(device, buffers[i] = new_buffer(device, 256), block,
                                 256 * (VkDeviceSize)i));
    for (int i = 0; i < count; i++)
        vkDestroyBuffer(device, buffers[i], NULL);
    vkFreeMemory(device, block, NULL);
    free(buffers);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    device = new_device();
    pass = new_render_pass(device);
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                            VK_SHADER_STAGE_FRAGMENT_BIT};
    CHECK(vkCreateDescriptorSetLayout(
        device,
        &(VkDescriptorSetLayoutCreateInfo){INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                           .bindingCount = 1, .pBindings = &binding},
        NULL, &set_layout));
    CHECK(vkCreatePipelineLayout(device,
                                 &(VkPipelineLayoutCreateInfo){INFO(PIPELINE_LAYOUT_CREATE_INFO),
                                                               .setLayoutCount = 1,
                                                               .pSetLayouts = &set_layout},
                                 NULL, &layout));

    for (int cycle = 0; cycle < atoi(argv[2]); cycle++) {
        if (strcmp(argv[1], "draws") == 0)
            play(1, DRAWS);
        else if (strcmp(argv[1], "churn") == 0)
            churn();
        else if (strcmp(argv[1], "hoard") == 0)
            hoard(argc > 3 ? atoi(argv[3]) : 1);
        else
            for (int i = 0; i < SCENES; i++)
                play(SIDE, FRAMES);
        puts("cycle done");
    }
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
    vkDestroyRenderPass(device, pass, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
