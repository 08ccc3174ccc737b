/* shader_cache.c: see shader_cache.h. */
#include "run/shader_cache.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

void shader_cache_init(struct shader_cache *cache)
{
    const char *chosen = g_getenv("MESA_SHADER_CACHE_DIR");
    g_autofree char *folder =
        g_canonicalize_filename(chosen && *chosen ? chosen : g_get_user_cache_dir(), NULL);
    g_autofree char *entries = g_build_filename(folder, "mesa_shader_cache", NULL);
    cache->is_temporary = g_getenv("MESA_SHADER_CACHE_DISABLE") ||
                          g_getenv("MESA_GLSL_CACHE_DISABLE") ||
                          g_mkdir_with_parents(entries, S_IRWXU) != 0 || access(entries, W_OK) != 0;
    cache->folder = cache->is_temporary ? g_dir_make_tmp("plateau-shaders-XXXXXX", NULL)
                                        : g_steal_pointer(&folder);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

void shader_cache_finish(struct shader_cache *cache)
{
    enum { OPEN_FOLDERS = 8 };
    if (cache->is_temporary && cache->folder)
        nftw(cache->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(cache->folder);
}
