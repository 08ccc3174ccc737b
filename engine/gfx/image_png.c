/* Decodes any PNG to RGBA8. */
#include "core/memory.h"
#include "gfx/image.h"

#include <GL/glcorearb.h>
#include <png.h>

bool image_read_png(struct image *image, const uint8_t *bytes, size_t size, struct error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, bytes, size))
        return error_set(error, "damaged PNG: %s", png.message);
    if (!image_set_shape(image, pixel_format_find(GL_RGBA8), png.width, png.height, error)) {
        png_image_free(&png);
        return false;
    }
    png.format = PNG_FORMAT_RGBA;
    /* libpng would take 16 bits without a gamma chunk for linear light, as no paint program does.
     */
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    image->decoded = memory_alloc(image->levels[0].size_bytes, 1);
    image->levels[0].pixels = image->decoded;
    if (!png_image_finish_read(&png, NULL, image->decoded, 0, NULL))
        return error_set(error, "damaged PNG: %s", png.message);
    return true;
}
