/* retention.c: see retention.h. docs/screens.md gives the rule in words. */
#include "judge/retention.h"

#include "model/each.h"
#include "model/screen.h"

#include <inttypes.h>

/* The greatest ages at which one stack's objects have died. One alone may be chance. */
struct lives {
    int longest, next;
};

struct evidence {
    const struct recording *recording;
    GHashTable *lives;      /* By stack. */
    GHashTable *late_calls; /* Those whose objects went one cycle late, and when. */
    GHashTable *misses;     /* Group -> a delete that missed its objects. */
};

/* The last mark at which the group tells anything. A suite may tear its context down between two
 * sets of tests, which frees all that the first has left. */
static int last_cycle(const struct recording *recording, const struct group *group)
{
    int last = recording->usable_cycles - 1;
    if (!recording->measured->one_pass || !group->owner || group->changes->len == 0)
        return last;
    int first = g_array_index(group->changes, struct group_change, 0).cycle;
    for (guint i = 0; i < group->owner->deaths->len; i++) {
        struct group_death death = g_array_index(group->owner->deaths, struct group_death, i);
        if (death.cycle > first && death.born <= first)
            return MIN(death.cycle - 1, last);
    }
    return last;
}

static char *name_call(const struct group *group, int cycle)
{
    struct site_frame call =
        group->site && group->site->count ? group->site->frames[0] : (struct site_frame){0};
    return g_strdup_printf("%d %p %" PRIu64 " %d", group->kind, call.file, call.position, cycle);
}

static int age_at(struct group_death death, int last)
{
    return death.cycle <= last ? death.cycle - death.born : 0;
}

static void weigh_deaths(struct evidence *evidence, const struct group *group)
{
    struct lives *lives = g_hash_table_lookup(evidence->lives, group);
    if (!lives)
        g_hash_table_insert(evidence->lives, (void *)group, lives = g_new0(struct lives, 1));
    int last = last_cycle(evidence->recording, group);
    for (guint i = 0; i < group->deaths->len; i++) {
        struct group_death death = g_array_index(group->deaths, struct group_death, i);
        int age = age_at(death, last);
        *lives =
            (struct lives){MAX(lives->longest, age), MAX(lives->next, MIN(lives->longest, age))};
        if (age == 1 && death.cycle == last)
            g_hash_table_add(evidence->late_calls, name_call(group, last));
    }
}

/* How many of the last cycles made objects that may yet be deleted. A collection can be late. */
static int count_young_cycles(const struct evidence *evidence, const struct group *group, int last)
{
    const struct lives *lives = g_hash_table_lookup(evidence->lives, group);
    int life = lives->next;
    for (guint i = 0; i < group->deaths->len; i++)
        life = MAX(life, age_at(g_array_index(group->deaths, struct group_death, i), last));
    if (life)
        return 2 * life;
    /* The last of a suite's tests has a stack that no other has shown anything about. */
    g_autofree char *call = name_call(group, last);
    return g_hash_table_contains(evidence->late_calls, call);
}

static struct group_change count_old(const struct group *group, int last, int young_cycles)
{
    int latest_birth = last - young_cycles;
    struct group_change old = group_as_of(group, latest_birth), all = group_as_of(group, last);
    for (guint i = 0; i < group->deaths->len; i++) {
        struct group_death death = g_array_index(group->deaths, struct group_death, i);
        if (death.born <= latest_birth && death.cycle > latest_birth && death.cycle <= last) {
            old.count = recording_clamp(old.count - death.count);
            old.bytes = recording_clamp(old.bytes - death.bytes);
        }
    }
    return (struct group_change){last, MIN(old.count, all.count),
                                 MAX(MIN(old.bytes, all.bytes), 0)};
}

static void add_retained(struct judgement *judgement, const struct evidence *evidence,
                         struct group *group, struct screen *screen)
{
    int last = last_cycle(evidence->recording, group);
    if (group_as_of(group, last).count <= 0)
        return;
    struct group_change old = count_old(group, last, count_young_cycles(evidence, group, last));
    if (old.count <= 0)
        return;
    struct leak *leak = leaks_append(
        judgement->retained, &(struct leak){
                                 .kind = group->kind,
                                 .count.rate = (double)old.count,
                                 .bytes.rate = (double)old.bytes,
                                 .groups = g_ptr_array_new(),
                                 .missed_delete = g_hash_table_lookup(evidence->misses, group),
                                 .screen = screen,
                                 .seen_in = last,
                             });
    g_ptr_array_add(leak->groups, group);
    if (kind_is_gpu(group->kind))
        screen->retained_objects = recording_clamp(screen->retained_objects + old.count);
    if (kind_is_in_gpu_bytes(group->kind))
        screen->retained_bytes = recording_clamp(screen->retained_bytes + old.bytes);
}

void retention_find(struct judgement *judgement, const struct recording *recording)
{
    if (judgement->result->screens->len == 0)
        return;
    g_autoptr(GHashTable) screens = screens_by_name(judgement->result->screens);
    g_autoptr(GHashTable) lives =
        g_hash_table_new_full(group_hash_stack, group_same_stack, NULL, g_free);
    g_autoptr(GHashTable) late_calls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) misses = g_hash_table_new(NULL, NULL);
    struct evidence evidence = {recording, lives, late_calls, misses};
    FOR_EACH (struct group, group, recording->groups) {
        if (group->screen)
            weigh_deaths(&evidence, group);
        if (group->kind == KIND_MISTAKE && group->name)
            g_hash_table_insert(misses, group->held, group);
    }
    FOR_EACH (struct group, group, recording->groups) {
        struct screen *screen = group->screen ? g_hash_table_lookup(screens, group->screen) : NULL;
        if (screen && kind_metric(group->kind) &&
            !g_hash_table_contains(judgement->ignored, group) &&
            !g_hash_table_contains(judgement->leaks.by_group, group))
            add_retained(judgement, &evidence, group, screen);
    }
}
