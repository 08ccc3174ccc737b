/* workload.c: a workload's defaults and lifetime. */
#include "model/workload.h"

#include <string.h>

static GHashTable *create_limits(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

struct workload *workload_create(void)
{
    struct workload *workload = g_new0(struct workload, 1);
    workload->timeout_s = WORKLOAD_DEFAULT_TIMEOUT_S;
    workload->allow = create_limits();
    workload->budget = create_limits();
    workload->tolerance = create_limits();
    workload->ignore = g_ptr_array_new_with_free_func(g_free);
    return workload;
}

char *workload_name_subject(const char *program, const char *page)
{
    g_autofree char *path = program ? g_strdup(program) : g_strndup(page, strcspn(page, "?#"));
    return g_path_get_basename(path);
}

void workload_destroy(struct workload *workload)
{
    if (!workload)
        return;
    g_free(workload->name);
    g_free(workload->baseline_path);
    g_strfreev(workload->argv);
    g_free(workload->page);
    g_free(workload->root);
    g_free(workload->scenario);
    g_free(workload->cwd);
    g_strfreev(workload->env);
    g_free(workload->mark);
    g_free(workload->drive);
    g_free(workload->setup);
    g_free(workload->open);
    g_hash_table_unref(workload->allow);
    g_hash_table_unref(workload->budget);
    g_hash_table_unref(workload->tolerance);
    g_ptr_array_unref(workload->ignore);
    g_free(workload);
}
