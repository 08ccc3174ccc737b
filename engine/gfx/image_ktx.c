/* Reads KTX 1.1 files that hold one 2D texture, in either byte order. */
#include "gfx/image.h"

#include <GL/glcorearb.h>
#include <byteswap.h>
#include <string.h>

struct header {
    uint8_t identifier[12];
    uint32_t endianness;
    uint32_t gl_type, gl_type_size, gl_format, gl_internal_format, gl_base_internal_format;
    uint32_t width, height, depth;
    uint32_t array_elements, faces, levels;
    uint32_t key_value_bytes;
};

static const char IDENTIFIER[] = "\xABKTX 11\xBB\r\n\x1A\n";
enum { SAME_ENDIANNESS = 0x04030201 };

static uint32_t native(const struct header *header, uint32_t word)
{
    return header->endianness == SAME_ENDIANNESS ? word : bswap_32(word);
}

static bool read_shape(struct image *image, const struct header *header, struct error *error)
{
    if (memcmp(header->identifier, IDENTIFIER, sizeof(header->identifier)) != 0 ||
        native(header, header->endianness) != SAME_ENDIANNESS)
        return error_set(error, "damaged KTX: bad identifier");
    if (header->depth != 0 || header->array_elements != 0 || native(header, header->faces) != 1)
        return error_set(error, "not supported: KTX cube maps, arrays and 3D textures");

    uint32_t gl_format = native(header, header->gl_internal_format);
    const struct pixel_format *format =
        pixel_format_find(gl_format == GL_RGBA ? GL_RGBA8 : gl_format);
    bool plain_rgba = native(header, header->gl_type) == GL_UNSIGNED_BYTE &&
                      native(header, header->gl_format) == GL_RGBA;
    if (!format || (!format->extension && !plain_rgba))
        return error_set(error, "not supported: KTX format 0x%04X; use RGBA8, ETC2, S3TC or ASTC",
                         gl_format);
    return image_set_shape(image, format, native(header, header->width),
                           native(header, header->height), error);
}

static int half(int side)
{
    return side > 1 ? side / 2 : 1;
}

static bool add_smaller_level(struct image *image)
{
    const struct image_level *last = &image->levels[image->level_count - 1];
    if (last->width == 1 && last->height == 1)
        return false;
    struct image_level *level = &image->levels[image->level_count++];
    level->width = half(last->width);
    level->height = half(last->height);
    level->size_bytes = pixel_format_size_bytes(image->format, level->width, level->height);
    return true;
}

/* Each pair is its size, a key and a value that end in NULs, and padding to 4 bytes. */
static void read_orientation(struct image *image, const struct header *header, const uint8_t *pairs)
{
    static const char key[] = "KTXorientation";
    uint64_t end = native(header, header->key_value_bytes);
    for (uint64_t at = 0; at + sizeof(uint32_t) <= end;) {
        uint32_t size = 0;
        memcpy(&size, pairs + at, sizeof(size));
        size = native(header, size);
        at += sizeof(size);

        if (size <= end - at && size > sizeof(key) && memcmp(pairs + at, key, sizeof(key)) == 0) {
            image->starts_right = memmem(pairs + at, size, "S=l", 3);
            image->starts_at_bottom = memmem(pairs + at, size, "T=u", 3);
        }
        at += ((uint64_t)size + 3) / 4 * 4;
    }
}

bool image_read_ktx(struct image *image, const uint8_t *bytes, size_t size, struct error *error)
{
    struct header header;
    if (size < sizeof(header))
        return error_set(error, "damaged KTX: the file ends within its header");
    memcpy(&header, bytes, sizeof(header));
    if (header.identifier[5] == '2')
        return error_set(error, "not supported: KTX 2; save the texture as KTX 1");
    if (!read_shape(image, &header, error))
        return false;
    while ((uint32_t)image->level_count < native(&header, header.levels)) {
        if (!add_smaller_level(image))
            return error_set(error, "damaged KTX: more mipmap levels than its size allows");
    }

    /* Every supported level is a multiple of 4 bytes, so none is padded. */
    uint64_t offset = sizeof(header) + (uint64_t)native(&header, header.key_value_bytes);
    for (int i = 0; i < image->level_count; i++) {
        struct image_level *level = &image->levels[i];
        uint32_t stated_size = 0;
        if (offset + sizeof(stated_size) + level->size_bytes > size)
            return error_set(error, "damaged KTX: the file ends within level %d", i);
        memcpy(&stated_size, bytes + offset, sizeof(stated_size));
        if (native(&header, stated_size) != level->size_bytes)
            return error_set(error, "damaged KTX: level %d has %u bytes instead of %zu", i,
                             native(&header, stated_size), level->size_bytes);
        level->pixels = bytes + offset + sizeof(stated_size);
        offset += sizeof(stated_size) + level->size_bytes;
    }
    read_orientation(image, &header, bytes + sizeof(header));
    return true;
}
