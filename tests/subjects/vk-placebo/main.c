/* libplacebo, the renderer of mpv, on Vulkan without a window. A cycle plays one clip: it uploads
 * three frames and scales each into a target. */
#include <libplacebo/renderer.h>
#include <libplacebo/utils/upload.h>
#include <libplacebo/vulkan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 256, HEIGHT = 128, MAX_CYCLES = 4096 };

static pl_log logger;
static pl_gpu gpu;
static pl_renderer renderer;
static pl_tex thumbnails[MAX_CYCLES]; /* Emptied at exit. */

static void require(bool done, const char *what)
{
    if (!done) {
        fprintf(stderr, "cannot %s\n", what);
        exit(1);
    }
}

static pl_tex create_target(void)
{
    pl_tex target = pl_tex_create(gpu, pl_tex_params(.w = 64, .h = 64,
                                                     .format = pl_find_named_fmt(gpu, "rgba8"),
                                                     .renderable = true));
    require(target, "create a target");
    return target;
}

/* Reuses *texture, or makes it if it is NULL. */
static void show_frame(pl_tex *texture, pl_tex target)
{
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    struct pl_plane_data data = {.type = PL_FMT_UNORM,
                                 .width = WIDTH,
                                 .height = HEIGHT,
                                 .pixel_stride = 4,
                                 .component_size = {8, 8, 8, 8},
                                 .component_map = {0, 1, 2, 3},
                                 .pixels = pixels};
    struct pl_frame from = {
        .num_planes = 1, .repr = pl_color_repr_rgb, .color = pl_color_space_srgb};
    struct pl_frame to = from;
    to.planes[0] =
        (struct pl_plane){.texture = target, .components = 4, .component_mapping = {0, 1, 2, 3}};
    require(pl_upload_plane(gpu, &from.planes[0], texture, &data), "upload a frame");
    require(pl_render_image(renderer, &from, &to, &pl_render_default_params), "render a frame");
    /* Lavapipe 22.3 can crash if libplacebo frees a semaphore the moment a submission ends. */
    pl_gpu_flush(gpu);
    vkDeviceWaitIdle(pl_vulkan_get(gpu)->device);
    pl_gpu_finish(gpu);
}

static void play_clip(const char *variant, int cycle)
{
    if (strcmp(variant, "flush") == 0 && renderer)
        pl_renderer_flush_cache(renderer);
    if (!renderer || strcmp(variant, "renderer") == 0)
        renderer = pl_renderer_create(logger, gpu);

    pl_tex texture = NULL, target = create_target();
    for (int frame = 0; frame < 3; frame++) {
        if (strcmp(variant, "upload") == 0)
            texture = NULL; /* As if the handle were a local of the per-frame function. */
        show_frame(&texture, target);
    }
    pl_tex_destroy(gpu, &texture);
    if (strcmp(variant, "cache") == 0)
        thumbnails[cycle] = target;
    else
        pl_tex_destroy(gpu, &target);
}

int main(int argc, char **argv)
{
    if (argc != 3 || atoi(argv[2]) >= MAX_CYCLES)
        return 2;
    logger =
        pl_log_create(PL_API_VER, pl_log_params(.log_cb = pl_log_simple, .log_level = PL_LOG_ERR));
    pl_vulkan vulkan = pl_vulkan_create(logger, pl_vulkan_params(.allow_software = true));
    require(vulkan, "create a Vulkan device");
    gpu = vulkan->gpu;

    for (int cycle = 1; cycle <= atoi(argv[2]); cycle++) {
        play_clip(argv[1], cycle);
        puts("cycle done");
        fflush(stdout);
    }
    for (int i = 0; i < MAX_CYCLES; i++)
        pl_tex_destroy(gpu, &thumbnails[i]);
    pl_renderer_destroy(&renderer);
    pl_vulkan_destroy(&vulkan);
    pl_log_destroy(&logger);
    return 0;
}
