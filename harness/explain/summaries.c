/* summaries.c: see summaries.h. */
#include "explain/summaries.h"

#include "explain/picture.h"
#include "model/cycles.h"
#include "model/each.h"
#include "naming/objects.h"

enum { MAX_LABELS_PER_FUNCTION = 200, MAX_FINDINGS = 20 };

struct entry {
    struct group_summary *summary; /* The result's. */
    const struct group *largest_settled, *largest_peak;
    struct group_change largest;
    int labels; /* On the entry without a label. */
};

static int compare_summaries(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return group_summary_compare(a, b);
}

static struct entry *obtain(GTree *entries, const struct group_summary *key)
{
    struct entry *entry = g_tree_lookup(entries, key);
    if (!entry) {
        entry = g_new0(struct entry, 1);
        entry->summary = g_new0(struct group_summary, 1);
        entry->summary->metric = g_strdup(key->metric);
        entry->summary->function = g_strdup(key->function);
        entry->summary->label = g_strdup(key->label);
        g_tree_insert(entries, entry->summary, entry);
    }
    return entry;
}

/* The lowest that the group stands after warm-up. */
static struct group_change settled(const struct recording *recording, const struct group *group)
{
    int first = cycles_of_warm_up(recording->usable_cycles) - 1;
    struct group_change lowest = group_as_of(group, first);
    for (guint i = 0; i < group->changes->len; i++) {
        struct group_change change = g_array_index(group->changes, struct group_change, i);
        if (change.cycle > first && change.cycle < recording->usable_cycles) {
            lowest.count = MIN(lowest.count, change.count);
            lowest.bytes = MIN(lowest.bytes, change.bytes);
        }
    }
    return lowest;
}

static void add_group(GTree *entries, const struct recording *recording, const struct group *group,
                      struct stacks *stacks)
{
    struct group_change level = settled(recording, group);
    if (!level.count && !group->peak_bytes)
        return;
    g_autofree char *function = stacks_function(stacks, group);
    struct group_summary key = {.metric = (char *)metric_infos[kind_metric(group->kind)].name,
                                .function = function};
    struct entry *entry = obtain(entries, &key);
    /* Numbered labels would make the baseline as long as the run. */
    key.label = (char *)group->label;
    if (key.label && (g_tree_lookup(entries, &key) || entry->labels++ < MAX_LABELS_PER_FUNCTION))
        entry = obtain(entries, &key);

    entry->summary->count += level.count;
    entry->summary->bytes += level.bytes;
    entry->summary->peak_bytes += group->peak_bytes;
    if (level.bytes > entry->largest.bytes ||
        (level.bytes == entry->largest.bytes && level.count >= entry->largest.count)) {
        entry->largest = level;
        entry->largest_settled = group;
    }
    if (!entry->largest_peak || group->peak_bytes > entry->largest_peak->peak_bytes)
        entry->largest_peak = group;
}

static bool has_regressed(const struct result *result, enum metric_id id)
{
    const struct metric_result *metric = result_metric(result, id);
    return metric && metric->verdict == VERDICT_REGRESSION;
}

struct increase {
    const struct group *group;
    int64_t count, bytes;
    bool at_peak, is_new;
};

static struct increase measure_increase(const struct entry *entry,
                                        const struct group_summary *stored)
{
    const struct group_summary *now = entry->summary,
                               *before = stored ? stored : &(struct group_summary){0};
    struct increase increase = {entry->largest_settled, now->count - before->count,
                                now->bytes - before->bytes, .is_new = !stored};
    if (increase.count <= 0 && increase.bytes <= 0)
        increase = (struct increase){entry->largest_peak, 0, now->peak_bytes - before->peak_bytes,
                                     true, !stored};
    return increase;
}

static int largest_first(const void *first, const void *second)
{
    const struct increase *a = first, *b = second;
    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return (a->count < b->count) - (a->count > b->count);
}

static void add_finding(struct result *result, const struct recording *recording,
                        const struct increase *increase, struct stacks *stacks)
{
    struct finding *finding = result_add_finding(result);
    finding->verdict = VERDICT_REGRESSION;
    finding->metric = g_strdup(metric_infos[kind_metric(increase->group->kind)].name);
    finding->what = naming_group(increase->group);
    finding->label = g_strdup(increase->group->label);
    finding->count_change = increase->count;
    finding->bytes_change = increase->bytes;
    stacks_fill(stacks, increase->group, finding->stack);
    finding->picture = picture_of_group(recording, increase->group);
    finding->hint =
        g_strdup_printf("%s%s",
                        increase->is_new ? "the baseline has none from this function and label"
                                         : "this group is larger than in the baseline",
                        increase->at_peak ? "; it is freed again, but raises the peak" : "");
}

static void add_regressions(struct result *result, const struct recording *recording,
                            GTree *entries, const struct baseline *baseline, struct stacks *stacks)
{
    g_autoptr(GTree) stored = g_tree_new_with_data(compare_summaries, NULL);
    FOR_EACH (struct group_summary, summary, baseline->groups)
        g_tree_insert(stored, summary, summary);

    g_autoptr(GArray) increases = g_array_new(FALSE, FALSE, sizeof(struct increase));
    for (GTreeNode *at = g_tree_node_first(entries); at; at = g_tree_node_next(at)) {
        const struct entry *entry = g_tree_node_value(at);
        struct increase increase = measure_increase(entry, g_tree_lookup(stored, entry->summary));
        if (!increase.group)
            continue;
        const struct kind_info *info = &kind_infos[increase.group->kind];
        if ((increase.count > 0 && has_regressed(result, info->count_metric)) ||
            (increase.bytes > 0 && (has_regressed(result, info->count_metric) ||
                                    has_regressed(result, info->bytes_metric) ||
                                    has_regressed(result, METRIC_GPU_BYTES))))
            g_array_append_val(increases, increase);
    }
    g_array_sort(increases, largest_first);
    for (guint i = 0; i < MIN(increases->len, MAX_FINDINGS); i++)
        add_finding(result, recording, &g_array_index(increases, struct increase, i), stacks);
}

void summaries_add(struct result *result, const struct recording *recording,
                   const struct judgement *judgement, const struct baseline *baseline,
                   struct stacks *stacks)
{
    /* How large a leak has grown depends on the length of the run. */
    g_autoptr(GTree) entries = g_tree_new_full(compare_summaries, NULL, NULL, g_free);
    FOR_EACH (struct group, group, recording->groups)
        if (kind_is_gpu(group->kind) && !g_hash_table_contains(judgement->ignored, group) &&
            !g_hash_table_contains(judgement->leaks.by_group, group))
            add_group(entries, recording, group, stacks);
    if (baseline && result->verdict == VERDICT_REGRESSION)
        add_regressions(result, recording, entries, baseline, stacks);

    g_autoptr(GPtrArray) empty = group_summaries_create();
    for (GTreeNode *at = g_tree_node_first(entries); at; at = g_tree_node_next(at)) {
        struct group_summary *summary = g_tree_node_key(at);
        g_ptr_array_add(summary->count || summary->peak_bytes ? result->groups : empty, summary);
    }
}
