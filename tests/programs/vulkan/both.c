/* Leaks a 16x16 texture through GL and a 32x32 image through Vulkan in each cycle. */
#include "../program.h"
#include "device.h"

static void both(int cycle)
{
    static VkDevice device;
    device = device ? device : new_device();
    new_texture(16, 16);
    new_image(device, image_info(32, 32));
}

MAIN(VARIANT(both))
