/* update_groups.c: see update_groups.h. */
#include "judge/update_groups.h"

#include "model/changes.h"
#include "model/each.h"

enum { SHOWN_CHANGES = 10 };

static GHashTable *list_sites(const GPtrArray *groups)
{
    GHashTable *sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (struct group_summary, group, groups)
        if (group_summary_is_gpu(group))
            g_hash_table_add(sites, g_strconcat(group->metric, " ", group->function, NULL));
    return sites;
}

/* Whether code was renamed or moved: one site went, and another came. */
static bool sites_moved(const GPtrArray *before, const GPtrArray *after)
{
    g_autoptr(GHashTable) old_sites = list_sites(before);
    g_autoptr(GHashTable) new_sites = list_sites(after);
    g_autoptr(GList) names = g_hash_table_get_keys(old_sites);
    bool went = false;
    for (const GList *at = names; at; at = at->next)
        went |= !g_hash_table_remove(new_sites, at->data);
    return went && g_hash_table_size(new_sites) > 0;
}

static bool is_driven_otherwise(const struct baseline *baseline, const struct result *result)
{
    bool had_any = false, has_any = false;
    FOR_EACH (struct group_summary, group, baseline->groups)
        had_any |= group->driven;
    FOR_EACH (struct group_summary, group, result->groups)
        has_any |= group->driven;
    return had_any ? result->verdict == VERDICT_ERROR && result->fault == FAULT_STALE_BASELINE
                   : has_any;
}

static bool is_renewed(const struct group_summary *group, struct renewal renewal)
{
    return group_summary_is_gpu(group) ? renewal.gpu : renewal.process;
}

void update_groups(struct baseline *baseline, const struct result *result, struct renewal renewal,
                   GPtrArray *lines)
{
    if (!renewal.gpu && sites_moved(baseline->groups, result->groups)) {
        g_ptr_array_add(lines, g_strdup("groups: allocated in other functions"));
        renewal.gpu = true;
    }
    if (!renewal.gpu && is_driven_otherwise(baseline, result)) {
        g_ptr_array_add(lines, g_strdup("groups: what --drive makes"));
        renewal.gpu = true;
    }
    if (baseline->format == 1 && lines->len > 0)
        renewal = (struct renewal){true, true};

    g_autoptr(GPtrArray) before = g_steal_pointer(&baseline->groups);
    baseline->groups = group_summaries_create();
    FOR_EACH (struct group_summary, group, before)
        if (!is_renewed(group, renewal))
            group_summaries_add(baseline->groups, group);
    FOR_EACH (struct group_summary, group, result->groups) {
        struct group_summary placeless = *group;
        placeless.place = NULL;
        if (is_renewed(group, renewal))
            group_summaries_add(baseline->groups, &placeless);
    }
    group_summaries_sort(baseline->groups);

    g_autoptr(GArray) changes = changes_between(before, baseline->groups);
    for (guint i = 0; before->len > 0 && i < MIN(changes->len, SHOWN_CHANGES); i++)
        g_ptr_array_add(lines, change_describe(&g_array_index(changes, struct change, i)));
}
