/* formats.c: sizes unsized formats and whole images. */
#include "ledger/gl/formats.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <stddef.h>

enum { HALF_FLOAT_OES = 0x8D61 };

/* A packed type describes the whole texel. */
static uint32_t packed_format(uint32_t type)
{
    switch (type) {
    case GL_UNSIGNED_BYTE_3_3_2:
    case GL_UNSIGNED_BYTE_2_3_3_REV:
        return GL_R3_G3_B2;
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_5_6_5_REV:
        return GL_RGB565;
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_4_4_4_4_REV:
        return GL_RGBA4;
    case GL_UNSIGNED_SHORT_5_5_5_1:
    case GL_UNSIGNED_SHORT_1_5_5_5_REV:
        return GL_RGB5_A1;
    case GL_UNSIGNED_INT_8_8_8_8:
    case GL_UNSIGNED_INT_8_8_8_8_REV:
        return GL_RGBA8;
    case GL_UNSIGNED_INT_10_10_10_2:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
        return GL_RGB10_A2;
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
        return GL_R11F_G11F_B10F;
    case GL_UNSIGNED_INT_5_9_9_9_REV:
        return GL_RGB9_E5;
    case GL_UNSIGNED_INT_24_8:
        return GL_DEPTH24_STENCIL8;
    case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
        return GL_DEPTH32F_STENCIL8;
    default:
        return 0;
    }
}

static int component_bytes(uint32_t internal_format, uint32_t type, bool is_es)
{
    switch (type) {
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case HALF_FLOAT_OES:
        return 2;
    case GL_INT:
    case GL_UNSIGNED_INT:
        return 4;
    case GL_FLOAT:
        /* Desktop drivers keep unsized colour at 8 bits, whatever the data. */
        return is_es || internal_format == GL_DEPTH_COMPONENT ? 4 : 1;
    default:
        return internal_format == GL_DEPTH_COMPONENT ? 4 : 1;
    }
}

/* So that the usual uploads are named as people know them. */
static uint32_t eight_bit_format(uint32_t internal_format)
{
    switch (internal_format) {
    case 4:
    case GL_RGBA:
        return GL_RGBA8;
    case 3:
    case GL_RGB:
        return GL_RGB8;
    case GL_RG:
        return GL_RG8;
    case GL_RED:
        return GL_R8;
    default:
        return internal_format;
    }
}

struct format format_resolve(uint32_t internal_format, uint32_t type, bool is_es)
{
    struct format format = *format_find(internal_format);
    if (!format.components)
        return format;
    if (packed_format(type))
        return *format_find(packed_format(type));

    int bytes = component_bytes(internal_format, type, is_es);
    if (bytes == 1 && eight_bit_format(internal_format) != internal_format)
        return *format_find(eight_bit_format(internal_format));
    format.block_bytes = (uint8_t)(format.components * bytes);
    return format;
}

static int64_t blocks(int64_t texels, int block, int minimum)
{
    /* Spares the uncompressed formats a division. */
    if (block == 1)
        return texels;
    int64_t count = (texels + block - 1) / block;
    return count < minimum ? minimum : count;
}

int64_t format_image_bytes(const struct format *format, int64_t width, int64_t height,
                           int64_t depth)
{
    if (width <= 0 || height <= 0 || depth <= 0)
        return 0;
    return blocks(width, format->block_width, format->min_blocks) *
           blocks(height, format->block_height, format->min_blocks) *
           blocks(depth, format->block_depth, 1) * format->block_bytes;
}
