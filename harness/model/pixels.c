/* pixels.c: see pixels.h. */
#include "model/pixels.h"

#include <png.h>

GBytes *pixels_to_png(const void *rows, unsigned width, unsigned height, bool has_alpha)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .format = has_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
        .width = width,
        .height = height,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *png = g_malloc(size);
    GBytes *picture = png_image_write_to_memory(&image, png, &size, 0, rows, 0, NULL)
                          ? g_bytes_new(png, size)
                          : NULL;
    g_free(png);
    return picture;
}
