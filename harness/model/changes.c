/* changes.c: see changes.h. */
#include "model/changes.h"

#include "model/each.h"
#include "model/recording.h"
#include "model/units.h"

#include <inttypes.h>

static struct change measure(const struct group_summary *before, const struct group_summary *after)
{
    static const struct group_summary none = {0};
    const struct group_summary *a = before ? before : &none, *b = after ? after : &none;
    struct change change = {before, after, recording_clamp(b->count) - recording_clamp(a->count),
                            recording_clamp(b->bytes) - recording_clamp(a->bytes), false};
    if (!change.count && !change.bytes) {
        change.bytes = recording_clamp(b->peak_bytes) - recording_clamp(a->peak_bytes);
        change.at_peak = true;
    }
    return change;
}

static const struct group_summary *subject(const struct change *change)
{
    return change->after ? change->after : change->before;
}

static void add(GArray *changes, struct change change)
{
    const struct group_summary *summary = subject(&change);
    bool is_noisy = !group_summary_is_gpu(summary) && metric_is_bytes(summary->metric);
    if (is_noisy ? ABS(change.bytes) >= CHANGE_LEAST_BYTES : change.count || change.bytes)
        g_array_append_val(changes, change);
}

/* Objects were resized if the same line makes them, or if nothing else in their function changed.
 */
enum likeness { SAME, MOVED, SAME_LINE, SAME_FUNCTION, LIKENESSES };

static char *key_of(const struct group_summary *summary, enum likeness likeness)
{
    const char *label = summary->label ? summary->label : "",
               *what = summary->what ? summary->what : "";
    if (likeness == MOVED)
        return g_strdup_printf("%s\n%s\n%s\n%" PRId64 " %" PRId64 " %" PRId64, summary->metric,
                               label, what, summary->count, summary->bytes, summary->peak_bytes);
    return g_strjoin("\n", summary->metric, label, summary->function,
                     summary->from ? summary->from : "",
                     likeness == SAME                          ? what
                     : likeness == SAME_LINE && summary->lines ? summary->lines
                                                               : "",
                     NULL);
}

/* From each key to a queue of the places in the list that have it. */
static GHashTable *index_by(GPtrArray *summaries, enum likeness likeness)
{
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < summaries->len; i++) {
        if (!summaries->pdata[i])
            continue;
        g_autofree char *key = key_of(summaries->pdata[i], likeness);
        if (!g_hash_table_contains(index, key))
            g_hash_table_insert(index, g_strdup(key), g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(index, key), &summaries->pdata[i]);
    }
    return index;
}

/* Takes the pairs that are alike in that way out of both lists. */
static void pair_off(GArray *changes, GPtrArray *before, GPtrArray *after, enum likeness likeness)
{
    g_autoptr(GHashTable) old = index_by(before, likeness), new = index_by(after, likeness);
    for (guint i = 0; i < after->len; i++) {
        g_autofree char *key = after->pdata[i] ? key_of(after->pdata[i], likeness) : NULL;
        GQueue *others = key ? g_hash_table_lookup(old, key) : NULL;
        if (!others || others->length == 0)
            continue;
        bool is_ambiguous =
            others->length > 1 || g_queue_get_length(g_hash_table_lookup(new, key)) > 1;
        if (likeness <= MOVED || !is_ambiguous)
            add(changes, measure(g_steal_pointer((void **)g_queue_pop_head(others)),
                                 g_steal_pointer(&after->pdata[i])));
    }
}

static bool has_sizes(const GPtrArray *summaries)
{
    FOR_EACH (struct group_summary, summary, summaries)
        if (summary->what)
            return true;
    return summaries->len == 0;
}

static int compare_coarsely(const void *first, const void *second, void *unused G_GNUC_UNUSED)
{
    const struct group_summary *a = first, *b = second;
    return group_summary_compare(
        &(struct group_summary){a->metric, a->function, .label = a->label},
        &(struct group_summary){b->metric, b->function, .label = b->label});
}

/* Where one side has only the sums of each function and label, a change is put down to the part of
 * the other whose size comes nearest. */
