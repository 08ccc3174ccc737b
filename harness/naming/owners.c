/* owners.c: see owners.h. */
#include "naming/owners.h"

#include <string.h>

static bool is_in(const char *path, const char *part)
{
    return path && strstr(path, part);
}

static bool starts_with_any(const char *path, const char *const *prefixes)
{
    for (; path && *prefixes; prefixes++)
        if (g_str_has_prefix(path, *prefixes))
            return true;
    return false;
}

bool owner_is_runtime(const struct site_frame *frame)
{
    return is_in(frame->file, "/libc.so") || is_in(frame->file, "/libstdc++.so") ||
           is_in(frame->file, "/libplateau-probe.so") || is_in(frame->file, "/libvulkan.so");
}

bool owner_is_library(const char *path)
{
    static const char *const folders[] = {"/lib/",         "/lib64/",   "/usr/lib/",
                                          "/usr/lib64/",   "/usr/bin/", "/usr/games/",
                                          "/usr/include/", NULL};
    /* Wherever an interpreter or its environment is installed. */
    static const char *const parts[] = {"/site-packages/", "/dist-packages/", "/lib/python3.",
                                        "/bin/python3",    "/libpython3",     "/libffi.so",
                                        "/share/lua/",     "/lib/lua/",       "/libjvm.so"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (is_in(path, parts[i]))
            return true;
    return starts_with_any(path, folders);
}

static bool has_own_file(const struct site *script)
{
    for (const struct site_frame *at = script->frames; at < script->frames + script->count; at++)
        if (at->file && g_path_is_absolute(at->file) && !owner_is_library(at->file))
            return true;
    return false;
}

/* A path is still relative if the file was not found. That may be a class in someone else's jar,
 * or a chunk that is built into the host. Only if none was found do names have to tell. */
bool owner_is_script_library(const struct site *script, const struct site_frame *frame)
{
    static const char *const foreign[] = {"<",           "[",       "java/",         "javax/",
                                          "jdk/",        "sun/",    "kotlin/",       "org/lwjgl/",
                                          "com/jogamp/", "jogamp/", "com/badlogic/", "com/jme3/",
                                          "processing/", NULL};
    if (frame->owner != OWNER_BY_PATH)
        return frame->owner == OWNER_LIBRARY;
    if (!frame->file || frame->position == 0)
        return true;
    if (g_path_is_absolute(frame->file))
        return owner_is_library(frame->file);
    return has_own_file(script) || starts_with_any(frame->file, foreign);
}

/* Where all of a program is installed in the system, only the C and C++ libraries are not its
 * own. */
const struct site_frame *owner_first_frame(const struct site *site)
{
    const struct site_frame *fallback = NULL;
    for (int i = 0; site && i < site->count; i++) {
        const struct site_frame *frame = &site->frames[i];
        if (owner_is_runtime(frame))
            continue;
        if (!owner_is_library(frame->file))
            return frame;
        fallback = fallback ? fallback : frame;
    }
    return fallback;
}

/* What Java code asks for, such as a direct buffer, is at most three frames from malloc: Unsafe's
 * entry and os::malloc's overloads. The JVM's own bookkeeping lies deeper. */
bool owner_is_jvm_itself(const struct group *group)
{
    enum { DIRECT_FRAMES = 3 };
    const struct site *site = group->kind == KIND_HEAP ? group->site : NULL;
    int depth = 0;
    while (site && depth < site->count && is_in(site->frames[depth].file, "/libjvm.so"))
        depth++;
    return depth > DIRECT_FRAMES &&
           (depth == site->count || owner_is_runtime(&site->frames[depth]));
}

const char *group_excuse(const struct group *group)
{
    const struct site *script = group->script;
    return script && script->count == 1 && script->frames[0].position == FRAME_EXCUSE
               ? script->frames[0].function
               : NULL;
}

const struct site *group_script(const struct group *group)
{
    return group_excuse(group) ? NULL : group->script;
}
