/* census.c: see census.h. */
#include "run/census.h"

#include <string.h>

/* Numbered files would otherwise make a group each. */
enum { MAX_LABELLED_GROUPS = 4096 };

struct tally {
    struct group *group;
    int64_t count, bytes;
};

struct member {
    struct identity identity;
    struct tally *tally;
    int64_t bytes;
    int born, seen;
};

static guint hash_identity(const void *key)
{
    const struct identity *identity = key;
    return (identity->owner * 31 + identity->kind) * 1000003 + identity->id +
           (guint)identity->detail;
}

static gboolean same_identity(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct identity)) == 0;
}

static guint hash_group(const void *key)
{
    const struct group *group = key;
    return g_direct_hash(group->site) * 31 + g_direct_hash(group->label);
}

static gboolean same_group(const void *first, const void *second)
{
    const struct group *a = first, *b = second;
    return a->kind == b->kind && a->site == b->site && a->label == b->label;
}

void census_init(struct census *census, struct recording *recording)
{
    *census = (struct census){
        .recording = recording,
        .living = g_hash_table_new_full(hash_identity, same_identity, g_free, NULL),
        .groups = g_hash_table_new_full(hash_group, same_group, NULL, g_free),
    };
}

void census_finish(struct census *census)
{
    g_hash_table_unref(census->living);
    g_hash_table_unref(census->groups);
}

bool census_recall(struct census *census, struct identity identity)
{
    struct member *member = g_hash_table_lookup(census->living, &identity);
    if (member)
        member->seen = census->recording->measured->cycles;
    return member;
}

static struct tally *tally_of(struct census *census, enum kind kind, const struct site *site,
                              const char *label)
{
    bool has_room = g_hash_table_size(census->groups) < MAX_LABELLED_GROUPS;
    g_autofree char *valid = label && has_room ? g_utf8_make_valid(label, -1) : NULL;
    struct group key = {kind, .site = site,
                        .label = recording_intern_text(census->recording, valid)};
    struct tally *tally = g_hash_table_lookup(census->groups, &key);
    if (!tally) {
        tally = g_new0(struct tally, 1);
        tally->group = recording_add_group(census->recording, kind);
        tally->group->site = key.site;
        tally->group->label = key.label;
        g_hash_table_insert(census->groups, tally->group, tally);
    }
    return tally;
}

void census_admit(struct census *census, struct identity identity, const struct site *site,
                  const char *label, int64_t bytes)
{
    int cycle = census->recording->measured->cycles;
    struct member member = {identity, tally_of(census, identity.kind, site, label),
                            recording_clamp(bytes), cycle, cycle};
    member.tally->count++;
    member.tally->bytes += member.bytes;
    g_hash_table_add(census->living, g_memdup2(&member, sizeof(member)));
}

void census_close(struct census *census, struct totals *totals)
{
    int cycle = census->recording->measured->cycles;
    GHashTableIter each;
    g_hash_table_iter_init(&each, census->living);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        const struct member *member = key;
        if (member->seen == cycle)
            continue;
        member->tally->count--;
        member->tally->bytes -= member->bytes;
        group_record_death(member->tally->group,
                           (struct group_death){cycle, member->born, 1, member->bytes});
        g_hash_table_iter_remove(&each);
    }
    g_hash_table_iter_init(&each, census->groups);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const struct tally *tally = value;
        group_record(tally->group, cycle, tally->count, tally->bytes);
        totals_add(totals, tally->group->kind, tally->count, tally->bytes);
    }
}
