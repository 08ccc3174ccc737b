/* regressions.c: see regressions.h. */
#include "explain/regressions.h"

#include "explain/picture.h"
#include "explain/screens.h"
#include "explain/summaries.h"
#include "model/changes.h"
#include "model/each.h"
#include "model/screen.h"
#include "naming/objects.h"

#include <string.h>

enum { MAX_FINDINGS = 20, MAX_OTHER_CHANGES = 8 };

static bool has_regressed(const struct result *result, enum metric_id id)
{
    const struct metric_result *metric = result_metric(result, id);
    return metric && metric->verdict == VERDICT_REGRESSION;
}

static bool is_to_blame(const struct result *result, const struct change *change, enum kind kind)
{
    const struct kind_info *info = &kind_infos[kind];
    if (change->bytes <= 0)
        return change->count > 0 && has_regressed(result, info->count_metric);
    return has_regressed(result, info->count_metric) || has_regressed(result, info->bytes_metric) ||
           has_regressed(result, kind_is_gpu(kind) ? METRIC_GPU_BYTES : METRIC_RSS_BYTES);
}

/* Of those that one summary has, a group from a line that the baseline does not know, and among
 * those the one whose size comes nearest to the change. */
static const struct group *choose_group(const struct recording *recording, const GPtrArray *groups,
                                        const struct change *change, struct stacks *stacks)
{
    const char *known = change->before ? change->before->lines : NULL;
    const struct group *best = NULL;
    bool best_is_new = false;
    int64_t nearest = INT64_MAX;
    FOR_EACH (struct group, group, groups) {
        g_autoptr(GPtrArray) stack = stacks_own(stacks, group);
        g_autofree char *hash = summaries_hash_lines(stack);
        bool is_new = known && hash && !strstr(known, hash);
        int64_t bytes =
            change->at_peak ? group->peak_bytes : summaries_settled(recording, group).bytes;
        int64_t distance = ABS(bytes - change->bytes);
        if (is_new > best_is_new || (is_new == best_is_new && distance <= nearest)) {
            best = group;
            best_is_new = is_new;
            nearest = distance;
        }
    }
    return best;
}

static void add_finding(struct result *result, const struct recording *recording,
                        const struct change *change, const GPtrArray *groups, struct stacks *stacks)
{
    const struct group *group = choose_group(recording, groups, change, stacks);
    struct finding *finding = findings_append(result->findings);
    finding->verdict = VERDICT_REGRESSION;
    finding->metric = g_strdup(change->after->metric);
    finding->what = naming_group(group);
    finding->label = g_strdup(group->label);
    finding->screen = kind_is_gpu(group->kind) ? screens_behind(result, groups) : NULL;
    finding->count_change = change->count;
    finding->bytes_change = change->bytes;
    stacks_fill_finding(stacks, group, finding);
    finding->picture = picture_of_group(recording, group);
    g_autofree char *verb = change_verb(change);
    finding->change =
        g_strconcat(verb, change->at_peak ? "; it is freed again, but raises the peak" : "", NULL);
}

static bool is_in_larger_screen(GHashTable *screens, const GPtrArray *groups)
{
    FOR_EACH (struct group, group, groups) {
        const struct screen *screen =
            group->screen ? g_hash_table_lookup(screens, group->screen) : NULL;
        if (screen && screen->needs_more)
            return true;
    }
    return false;
}

static bool has_finding(GHashTable *blamed, const GPtrArray *groups)
{
    FOR_EACH (struct group, group, groups)
        if (g_hash_table_contains(blamed, group))
            return true;
    return false;
}

void regressions_add(struct result *result, const struct recording *recording, GHashTable *members,
                     GHashTable *blamed, const struct baseline *baseline, struct stacks *stacks)
{
    g_autoptr(GHashTable) screens = screens_by_name(result->screens);
    g_autoptr(GArray) changes = changes_between(baseline->groups, result->groups);
    for (guint i = 0; i < changes->len; i++) {
        const struct change *change = &g_array_index(changes, struct change, i);
        const GPtrArray *groups = g_hash_table_lookup(members, change->after);
        if (groups && has_finding(blamed, groups))
            continue;
        if (groups && result->findings->len < MAX_FINDINGS &&
            (is_to_blame(result, change, ((const struct group *)groups->pdata[0])->kind) ||
             (change->bytes > 0 && is_in_larger_screen(screens, groups))))
            add_finding(result, recording, change, groups, stacks);
        else if (result->changes->len < MAX_OTHER_CHANGES)
            g_ptr_array_add(result->changes, change_describe(change));
    }
}
