/* leaks.c: see leaks.h.
 *
 * Groups are judged alone, then what is left of each site, then what is left of each kind. So a
 * leak of textures that all differ in size is found, and is still told from garbage at the same
 * site. */
#include "judge/leaks.h"

#include "model/each.h"

struct search {
    const struct recording *recording;
    GHashTable *ignored;
    GPtrArray *leaks;
    int cycles;
    int64_t *counts, *bytes;      /* Room for one series. */
    bool count_rises, bytes_rise; /* In the kind as a whole. */
};

struct group_change leaks_gain(const struct recording *recording, const struct group *group)
{
    struct group_change start = group_as_of(group, growth_window_index(recording->usable_cycles));
    struct group_change end = group_as_of(group, recording->usable_cycles - 1);
    return (struct group_change){0, end.count - start.count, end.bytes - start.bytes};
}

static void destroy_leak(void *data)
{
    struct leak *leak = data;
    g_ptr_array_unref(leak->groups);
    g_free(leak);
}

static void sum(struct search *search, struct group *const *groups, guint count)
{
    memset(search->counts, 0, search->cycles * sizeof(int64_t));
    memset(search->bytes, 0, search->cycles * sizeof(int64_t));
    for (guint i = 0; i < count; i++)
        group_accumulate(groups[i], search->cycles, search->counts, search->bytes);
}

static bool changes_late(const struct search *search, const struct group *group)
{
    return group_as_of(group, search->cycles - 1).cycle > growth_window_index(search->cycles);
}

static int compare_gains(const void *first, const void *second, void *recording)
{
    struct group_change a = leaks_gain(recording, *(struct group *const *)first);
    struct group_change b = leaks_gain(recording, *(struct group *const *)second);
    if (a.bytes != b.bytes)
        return a.bytes < b.bytes ? 1 : -1;
    return (a.count < b.count) - (a.count > b.count);
}

void leaks_sort_by_gain(const struct recording *recording, GPtrArray *groups)
{
    g_ptr_array_sort_with_data(groups, compare_gains, (void *)recording);
}

static bool is_beyond_chance(const struct search *search, const struct growth *growth)
{
    return growth->regular &&
           growth->late_rises == search->cycles - 1 - growth_settled_index(search->cycles);
}

/* The entries of a full cache come and go at random, so any one group of them may happen to rise.
 * Unless it does in every cycle, it counts only where the kind as a whole rises too. */
static bool judge_objects(const struct search *search, struct leak *leak)
{
    const struct growth *count = &leak->count, *bytes = &leak->bytes;
    if (count->sure_rate > 0)
        return is_beyond_chance(search, count) || search->count_rises;
    leak->count = (struct growth){0};
    return bytes->sure_rate > 0 &&
           (is_beyond_chance(search, bytes) || (search->bytes_rise && !bytes->falls));
}

/* Heap that is given back now and then is judged as noise is, and heap that never is, as objects
 * are. */
static bool judge_heap(const struct search *search, struct leak *leak, enum series_type type)
{
    if (leak->bytes.falls || type != SERIES_GROUP)
        leak->bytes = growth_measure(search->bytes, search->cycles, SERIES_NOISY);
    return leak->bytes.sure_rate > 0;
}

static bool measure(struct search *search, struct group *const *groups, guint count,
                    enum series_type type, struct leak *leak)
{
    if (count == 0 ||
        (count == 1 && (groups[0]->changes->len < 2 || !changes_late(search, groups[0]))))
        return false;
    sum(search, groups, count);
    *leak = (struct leak){
        .kind = groups[0]->kind,
        .count = growth_measure(search->counts, search->cycles, type),
        .bytes = growth_measure(search->bytes, search->cycles, type),
    };
    return leak->kind == KIND_HEAP ? judge_heap(search, leak, type) : judge_objects(search, leak);
}

static bool try_groups(struct search *search, struct group *const *groups, guint count,
                       enum series_type type)
{
    struct leak leak;
    if (!measure(search, groups, count, type, &leak))
        return false;
    leak.groups = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(leak.groups, groups[i]);
    leaks_sort_by_gain(search->recording, leak.groups);
    g_ptr_array_add(search->leaks, g_memdup2(&leak, sizeof(leak)));
    return true;
}

