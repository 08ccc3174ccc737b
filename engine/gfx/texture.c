/* Uploads images. */
#include "gfx/texture.h"

#include "core/file.h"
#include "core/limits.h"
#include "gfx/gl.h"

#include <plateau.h>
#include <stdlib.h>

static size_t live_count;

static void finish(struct ref *ref)
{
    gl.DeleteTextures(1, &((struct texture *)ref)->gl_name);
    live_count--;
}

const struct ref_class texture_class = {
    .kind = "Texture2D", .base = &asset_class, .finish = finish};

static struct texture *texture_new(const char *label, float scale)
{
    struct texture *texture = ref_new(&texture_class, sizeof(*texture), label);
    texture->scale = scale;
    live_count++;
    gl.GenTextures(1, &texture->gl_name);
    gl.BindTexture(GL_TEXTURE_2D, texture->gl_name);
    plateau_label_gl(PLATEAU_TEXTURE, texture->gl_name, label);
    plateau_retain_gl(texture, PLATEAU_TEXTURE, texture->gl_name);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static bool texture_set_image(struct texture *texture, const struct image *image,
                              struct error *error)
{
    const struct pixel_format *format = image->format;
    if (!texture_supports(format))
        return error_set(error, "the driver has no %s textures (%s)", format->name,
                         format->extension);
    texture->format = format;
    texture->starts_right = image->starts_right;
    texture->starts_at_bottom = image->starts_at_bottom;
    texture->width = image->levels[0].width;
    texture->height = image->levels[0].height;
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, image->level_count - 1);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                     image->level_count > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    for (int i = 0; i < image->level_count; i++) {
        const struct image_level *level = &image->levels[i];
        if (format->extension)
            gl.CompressedTexImage2D(GL_TEXTURE_2D, i, format->gl_format, level->width,
                                    level->height, 0, (GLsizei)level->size_bytes, level->pixels);
        else
            gl.TexImage2D(GL_TEXTURE_2D, i, GL_RGBA8, level->width, level->height, 0, GL_RGBA,
                          GL_UNSIGNED_BYTE, level->pixels);
    }
    GLenum fault = gl.GetError();
    return fault == GL_NO_ERROR ||
           error_set(error, "the driver refused the %dx%d %s texture (GL error 0x%04X)",
                     texture->width, texture->height, format->name, fault);
}

struct texture *texture_load(const char *path, float scale, struct error *error)
{
    size_t size = 0;
    char *bytes = file_read(path, LIMIT_IMAGE_FILE_MIB, &size, error);
    if (!bytes)
        return NULL;
    struct texture *texture = NULL;
    struct image image;
    if (image_read(&image, (const uint8_t *)bytes, size, error)) {
        texture = texture_new(file_name(path), scale);
        if (!texture_set_image(texture, &image, error)) {
            ref_drop(texture);
            texture = NULL;
        }
    }
    image_finish(&image);
    free(bytes);
    return texture;
}

bool texture_supports(const struct pixel_format *format)
{
    return !format->extension || gl_has_extension(format->extension);
}

size_t texture_live_count(void)
{
    return live_count;
}
