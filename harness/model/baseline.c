/* baseline.c: a baseline's lifetime. */
#include "model/baseline.h"

#include "model/metric.h"

#include <string.h>

static int compare_names(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

static int compare_metrics(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return metric_compare_names(a, b);
}

static void destroy_cause(void *data)
{
    struct leak_cause *cause = data;
    g_free(cause->kind);
    g_ptr_array_unref(cause->functions);
    g_free(cause->what);
    g_free(cause->label);
    g_free(cause->environment);
    g_free(cause);
}

GPtrArray *leak_causes_create(void)
{
    return g_ptr_array_new_with_free_func(destroy_cause);
}

struct leak_cause *leak_causes_add(GPtrArray *causes, const struct leak_cause *original)
{
    struct leak_cause *cause =
        g_memdup2(original ? original : &(struct leak_cause){0}, sizeof(*cause));
    cause->kind = g_strdup(cause->kind);
    cause->what = g_strdup(cause->what);
    cause->label = g_strdup(cause->label);
    cause->environment = g_strdup(cause->environment);
    cause->functions = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; original && i < original->functions->len; i++)
        g_ptr_array_add(cause->functions, g_strdup(original->functions->pdata[i]));
    g_ptr_array_add(causes, cause);
    return cause;
}

GTree *baseline_create_metrics(void)
{
    return g_tree_new_full(compare_metrics, NULL, g_free, g_free);
}

GTree *baseline_environment(const struct baseline *baseline, const char *environment)
{
    return environment ? g_tree_lookup(baseline->environments, environment) : NULL;
}

GTree *baseline_metrics_for(const struct baseline *baseline, const char *metric,
                            const char *environment)
{
    if (!metric_depends_on_environment(metric))
        return baseline->metrics;
    return baseline_environment(baseline, environment);
}

struct baseline_metric *baseline_find_metric(const struct baseline *baseline, const char *metric,
                                             const char *environment)
{
    GTree *metrics = baseline ? baseline_metrics_for(baseline, metric, environment) : NULL;
    return metrics ? g_tree_lookup(metrics, metric) : NULL;
}

enum { PART_RENDERER = 2, FARTHEST = 2, INCOMPARABLE };

static int distance_between(const char *metric, const char *one, const char *other)
{
    g_auto(GStrv) a = g_strsplit(one, ", ", -1);
    g_auto(GStrv) b = g_strsplit(other, ", ", -1);
    guint shorter = MIN(g_strv_length(a), g_strv_length(b));
    int distance = g_strv_length(a) != g_strv_length(b);
    for (guint part = 0; part < shorter; part++) {
        if (g_str_equal(a[part], b[part]))
            continue;
        /* One keeps its textures in RSS, and another on a card. */
        if (part == PART_RENDERER && metric_info(metric)->source == SOURCE_RESIDENT)
            return INCOMPARABLE;
        distance++;
    }
    return MIN(distance, FARTHEST);
}

struct baseline_entry baseline_find_nearest(const struct baseline *baseline, const char *metric,
                                            const char *environment)
{
    struct baseline_entry nearest = {.distance = FARTHEST};
    for (GTreeNode *at = g_tree_node_first(baseline->environments); at; at = g_tree_node_next(at)) {
        struct baseline_entry entry = {g_tree_lookup(g_tree_node_value(at), metric),
                                       g_tree_node_key(at),
                                       distance_between(metric, environment, g_tree_node_key(at))};
        if (!entry.figures || entry.distance > nearest.distance)
            continue;
        if (!nearest.figures || entry.distance < nearest.distance ||
            entry.figures->level > nearest.figures->level)
            nearest = entry;
    }
    return nearest;
}

static void destroy_screen(void *screen)
{
    g_free(((struct baseline_screen *)screen)->name);
    g_free(screen);
}

GPtrArray *baseline_screens_create(void)
{
    return g_ptr_array_new_with_free_func(destroy_screen);
}

struct baseline_screen *baseline_screens_add(GPtrArray *screens,
                                             const struct baseline_screen *original)
{
    struct baseline_screen *copy = g_memdup2(original, sizeof(*copy));
    copy->name = g_strdup(copy->name);
    g_ptr_array_add(screens, copy);
    return copy;
}

GHashTable *baseline_screens_by_name(const struct baseline *baseline)
{
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; baseline && i < baseline->screens->len; i++) {
        struct baseline_screen *screen = baseline->screens->pdata[i];
        g_hash_table_insert(table, screen->name, screen);
    }
    return table;
}

struct baseline *baseline_create(void)
{
    struct baseline *baseline = g_new0(struct baseline, 1);
    baseline->metrics = baseline_create_metrics();
    baseline->environments =
        g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)g_tree_unref);
    baseline->groups = group_summaries_create();
    baseline->screens = baseline_screens_create();
    baseline->accepted = leak_causes_create();
    baseline->format = BASELINE_FORMAT;
    return baseline;
}

void baseline_destroy(struct baseline *baseline)
{
    if (!baseline)
        return;
    g_tree_unref(baseline->metrics);
    g_tree_unref(baseline->environments);
    g_ptr_array_unref(baseline->groups);
    g_ptr_array_unref(baseline->screens);
    g_ptr_array_unref(baseline->accepted);
    g_free(baseline);
}