static const struct site *origin(const struct group *group)
{
    return group->caller ? group->caller : group->site;
}

static guint hash_origin(const void *key)
{
    const struct group *group = key;
    return g_direct_hash(origin(group)) * 31 + g_direct_hash(group->script);
}

static gboolean same_origin(const void *first, const void *second)
{
    const struct group *a = first, *b = second;
    return origin(a) == origin(b) && a->script == b->script;
}

/* The kind's groups, as an array for each site that changes in the second half. */
static GPtrArray *collect_sites(const struct search *search, enum kind kind)
{
    GPtrArray *sites = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_origin = g_hash_table_new(hash_origin, same_origin);
    FOR_EACH (struct group, group, search->recording->groups) {
        if (group->kind == kind && changes_late(search, group) &&
            !g_hash_table_contains(by_origin, group)) {
            g_ptr_array_add(sites, g_ptr_array_new());
            g_hash_table_insert(by_origin, group, sites->pdata[sites->len - 1]);
        }
    }
    FOR_EACH (struct group, group, search->recording->groups) {
        GPtrArray *site = group->kind == kind ? g_hash_table_lookup(by_origin, group) : NULL;
        if (site && !g_hash_table_contains(search->ignored, group))
            g_ptr_array_add(site, group);
    }
    return sites;
}

static bool rises_late(const struct search *search, const struct group *group)
{
    struct group_change before = {0};
    for (guint i = 0; i < group->changes->len; i++) {
        struct group_change change = g_array_index(group->changes, struct group_change, i);
        if (change.cycle > growth_window_index(search->cycles) &&
            (change.count > before.count || change.bytes > before.bytes))
            return true;
        before = change;
    }
    return false;
}

/* Whether the kind as a whole rises after warm-up, without the sites that only give back. */
static void weigh_kind(struct search *search, const GPtrArray *sites)
{
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    FOR_EACH (GPtrArray, site, sites) {
        bool rises = false;
        FOR_EACH (struct group, group, site)
            rises = rises || rises_late(search, group);
        if (rises)
            g_ptr_array_extend(active, site, NULL, NULL);
    }
    sum(search, (struct group **)active->pdata, active->len);
    search->count_rises =
        growth_measure(search->counts, search->cycles, SERIES_GROUP).late_rises > 0;
    search->bytes_rise = growth_measure(search->bytes, search->cycles, SERIES_GROUP).sure_rate > 0;
}

static void search_kind(struct search *search, enum kind kind)
{
    g_autoptr(GPtrArray) sites = collect_sites(search, kind);
    g_autoptr(GPtrArray) rest_of_kind = g_ptr_array_new();
    if (kind != KIND_HEAP)
        weigh_kind(search, sites);
    FOR_EACH (GPtrArray, site, sites) {
        /* Once a caller gets whole stacks, its blocks drift to new groups, which only seem to
         * grow. */
        struct leak whole;
        bool may_leak = kind != KIND_HEAP || measure(search, (struct group **)site->pdata,
                                                     site->len, SERIES_GROUP, &whole);
        g_autoptr(GPtrArray) rest = g_ptr_array_new();
        FOR_EACH (struct group, group, site)
            if (!may_leak || !try_groups(search, &group, 1, SERIES_GROUP))
                g_ptr_array_add(rest, group);
        if (rest->len < 2 ||
            !try_groups(search, (struct group **)rest->pdata, rest->len, SERIES_GROUP))
            g_ptr_array_extend(rest_of_kind, rest, NULL, NULL);
    }
    try_groups(search, (struct group **)rest_of_kind->pdata, rest_of_kind->len, SERIES_EXACT);
}

GPtrArray *leaks_find(const struct recording *recording, GHashTable *ignored)
{
    struct search search = {
        .recording = recording,
        .ignored = ignored,
        .leaks = g_ptr_array_new_with_free_func(destroy_leak),
        .cycles = recording->usable_cycles,
        .counts = g_new(int64_t, recording->usable_cycles),
        .bytes = g_new(int64_t, recording->usable_cycles),
    };
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (kind_metric(kind))
            search_kind(&search, kind);
    g_free(search.counts);
    g_free(search.bytes);
    return search.leaks;
}
