/* environment.c: see environment.h. */
#include "run/environment.h"

#include <gnu/libc-version.h>
#include <sched.h>
#include <string.h>
#include <sys/utsname.h>

static char **choose_llvmpipe(char **env)
{
    static const char mesa_vendor[] = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";
    env = g_environ_setenv(env, "LIBGL_ALWAYS_SOFTWARE", "1", TRUE);
    env = g_environ_setenv(env, "GALLIUM_DRIVER", "llvmpipe", TRUE);
    env = g_environ_setenv(env, "__GLX_VENDOR_LIBRARY_NAME", "mesa", TRUE);
    if (g_file_test(mesa_vendor, G_FILE_TEST_EXISTS) &&
        !g_environ_getenv(env, "__EGL_VENDOR_LIBRARY_DIRS"))
        env = g_environ_setenv(env, "__EGL_VENDOR_LIBRARY_FILENAMES", mesa_vendor, FALSE);
    return env;
}

/* A workload's own list of drivers stands. One from the shell does if it has a software driver. */
static char **choose_lavapipe(char **env, char **own)
{
    static const char *const lists[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const char *list = g_environ_getenv(env, lists[i]);
        if (list && !strstr(list, "lvp") && !strstr(list, "swiftshader"))
            env = g_environ_unsetenv(env, lists[i]);
    }
    if (g_environ_getenv(own, lists[0]) || g_environ_getenv(own, lists[1]))
        return env;
    return g_environ_setenv(env, "VK_LOADER_DRIVERS_SELECT", "*lvp*,*swiftshader*", TRUE);
}

char **environment_create(const struct workload *workload, const char *shader_cache)
{
    char **env = g_get_environ();
    if (!workload->gpu)
        env = choose_lavapipe(choose_llvmpipe(env), workload->env);
    /* Rasteriser threads hold on to tens of megabytes for as long as they happen to lag. */
    env = g_environ_setenv(env, "LP_NUM_THREADS", "0", TRUE);
    /* The order of a hash table decides how an atlas is packed, and when a collector runs. */
    env = g_environ_setenv(env, "QT_HASH_SEED", "0", FALSE);
    env = g_environ_setenv(env, "PYTHONHASHSEED", "0", FALSE);
    if (shader_cache) {
        env = g_environ_setenv(env, "MESA_SHADER_CACHE_DIR", shader_cache, TRUE);
        env = g_environ_unsetenv(env, "MESA_SHADER_CACHE_DISABLE");
        env = g_environ_unsetenv(env, "MESA_GLSL_CACHE_DISABLE");
    }
    if (workload->no_draw)
        env = g_environ_setenv(env, "LP_NO_RAST", "1", TRUE);
    /* Python buffers above stdio, where the probe cannot reach. */
    if (workload->mark)
        env = g_environ_setenv(env, "PYTHONUNBUFFERED", "1", TRUE);

    for (char **pair = workload->env; pair && *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        env = g_environ_setenv(env, parts[0], parts[1] ? parts[1] : "", TRUE);
    }
    /* AddressSanitizer otherwise refuses to start behind a preloaded library. */
    const char *options = g_environ_getenv(env, "ASAN_OPTIONS");
    g_autofree char *allowing = g_strjoin(":", "verify_asan_link_order=0", options, NULL);
    return g_environ_setenv(env, "ASAN_OPTIONS", allowing, TRUE);
}

static char **prepend_path(char **env, const char *name, const char *path, const char *if_unset)
{
    const char *rest = g_environ_getenv(env, name);
    rest = rest && *rest ? rest : if_unset;
    g_autofree char *joined = g_strjoin(":", path, rest, NULL);
    return rest ? g_environ_setenv(env, name, joined, TRUE) : env;
}

/* Only an implicit layer stays when a program chooses layers of its own. */
char **environment_add_layer(char **env, const char *folder)
{
    g_autofree char *manifests = g_build_filename(folder, "vulkan", "implicit_layer.d", NULL);
    env = prepend_path(env, "VK_IMPLICIT_LAYER_PATH", manifests, NULL);
    return prepend_path(env, "XDG_DATA_DIRS", folder, "/usr/local/share:/usr/share");
}

/* "4.5 (Core Profile) Mesa 22.3.6" gives "Mesa 22.3", and "4.6.0 NVIDIA 550.54.14" "NVIDIA
 * 550.54". */
static char *driver_version(const char *version)
{
    g_autoptr(GRegex) pattern = g_regex_new("\\d.*?([[:alpha:]]+ \\d+\\.\\d+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, version, 0, &match) ? g_match_info_fetch(match, 1)
                                                      : g_strdup("unknown driver");
}

void environment_describe(struct result *result, const struct workload *workload,
                          const char *renderer, const char *version)
{
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof(usable), &usable) == 0)
        result->processors = CPU_COUNT(&usable);
    if (!renderer)
        return;

    /* What follows the name describes the processor, the bus or the kernel. */
    const char *details = strstr(renderer, " (");
    size_t length = strcspn(renderer, "/");
    result->renderer =
        g_strndup(renderer, details ? MIN(length, (size_t)(details - renderer)) : length);
    struct utsname system;
    uname(&system);
    g_autofree char *driver = driver_version(version ? version : "");
    result->environment =
        g_strdup_printf("%s, glibc %s, %s, %s%s", system.machine, gnu_get_libc_version(),
                        result->renderer, driver, workload->no_draw ? ", no-draw" : "");
    if (!workload->gpu && !g_str_equal(result->renderer, "llvmpipe"))
        result_add_notice(result, "The program chose %s, although llvmpipe was asked for.",
                          result->renderer);
}
