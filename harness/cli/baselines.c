/* baselines.c: finds the folder of a workload's baseline. */
#include "cli/baselines.h"

#include "files/disk.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_BYTES = 200 };

bool baselines_check_name(const char *name, GError **error)
{
    bool valid =
        *name && *name != '.' && strlen(name) <= MAX_NAME_BYTES && g_utf8_validate(name, -1, NULL);
    for (const char *at = name; *at; at++)
        valid &= *at != '/' && *at != '\\' && !g_ascii_iscntrl(*at);
    return valid || files_fail(error,
                               "\"%s\" cannot name a baseline: use up to %d bytes of UTF-8, with "
                               "no slash, no control character and no dot in front",
                               name, MAX_NAME_BYTES);
}

bool baselines_check_folder(const char *folder, GError **error)
{
    return !folder || g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           files_fail(error, "--baselines: there is no folder %s", folder);
}

static char *absolute(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : g_canonicalize_filename(path, NULL);
}

/* The rest of an absolute path after the current folder, or NULL if it lies elsewhere. */
static const char *below_here(const char *path)
{
    g_autofree char *here = absolute(".");
    size_t length = strlen(here);
    if (strncmp(path, here, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

static char *find_nearest(const char *start)
{
    g_autofree char *folder = absolute(start);
    for (;;) {
        g_autofree char *candidate = g_build_filename(folder, "baselines", NULL);
        if (g_file_test(candidate, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&candidate);
        char *slash = strrchr(folder, '/');
        if (!slash || !slash[1])
            return NULL;
        slash[slash == folder] = '\0';
    }
}

/* Beside workloads/, else in the current folder, but always where find_nearest will see it. */
static char *choose_new(const char *start)
{
    g_autofree char *folder = absolute(start);
    if (g_str_has_suffix(folder, "/workloads"))
        return g_canonicalize_filename("../baselines", folder);
    return below_here(folder) ? g_strdup("baselines") : g_build_filename(folder, "baselines", NULL);
}

char *baselines_locate(const char *folder, const char *start, const char *name)
{
    g_autofree char *file = g_strconcat(name, ".json", NULL);
    if (folder)
        return g_build_filename(folder, file, NULL);
    g_autofree char *found = find_nearest(start);
    if (!found)
        found = choose_new(start);
    const char *relative = below_here(found);
    return g_build_filename(relative ? relative : found, file, NULL);
}

char *baselines_locate_for_result(const char *folder, const struct result *result)
{
    /* The other machine's folder is followed only where it stays inside this checkout. */
    g_autofree char *theirs = g_path_get_dirname(result->baseline_path);
    if (!folder && !g_path_is_absolute(theirs) && !strstr(theirs, "..")) {
        g_autofree char *nearest = find_nearest(".");
        g_autofree char *real = absolute(theirs);
        bool first = !nearest && g_str_has_suffix(theirs, "/baselines");
        if (below_here(real) && (first || g_file_test(theirs, G_FILE_TEST_IS_DIR)))
            folder = theirs;
    }
    return baselines_locate(folder, ".", result->workload);
}
