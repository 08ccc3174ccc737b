/* Presents frames to an X window until it is stopped. Its variants say what else each frame does.
 */
#define VK_USE_PLATFORM_XCB_KHR
#include "device.h"

#include <unistd.h>

enum { SIDE = 64, POOL_SETS = 100 };

static VkDevice device;

static VkSwapchainKHR open_window(xcb_connection_t *connection)
{
    xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(connection)).data;
    xcb_window_t window = xcb_generate_id(connection);
    xcb_create_window(connection, 0, window, screen->root, 0, 0, SIDE, SIDE, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, XCB_CW_EVENT_MASK,
                      &(uint32_t){XCB_EVENT_MASK_BUTTON_PRESS});
    xcb_map_window(connection, window);
    VkSurfaceKHR surface;
    CHECK(vkCreateXcbSurfaceKHR(instance,
                                &(VkXcbSurfaceCreateInfoKHR){INFO(XCB_SURFACE_CREATE_INFO_KHR),
                                                             .connection = connection,
                                                             .window = window},
                                NULL, &surface));
    VkSwapchainCreateInfoKHR info = {INFO(SWAPCHAIN_CREATE_INFO_KHR),
                                     .surface = surface,
                                     .minImageCount = 3,
                                     .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                     .imageExtent = {SIDE, SIDE},
                                     .imageArrayLayers = 1,
                                     .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                     .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                     .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR};
    VkSwapchainKHR swapchain;
    CHECK(vkCreateSwapchainKHR(device, &info, NULL, &swapchain));
    return swapchain;
}

static void present(VkSwapchainKHR swapchain)
{
    VkFence fence = new_fence(device);
    uint32_t index;
    CHECK(vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, NULL, fence, &index));
    CHECK(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));
    vkDestroyFence(device, fence, NULL);
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkQueuePresentKHR(queue, &(VkPresentInfoKHR){INFO(PRESENT_INFO_KHR), .swapchainCount = 1,
                                                       .pSwapchains = &swapchain,
                                                       .pImageIndices = &index}));
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    is_windowed = 1;
    device_extension = "VK_KHR_swapchain";
    device = new_device();
    xcb_connection_t *connection = xcb_connect(NULL, NULL);
    VkSwapchainKHR swapchain = open_window(connection);
    VkDescriptorPool pool = new_descriptor_pool(device, 10 * POOL_SETS, 0);
    VkDescriptorSetLayout layout = new_set_layout(device);
    for (int frame = 1;; frame++) {
        /* As Qt Quick does. */
        if (strcmp(argv[1], "pool_reset_when_full") == 0 && frame % POOL_SETS == 0)
            CHECK(vkResetDescriptorPool(device, pool, 0));
        if (strncmp(argv[1], "pool", 4) == 0)
            new_set(device, pool, layout);
        else
            usleep(2000);
        for (xcb_generic_event_t *event; (event = xcb_poll_for_event(connection)); free(event)) {
            VkImage image = event->response_type == XCB_BUTTON_PRESS
                                ? new_image(device, image_info(256, 256))
                                : NULL;
            if (strcmp(argv[1], "click_leaks") != 0)
                vkDestroyImage(device, image, NULL);
        }
        present(swapchain);
    }
}
