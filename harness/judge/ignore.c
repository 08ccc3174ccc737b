/* ignore.c: see ignore.h. */
#include "judge/ignore.h"

#include "judge/growth.h"
#include "model/each.h"
#include "model/units.h"
#include "naming/objects.h"

enum { MAX_LISTED = 20 };

/* Thousands of heap sites allocate once at start-up, and are not worth resolving. */
static bool is_candidate(const struct recording *recording, const struct group *group)
{
    if (!kind_metric(group->kind))
        return false;
    int last_change = group_as_of(group, recording->usable_cycles - 1).cycle;
    return group->kind == KIND_HEAP ? last_change > 0 : group->changes->len > 0;
}

static void list_group(struct result *result, const struct recording *recording,
                       const struct group *group, struct stacks *stacks)
{
    struct group_change end = group_as_of(group, recording->usable_cycles - 1);
    g_autofree char *what = naming_group(group);
    g_autofree char *label = group->label ? g_strdup_printf(" \"%s\"", group->label) : g_strdup("");
    g_autofree char *place = stacks_place(stacks, group);
    g_autofree char *bytes = units_format_bytes((double)end.bytes);
    g_ptr_array_add(result->ignored,
                    g_strdup_printf("%" G_GINT64_FORMAT " x %s%s (%s)%s%s by the end", end.count,
                                    what, label, place, end.bytes ? ", " : "",
                                    end.bytes ? bytes : ""));
}

static void find_groups(struct judgement *judgement, const struct recording *recording,
                        const struct workload *workload, struct stacks *stacks)
{
    struct result *result = judgement->result;
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    FOR_EACH (char, text, workload->ignore) {
        g_autoptr(GRegex) pattern = g_regex_new(text, 0, 0, NULL);
        guint before = ignored->len;
        FOR_EACH (struct group, group, recording->groups) {
            if (is_candidate(recording, group) &&
                !g_hash_table_contains(judgement->ignored, group) &&
                ((group->label && g_regex_match(pattern, group->label, 0, NULL)) ||
                 stacks_match(stacks, group, pattern))) {
                g_hash_table_add(judgement->ignored, group);
                g_ptr_array_add(ignored, group);
            }
        }
        if (ignored->len == before)
            result_add_notice(result, "--ignore \"%s\" matched nothing that outlives a cycle.",
                              text);
    }

    leaks_sort_by_gain(recording, ignored);
    for (guint i = 0; i < MIN(ignored->len, MAX_LISTED); i++)
        list_group(result, recording, ignored->pdata[i], stacks);
    if (ignored->len > MAX_LISTED)
        g_ptr_array_add(result->ignored,
                        g_strdup_printf("and %u more groups", ignored->len - MAX_LISTED));
}

static void subtract(struct result *result, enum metric_id id, const int64_t *amounts)
{
    struct metric_result *metric = result_metric(result, id);
    for (guint i = 0; metric && i < metric->samples->len; i++) {
        int64_t *sample = &g_array_index(metric->samples, int64_t, i);
        int64_t *peak = &g_array_index(metric->peaks, int64_t, i);
        *sample -= amounts[i];
        *peak = MAX(*sample, *peak - amounts[i]);
    }
}

/* Ignored storage is resident only where it was written to, and then with some overhead. So RSS
 * loses as much of its own growth as the ignored growth can account for. */
static void subtract_from_rss(struct result *result, GArray *allocated_rss, int cycles,
                              int64_t *ignored_bytes)
{
    const double overhead = 1.5;
    const struct metric_result *rss = result_metric(result, METRIC_RSS_BYTES);
    if (!rss || rss->unmeasured || result->one_pass)
        return;
    double own = growth_of_series((const int64_t *)rss->samples->data, cycles).rate;
    double ignored = growth_of_series(ignored_bytes, cycles).rate;
    double share = ignored > 0 ? MIN(own / ignored, overhead) : 0;
    for (int i = result->cycles - 1; i >= 0; i--) {
        ignored_bytes[i] = (int64_t)(share * (double)(ignored_bytes[i] - ignored_bytes[0]));
        g_array_index(allocated_rss, int64_t, i) -= ignored_bytes[i];
    }
    subtract(result, METRIC_RSS_BYTES, ignored_bytes);
}

void ignore_apply(struct judgement *judgement, GArray *allocated_rss,
                  const struct recording *recording, const struct workload *workload,
                  struct stacks *stacks)
{
    /* The compiler goes on finding work for hours, at a pace that is not the program's doing. */
    FOR_EACH (struct group, group, recording->groups)
        if (owner_is_jvm_itself(group))
            g_hash_table_add(judgement->ignored, group);
    find_groups(judgement, recording, workload, stacks);
    if (g_hash_table_size(judgement->ignored) == 0)
        return;
    struct result *result = judgement->result;
    int64_t *all_bytes = g_new0(int64_t, result->cycles);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        int64_t *counts = g_new0(int64_t, result->cycles), *bytes = g_new0(int64_t, result->cycles);
        FOR_EACH (struct group, group, recording->groups)
            if (group->kind == (enum kind)kind && g_hash_table_contains(judgement->ignored, group))
                group_accumulate(group, result->cycles, counts, bytes);
        subtract(result, kind_infos[kind].count_metric, counts);
        subtract(result, kind_infos[kind].bytes_metric, bytes);
        subtract(result, kind_is_in_gpu_bytes(kind) ? METRIC_GPU_BYTES : METRIC_NONE, bytes);
        for (int i = 0; i < result->cycles; i++)
            all_bytes[i] += bytes[i];
        g_free(counts);
        g_free(bytes);
    }
    subtract_from_rss(result, allocated_rss, recording->usable_cycles, all_bytes);
    g_free(all_bytes);
}
