/* summary.c: see summary.h. */
#include "model/summary.h"

#include "model/metric.h"

static void destroy_summary(void *data)
{
    struct group_summary *summary = data;
    g_free(summary->metric);
    g_free(summary->function);
    g_free(summary->from);
    g_free(summary->label);
    g_free(summary->what);
    g_free(summary->lines);
    g_free(summary->place);
    g_free(summary);
}

int group_summary_compare(const struct group_summary *a, const struct group_summary *b)
{
    int order = g_strcmp0(a->metric, b->metric);
    order = order ? order : g_strcmp0(a->function, b->function);
    order = order ? order : g_strcmp0(a->label, b->label);
    order = order ? order : g_strcmp0(a->from, b->from);
    return order ? order : g_strcmp0(a->what, b->what);
}

bool group_summary_is_gpu(const struct group_summary *summary)
{
    return metric_info(summary->metric)->source == SOURCE_GPU;
}

GPtrArray *group_summaries_create(void)
{
    return g_ptr_array_new_with_free_func(destroy_summary);
}

struct group_summary *group_summaries_add(GPtrArray *summaries,
                                          const struct group_summary *original)
{
    struct group_summary *copy = g_memdup2(original, sizeof(*copy));
    copy->metric = g_strdup(copy->metric);
    copy->function = g_strdup(copy->function);
    copy->from = g_strdup(copy->from);
    copy->label = g_strdup(copy->label);
    copy->what = g_strdup(copy->what);
    copy->lines = g_strdup(copy->lines);
    copy->place = g_strdup(copy->place);
    g_ptr_array_add(summaries, copy);
    return copy;
}

static int compare_listed(const void *a, const void *b)
{
    return group_summary_compare(*(struct group_summary *const *)a,
                                 *(struct group_summary *const *)b);
}

void group_summaries_sort(GPtrArray *summaries)
{
    g_ptr_array_sort(summaries, compare_listed);
}
