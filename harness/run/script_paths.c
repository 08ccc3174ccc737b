/* script_paths.c: see script_paths.h. */
#include "run/script_paths.h"

#include "model/each.h"

#include <string.h>

/* The process's own folder, any that it was given, as in `love game`, and the command's. */
static GPtrArray *list_folders(const struct script_paths *paths)
{
    const struct workload *workload = paths->workload;
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *start = g_canonicalize_filename(workload->cwd ? workload->cwd : ".", NULL);
    g_autofree char *link = g_strdup_printf("/proc/%d/cwd", paths->pid);
    g_autofree char *current = g_file_read_link(link, NULL);
    const char *base = current && g_path_is_absolute(current) ? current : start;

    g_autofree char *file = g_strdup_printf("/proc/%d/cmdline", paths->pid);
    g_autofree char *words = NULL;
    gsize size = 0;
    g_file_get_contents(file, &words, &size, NULL);
    for (gsize at = 0; at < size; at += strlen(words + at) + 1) {
        g_autofree char *folder = g_canonicalize_filename(words + at, base);
        if (g_file_test(folder, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(folders, g_steal_pointer(&folder));
    }
    g_ptr_array_add(folders, g_strdup(base));
    g_autofree char *command = g_canonicalize_filename(workload->argv[0], start);
    g_ptr_array_add(folders, g_steal_pointer(&start));
    g_ptr_array_add(folders, g_path_get_dirname(command));
    return folders;
}

static char *search(const struct script_paths *paths, const char *name)
{
    /* A class knows only its package, so these are where Maven, Gradle and libGDX keep sources. */
    static const char *const roots[] = {"",
                                        "src",
                                        "src/main/java",
                                        "src/main/kotlin",
                                        "src/test/java",
                                        "core/src",
                                        "core/src/main/java"};
    FOR_EACH (char, folder, paths->folders) {
        for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
            g_autofree char *root = g_build_filename(folder, roots[i], NULL);
            g_autofree char *path = g_canonicalize_filename(name, root);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&path);
        }
    }
    return g_strdup(name);
}

const char *script_paths_find(struct script_paths *paths, const char *name)
{
    if (!paths->folders) {
        paths->folders = list_folders(paths);
        paths->found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    }
    if (!g_hash_table_contains(paths->found, name))
        g_hash_table_insert(paths->found, g_strdup(name), search(paths, name));
    return g_hash_table_lookup(paths->found, name);
}

void script_paths_finish(struct script_paths *paths)
{
    g_clear_pointer(&paths->folders, g_ptr_array_unref);
    g_clear_pointer(&paths->found, g_hash_table_unref);
}
