/* objects.c: see objects.h. */
#include "naming/objects.h"

#include "model/each.h"
#include "model/units.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <inttypes.h>

static const char *noun(const struct group *group)
{
    if (group->name)
        return group->name;
    if (group->kind != KIND_TEXTURE)
        return kind_infos[group->kind].noun;
    switch (group->target) {
    case GL_TEXTURE_CUBE_MAP:
        return "cube map texture";
    case GL_TEXTURE_3D:
        return "3D texture";
    case GL_TEXTURE_1D_ARRAY:
    case GL_TEXTURE_2D_ARRAY:
    case GL_TEXTURE_2D_MULTISAMPLE_ARRAY:
    case GL_TEXTURE_CUBE_MAP_ARRAY:
        return "array texture";
    default:
        return "texture";
    }
}

char *naming_group(const struct group *group)
{
    GString *text = g_string_new("");
    if ((group->kind == KIND_BUFFER || group->kind == KIND_DEVICE_MEMORY) && group->width) {
        g_autofree char *size = units_format_bytes((double)group->width);
        g_string_append_printf(text, "%s ", size);
    } else if (group->width) {
        g_string_append_printf(text, "%" PRIu64 "x%d", group->width, group->height);
        if (group->depth > 1)
            g_string_append_printf(text, "x%d", group->depth);
        g_string_append_printf(text, " %s ", group->format ? group->format : "unknown-format");
    }
    if (group->samples > 1)
        g_string_append_printf(text, "%d-sample ", group->samples);
    if (group->flags & GROUP_IMPORTED)
        g_string_append(text, "imported ");
    g_string_append(text, noun(group));
    if (group->flags & GROUP_MIPMAPPED)
        g_string_append(text, " with mipmaps");
    return g_string_free(text, FALSE);
}

bool naming_sizes_vary(const GPtrArray *groups)
{
    const struct group *first = groups->pdata[0];
    FOR_EACH (struct group, group, groups)
        if (group->width != first->width || group->height != first->height)
            return true;
    return first->flags & GROUP_VARIOUS && kind_is_gpu(first->kind) && first->peak_bytes > 0;
}

const char *naming_label(const GPtrArray *groups)
{
    const struct group *first = groups->pdata[0];
    FOR_EACH (struct group, group, groups)
        if (group->label != first->label)
            return NULL;
    return first->label;
}
