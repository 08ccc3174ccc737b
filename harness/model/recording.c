/* recording.c: a recording's lifetime, and its groups' series. */
#include "model/recording.h"

#include "model/metric.h"

#include <string.h>

static void destroy_group(void *data)
{
    struct group *group = data;
    g_array_unref(group->changes);
    g_array_unref(group->deaths);
    g_bytes_unref(group->pixels);
    g_free(group);
}

static guint hash_site(const void *key)
{
    const struct site *site = key;
    guint hash = 0;
    for (int i = 0; i < site->count; i++)
        hash = hash * 1000003 + (guint)site->frames[i].position;
    return hash;
}

static gboolean sites_equal(const void *first, const void *second)
{
    const struct site *a = first, *b = second;
    return a->count == b->count && memcmp(a->frames, b->frames, a->count * sizeof(*a->frames)) == 0;
}

struct recording *recording_create(const char *name)
{
    struct recording *recording = g_new0(struct recording, 1);
    recording->measured = result_create(name);
    for (int id = METRIC_NONE + 1; id < METRIC_COUNT; id++)
        if (!(metric_infos[id].flags & METRIC_OCCASIONAL))
            result_add_metric(recording->measured, metric_infos[id].name);
    recording->allocated_rss = g_array_new(FALSE, FALSE, sizeof(int64_t));
    recording->groups = g_ptr_array_new_with_free_func(destroy_group);
    recording->strings = g_string_chunk_new(4096);
    recording->sites = g_hash_table_new_full(hash_site, sites_equal, g_free, NULL);
    recording->symbols = stack_create();
    return recording;
}

void recording_destroy(struct recording *recording)
{
    if (!recording)
        return;
    result_destroy(recording->measured);
    g_array_unref(recording->allocated_rss);
    g_ptr_array_unref(recording->groups);
    g_string_chunk_free(recording->strings);
    g_hash_table_unref(recording->sites);
    g_ptr_array_unref(recording->symbols);
    g_free(recording);
}

struct group *recording_add_group(struct recording *recording, enum kind kind)
{
    struct group *group = g_new0(struct group, 1);
    group->kind = kind;
    group->changes = g_array_new(FALSE, FALSE, sizeof(struct group_change));
    group->deaths = g_array_new(FALSE, FALSE, sizeof(struct group_death));
    g_ptr_array_add(recording->groups, group);
    return group;
}

const char *recording_intern_text(struct recording *recording, const char *text)
{
    return text && *text ? g_string_chunk_insert_const(recording->strings, text) : NULL;
}

int64_t recording_clamp(int64_t figure)
{
    const int64_t limit = (int64_t)1 << 44;
    return CLAMP(figure, -limit, limit);
}

const struct site *recording_intern_site(struct recording *recording, struct site *site)
{
    const struct site *known = g_hash_table_lookup(recording->sites, site);
    if (known) {
        g_free(site);
        return known;
    }
    g_hash_table_add(recording->sites, site);
    return site;
}

guint group_hash_stack(const void *group)
{
    const struct group *own = group;
    return g_direct_hash(own->site) * 31 + g_direct_hash(own->script);
}

gboolean group_same_stack(const void *one, const void *other)
{
    const struct group *a = one, *b = other;
    return a->kind == b->kind && a->site == b->site && a->script == b->script;
}

struct group_change group_as_of(const struct group *group, int cycle)
{
    for (guint i = group->changes->len; i-- > 0;)
        if (g_array_index(group->changes, struct group_change, i).cycle <= cycle)
            return g_array_index(group->changes, struct group_change, i);
    return (struct group_change){0};
}

void group_record(struct group *group, int cycle, int64_t count, int64_t bytes)
{
    struct group_change last = group_as_of(group, cycle), change = {cycle, count, bytes};
    if (last.count != count || last.bytes != bytes)
        g_array_append_val(group->changes, change);
}

void group_record_death(struct group *group, struct group_death death)
{
    GArray *deaths = group->deaths;
    struct group_death *last =
        deaths->len ? &g_array_index(deaths, struct group_death, deaths->len - 1) : NULL;
    if (!last || last->cycle != death.cycle || last->born != death.born) {
        g_array_append_vals(deaths, &(struct group_death){death.cycle, death.born, 0, 0}, 1);
        last = &g_array_index(deaths, struct group_death, deaths->len - 1);
    }
    last->count = recording_clamp(last->count + recording_clamp(MAX(death.count, 0)));
    last->bytes = recording_clamp(last->bytes + recording_clamp(MAX(death.bytes, 0)));
}

void group_accumulate(const struct group *group, int cycles, int64_t *counts, int64_t *bytes)
{
    const struct group_change *changes = (const void *)group->changes->data;
    for (guint i = 0; i < group->changes->len; i++) {
        int end = i + 1 < group->changes->len ? MIN(changes[i + 1].cycle, cycles) : cycles;
        for (int cycle = changes[i].cycle; (changes[i].count || changes[i].bytes) && cycle < end;
             cycle++) {
            counts[cycle] += changes[i].count;
            bytes[cycle] += changes[i].bytes;
        }
    }
}
