/* leaks.c: see leaks.h.
 *
 * A cause is a stack. The stacks of one kind or, on the heap, of one caller are a family, in which
 * the objects of one may replace those of another. What no stack accounts for is judged together.
 */
#include "judge/leaks.h"

#include "model/cycles.h"
#include "model/each.h"

/* A few things that each start late, at different stacks, have nothing to do with each other. */
enum { TELLING_CYCLES = 5 };

struct search {
    const struct recording *recording;
    struct leaks *leaks;
};

struct group_change leaks_gain(const struct recording *recording, const struct group *group)
{
    int cycles = recording->usable_cycles;
    struct group_change start = group_as_of(group, cycles_of_warm_up(cycles) - 1);
    struct group_change end = group_as_of(group, cycles - 1);
    return (struct group_change){0, end.count - start.count, end.bytes - start.bytes};
}

static int compare_amounts(struct group_change a, struct group_change b)
{
    if (a.bytes != b.bytes)
        return a.bytes < b.bytes ? 1 : -1;
    return (a.count < b.count) - (a.count > b.count);
}

static int compare_gains(const void *first, const void *second, void *data)
{
    const struct recording *recording = data;
    const struct group *a = *(struct group *const *)first, *b = *(struct group *const *)second;
    int order = compare_amounts(leaks_gain(recording, a), leaks_gain(recording, b));
    int last = recording->usable_cycles - 1;
    return order ? order : compare_amounts(group_as_of(a, last), group_as_of(b, last));
}

void leaks_sort_by_gain(const struct recording *recording, GPtrArray *groups)
{
    g_ptr_array_sort_with_data(groups, compare_gains, (void *)recording);
}

static bool piles_up(const struct leak *leak)
{
    return leak->count.rate > 0 || leak->bytes.rate > 0;
}

static void add_leak(struct search *search, struct leak leak, const GPtrArray *groups)
{
    leak.groups = g_ptr_array_new();
    FOR_EACH (struct group, group, groups) {
        struct group_change gain = leaks_gain(search->recording, group);
        if (gain.count > 0 || gain.bytes > 0)
            g_ptr_array_add(leak.groups, group);
    }
    if (leak.groups->len == 0)
        g_ptr_array_extend(leak.groups, (GPtrArray *)groups, NULL, NULL);
    leaks_sort_by_gain(search->recording, leak.groups);
    struct leak *added = leaks_append(search->leaks->list, &leak);
    FOR_EACH (struct group, group, added->groups)
        g_hash_table_insert(search->leaks->by_group, group, added);
}

static void add_doubt(struct search *search, const struct leak *leak)
{
    double *count = &search->leaks->doubted_count[leak->kind];
    double *bytes = &search->leaks->doubted_bytes[leak->kind];
    *count = MAX(*count, MAX(leak->count.rate, leak->count.doubt));
    *bytes = MAX(*bytes, MAX(leak->bytes.rate, leak->bytes.doubt));
}

/* A cache's entries come and go, so a part of them may happen to have lost none. */
static bool stands_out(const struct leak *part, const struct leak *whole)
{
    if (part->count.rate == 0 || part->count.doubling)
        return piles_up(part);
    return whole->count.rate > 0 ||
           (!whole->is_level &&
            part->count.summed_ages >= TELLING_LIVES * (int64_t)whole->longest_life);
}

static bool changes_after_start_up(const struct search *search, const GPtrArray *groups)
{
    FOR_EACH (struct group, group, groups)
        if (group_as_of(group, search->recording->usable_cycles - 1).cycle > 0)
            return true;
    return false;
}

/* Takes out each size or label that leaks at a rate of its own. Returns whether the rest leaks. */
static bool search_stack(struct search *search, GPtrArray *stack, const struct leak *family,
                         int start)
{
    if (!changes_after_start_up(search, stack))
        return false;
    struct leak whole = leak_measure(search->recording, stack, start);
    g_autoptr(GPtrArray) all = g_ptr_array_copy(stack, NULL, NULL), alone = g_ptr_array_new();
    if (all->len > 1 && whole.kind != KIND_HEAP) {
        g_ptr_array_set_size(stack, 0);
        FOR_EACH (struct group, group, all) {
            g_ptr_array_set_size(alone, 0);
            g_ptr_array_add(alone, group);
            struct leak leak = group->changes->len > 2
                                   ? leak_measure(search->recording, alone, start)
                                   : (struct leak){0};
            if (leak.count.regular && (leak.count.steady || whole.count.rate > 0) &&
                stands_out(&leak, &whole) && stands_out(&leak, family))
                add_leak(search, leak, alone);
            else
                g_ptr_array_add(stack, group);
        }
    }
    struct leak rest =
        stack->len == all->len ? whole : leak_measure(search->recording, stack, start);
    if (!stands_out(&rest, family)) {
        add_doubt(search, &rest);
        return false;
    }
    add_leak(search, rest, stack);
    return true;
}