static struct change measure_parts(const struct group_summary *whole, const GPtrArray *parts)
{
    struct group_summary sum = {0};
    FOR_EACH (struct group_summary, part, parts) {
        sum.count = recording_clamp(sum.count + recording_clamp(part->count));
        sum.bytes = recording_clamp(sum.bytes + recording_clamp(part->bytes));
        sum.peak_bytes = recording_clamp(sum.peak_bytes + recording_clamp(part->peak_bytes));
    }
    struct change change = measure(whole, &sum);
    change.after = NULL;
    int64_t nearest = INT64_MAX;
    FOR_EACH (struct group_summary, part, parts) {
        int64_t distance =
            ABS(recording_clamp(change.at_peak ? part->peak_bytes : part->bytes) - change.bytes);
        if (distance < nearest) {
            nearest = distance;
            change.after = part;
        }
    }
    return change;
}

static void compare_with_sums(GArray *changes, const GPtrArray *sums, const GPtrArray *others,
                              bool sums_are_after)
{
    g_autoptr(GTree) parts =
        g_tree_new_full(compare_coarsely, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (struct group_summary, sum, sums)
        g_tree_insert(parts, sum, g_ptr_array_new());
    FOR_EACH (struct group_summary, other, others) {
        GPtrArray *list = g_tree_lookup(parts, other);
        if (list)
            g_ptr_array_add(list, other);
        else if (group_summary_is_gpu(other))
            add(changes, measure(NULL, other));
    }
    for (GTreeNode *at = g_tree_node_first(parts); at; at = g_tree_node_next(at))
        add(changes, measure_parts(g_tree_node_key(at), g_tree_node_value(at)));
    for (guint i = 0; sums_are_after && i < changes->len; i++) {
        struct change *change = &g_array_index(changes, struct change, i);
        *change = (struct change){change->after, change->before, -change->count, -change->bytes,
                                  change->at_peak};
    }
}

static int largest_first(const void *first, const void *second)
{
    const struct change *a = first, *b = second;
    if (ABS(a->bytes) != ABS(b->bytes))
        return ABS(a->bytes) < ABS(b->bytes) ? 1 : -1;
    return (ABS(a->count) < ABS(b->count)) - (ABS(a->count) > ABS(b->count));
}

GArray *changes_between(const GPtrArray *before, const GPtrArray *after)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct change));
    if (has_sizes(before) != has_sizes(after)) {
        bool sums_are_after = has_sizes(before);
        compare_with_sums(changes, sums_are_after ? after : before, sums_are_after ? before : after,
                          sums_are_after);
    } else {
        g_autoptr(GPtrArray) gone = g_ptr_array_new(), come = g_ptr_array_new();
        g_ptr_array_extend(gone, (GPtrArray *)before, NULL, NULL);
        g_ptr_array_extend(come, (GPtrArray *)after, NULL, NULL);
        for (int likeness = 0; likeness < LIKENESSES; likeness++)
            pair_off(changes, gone, come, likeness);
        for (guint i = 0; i < gone->len + come->len; i++) {
            const struct group_summary *summary =
                i < gone->len ? gone->pdata[i] : come->pdata[i - gone->len];
            if (summary)
                add(changes, i < gone->len ? measure(summary, NULL) : measure(NULL, summary));
        }
    }
    g_array_sort(changes, largest_first);
    return changes;
}

char *change_verb(const struct change *change)
{
    if (!change->before || !change->after)
        return g_strdup(change->after ? "added" : "removed");
    const char *was = change->before->what, *is = change->after->what;
    if (was && is && !g_str_equal(was, is))
        return g_strconcat("resized from ", was, NULL);
    bool gains = change->bytes ? change->bytes > 0 : change->count > 0;
    bool has_one_size = group_summary_is_gpu(change->after) || !change->bytes;
    return g_strdup(has_one_size ? (gains ? "more" : "fewer") : gains ? "larger" : "smaller");
}

char *change_describe(const struct change *change)
{
    const struct group_summary *summary = subject(change);
    g_autofree char *verb = change_verb(change);
    GString *text = g_string_new("");
    g_string_printf(text, "%s: %s", verb, summary->what ? summary->what : summary->metric);
    if (summary->label)
        g_string_append_printf(text, " \"%s\"", summary->label);
    if (change->count)
        g_string_append_printf(text, ", %+" PRId64, change->count);
    g_autofree char *bytes = units_format_change("gpu_bytes", (double)change->bytes);
    if (change->bytes)
        g_string_append_printf(text, ", %s%s", bytes, change->at_peak ? " at the peak" : "");
    g_string_append_printf(text, ", in %s", summary->from ? summary->from : summary->function);
    if (summary->place)
        g_string_append_printf(text, " (%s)", summary->place);
    return g_string_free(text, FALSE);
}