static guint hash_family(const void *key)
{
    const struct group *group = key;
    return g_direct_hash(group->caller) * 31 + group->kind;
}

static gboolean same_family(const void *first, const void *second)
{
    const struct group *a = first, *b = second;
    return a->kind == b->kind && a->caller == b->caller;
}

/* An array of arrays, each of groups that are the same in that respect. */
static GPtrArray *divide(const GPtrArray *groups, GHashFunc hash, GEqualFunc same)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new(hash, same);
    FOR_EACH (struct group, group, groups) {
        GPtrArray *part = g_hash_table_lookup(known, group);
        if (!part) {
            g_ptr_array_add(parts, part = g_ptr_array_new());
            g_hash_table_insert(known, group, part);
        }
        g_ptr_array_add(part, group);
    }
    return parts;
}

/* A caller's blocks get whole stacks only once it has grown. */
static int first_cycle_with_stacks(const GPtrArray *family)
{
    int first = INT_MAX;
    FOR_EACH (struct group, group, family)
        if (group->caller && group->site != group->caller && group->changes->len > 0)
            first = MIN(first, g_array_index(group->changes, struct group_change, 0).cycle);
    return first == INT_MAX ? 0 : first;
}

static void search_family(struct search *search, GPtrArray *family)
{
    if (!changes_after_start_up(search, family))
        return;
    struct leak whole = leak_measure(search->recording, family, 0);
    g_autoptr(GPtrArray) stacks = divide(family, group_hash_stack, group_same_stack);
    int start = first_cycle_with_stacks(family);
    /* With only one whole stack, the caller's earlier blocks came that way too. */
    if (start > 0 && stacks->len <= 2) {
        if (!search_stack(search, family, &whole, 0))
            add_doubt(search, &whole);
        return;
    }

    g_autoptr(GPtrArray) others = g_ptr_array_new();
    FOR_EACH (GPtrArray, stack, stacks)
        if (!search_stack(search, stack, &whole, start))
            g_ptr_array_extend(others, stack, NULL, NULL);
    struct leak rest =
        others->len == family->len ? whole : leak_measure(search->recording, others, 0);
    if (rest.count.left >= MIN(TELLING_CYCLES, search->recording->usable_cycles - 1) ||
        (rest.count.rate == 0 && rest.bytes.steady))
        add_leak(search, rest, others);
    else
        add_doubt(search, &rest);
}

static void destroy_leak(void *data)
{
    struct leak *leak = data;
    g_ptr_array_unref(leak->groups);
    g_free(leak);
}

GPtrArray *leaks_create(void)
{
    return g_ptr_array_new_with_free_func(destroy_leak);
}

struct leak *leaks_append(GPtrArray *leaks, const struct leak *leak)
{
    struct leak *copy = g_memdup2(leak, sizeof(*leak));
    g_ptr_array_add(leaks, copy);
    return copy;
}

/* Numbers coincide, so a delete counts only if it misses about as often as the objects leak. */
static void find_missed_deletes(struct leaks *leaks, const struct recording *recording)
{
    FOR_EACH (struct group, mistake, recording->groups) {
        struct leak *leak = mistake->kind == KIND_MISTAKE
                                ? g_hash_table_lookup(leaks->by_group, mistake->held)
                                : NULL;
        int64_t missed = leak ? leaks_gain(recording, mistake).count : 0;
        if (missed > 0 && mistake->name &&
            missed * 2 > leaks_gain(recording, mistake->held).count &&
            (!leak->missed_delete || missed > leaks_gain(recording, leak->missed_delete).count))
            leak->missed_delete = mistake;
    }
}

void leaks_init(struct leaks *leaks, const struct recording *recording, GHashTable *ignored)
{
    *leaks = (struct leaks){.list = leaks_create(), .by_group = g_hash_table_new(NULL, NULL)};
    if (recording->measured->verdict == VERDICT_ERROR || recording->measured->one_pass)
        return;
    struct search search = {recording, leaks};
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    FOR_EACH (struct group, group, recording->groups)
        if (kind_metric(group->kind) && !g_hash_table_contains(ignored, group))
            g_ptr_array_add(groups, group);
    g_autoptr(GPtrArray) families = divide(groups, hash_family, same_family);
    FOR_EACH (GPtrArray, family, families)
        search_family(&search, family);
    find_missed_deletes(leaks, recording);
}

void leaks_finish(struct leaks *leaks)
{
    g_ptr_array_unref(leaks->list);
    g_hash_table_unref(leaks->by_group);
}
