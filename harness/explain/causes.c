/* causes.c: see causes.h. */
#include "explain/causes.h"

#include "model/each.h"
#include "naming/owners.h"

#include <inttypes.h>

static void destroy_suspect(void *data)
{
    struct suspect *suspect = data;
    g_ptr_array_unref(suspect->holds);
    g_free(suspect);
}

static void destroy_cause(void *data)
{
    struct cause *cause = data;
    g_ptr_array_unref(cause->suspects);
    g_array_unref(cause->chain);
    g_free(cause);
}

static struct suspect *suspect_of(const struct causes *causes, const struct group *group)
{
    return group ? g_hash_table_lookup(causes->by_group, group) : NULL;
}

static struct suspect *leader(struct suspect *suspect)
{
    while (suspect->joined) {
        if (suspect->joined->joined)
            suspect->joined = suspect->joined->joined;
        suspect = suspect->joined;
    }
    return suspect;
}

static void join(struct suspect *one, struct suspect *other)
{
    if (other && one->leak->screen == other->leak->screen && leader(one) != leader(other))
        leader(one)->joined = leader(other);
}

/* Whether one line has a long-lived holder retain both, as when running an action keeps the action
 * and its node. */
static gboolean same_retain(const void *first, const void *second)
{
    const struct group *a = first, *b = second;
    return a->holder == b->holder && a->script == b->script && (a->script || a->site == b->site);
}

static guint hash_retain(const void *key)
{
    const struct group *hold = key;
    return g_direct_hash(hold->holder) + g_direct_hash(hold->script ? hold->script : hold->site);
}

static bool explains(const struct recording *recording, const struct group *hold,
                     const struct leak *leak)
{
    return (leak->screen ? group_as_of(hold, leak->seen_in) : leaks_gain(recording, hold)).count >
           0;
}

static void attach_evidence(struct causes *causes, const struct recording *recording)
{
    g_autoptr(GHashTable) by_retain = g_hash_table_new(hash_retain, same_retain);
    FOR_EACH (struct group, group, recording->groups) {
        struct suspect *suspect = suspect_of(causes, group->held);
        if (!suspect || group->kind != KIND_HOLD || !explains(recording, group, suspect->leak))
            continue;
        g_ptr_array_add(suspect->holds, group);
        join(suspect, suspect_of(causes, group->holder));
        if (group->site || group->script) {
            join(suspect, g_hash_table_lookup(by_retain, group));
            g_hash_table_insert(by_retain, group, suspect);
        }
    }

    g_autoptr(GHashTable) by_container = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct suspect, suspect, causes->suspects) {
        leaks_sort_by_gain(recording, suspect->holds);
        const struct group *group = suspect_group(suspect);
        join(suspect, suspect_of(causes, group->owner));
        if (group->dropped_by) {
            join(suspect, g_hash_table_lookup(by_container, group->dropped_by));
            g_hash_table_insert(by_container, group->dropped_by, suspect);
        }
    }
}

/* The user's own frames, if a library or an interpreter did the allocating. Otherwise NULL. */
static char *describe_own_line(const struct group *group)
{
    const struct site *script = group_script(group);
    const struct site_frame *own = owner_first_frame(group->site);
    GString *text = g_string_new("");
    for (int i = 0; script && i < script->count; i++)
        if (!owner_is_script_library(script, &script->frames[i]))
            g_string_append_printf(text, "%p %" PRIu64 " ", script->frames[i].file,
                                   script->frames[i].position);
    bool is_through_library = own && own > group->site->frames && !owner_is_runtime(own - 1);
    if (!script && is_through_library)
        for (const struct site_frame *at = own;
             at < MIN(own + 2, group->site->frames + group->site->count); at++)
            g_string_append_printf(text, "%p %" PRIu64 " ", at->file, at->position);
    return g_string_free(text, text->len == 0);
}

/* One line that calls a library can leak many things. Those with holders have stories of their
 * own. */
static void join_by_line(const struct causes *causes)
{
    g_autoptr(GHashTable) by_line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (struct suspect, suspect, causes->suspects) {
        bool is_alone = suspect->holds->len == 0 && suspect->leak->kind != KIND_TRACKED;
        char *line = is_alone ? describe_own_line(suspect_group(suspect)) : NULL;
        if (line) {
            join(suspect, g_hash_table_lookup(by_line, line));
            g_hash_table_insert(by_line, line, suspect);
        }
    }
}

/* What keeps the suspect alive. GL's own references do so only once it has been deleted. */
static GArray *links_of(const struct causes *causes, const struct suspect *suspect)
{
    GArray *links = g_array_new(FALSE, FALSE, sizeof(struct link));
    const struct group *group = suspect_group(suspect);
    FOR_EACH (struct group, hold, suspect->holds) {
        struct link link = {hold->holder, suspect_of(causes, hold->holder), hold};
        if (!hold->holder || hold->holder->kind == KIND_TRACKED ||
            hold->held->flags & GROUP_DELETED)
            g_array_append_val(links, link);
    }
    struct link owner = {group->owner, suspect_of(causes, group->owner), NULL};
    if ((owner.suspect || (kind_is_pooled(group->kind) && owner.holder)) && links->len == 0)
        g_array_append_val(links, owner);
    return links;
}

struct step {
    struct link link;
    int from; /* An earlier step, or -1 for the leak itself. */
};

/* Searches outwards, breadth first. The farthest holder that does not pile up itself should have
 * let go: nearer ones, such as caches, only keep what is still in use. Next is one that nothing
 * holds. Failing both, they hold each other. */
static void find_chain(const struct causes *causes, struct cause *cause)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_hash_table_add(seen, (void *)cause->main);
    int anchor = -1, root = -1;
    bool has_root = false;
    for (int at = -1; at < (int)steps->len; at++) {
        if (at >= 0 && !g_array_index(steps, struct step, at).link.suspect)
            continue;
        g_autoptr(GArray) links = links_of(
            causes, at < 0 ? cause->main : g_array_index(steps, struct step, at).link.suspect);
        if (links->len == 0 && !has_root) {
            root = at;
            has_root = true;
        }
        for (guint i = 0; i < links->len; i++) {
            struct step step = {g_array_index(links, struct link, i), at};
            if (!step.link.suspect)
                anchor = (int)steps->len;
            if (!step.link.suspect || g_hash_table_add(seen, (void *)step.link.suspect))
                g_array_append_val(steps, step);
        }
    }

    cause->is_cycle = anchor < 0 && !has_root;
    int end = cause->is_cycle ? (int)steps->len - 1 : anchor >= 0 ? anchor : root;
    for (int at = end; at >= 0; at = g_array_index(steps, struct step, at).from)
        g_array_prepend_val(cause->chain, g_array_index(steps, struct step, at).link);
}

static bool is_owned_by_leaking_context(const struct cause *cause)
{
    return cause->chain->len > 0 &&
           !g_array_index(cause->chain, struct link, cause->chain->len - 1).hold;
}

/* Has the finding be about the outermost thing that piles up. */
static void move_outwards(struct cause *cause)
{
    while (cause->chain->len > 0 && g_array_index(cause->chain, struct link, 0).suspect &&
           !(cause->is_cycle && cause->chain->len == 1)) {
        cause->main = g_array_index(cause->chain, struct link, 0).suspect;
        g_array_remove_index(cause->chain, 0);
    }
}

static int compare_costs(double bytes, const struct leak *leak, double other_bytes,
                         const struct leak *other)
{
    if (bytes != other_bytes)
        return bytes < other_bytes ? 1 : -1;
    if (leak->kind != other->kind)
        return (int)leak->kind - (int)other->kind;
    return (leak->count.rate < other->count.rate) - (leak->count.rate > other->count.rate);
}

static int compare_suspects(const void *first, const void *second)
{
    const struct leak *a = (*(struct suspect *const *)first)->leak;
    const struct leak *b = (*(struct suspect *const *)second)->leak;
    return compare_costs(a->bytes.rate, a, b->bytes.rate, b);
}

static int compare_causes(const void *first, const void *second)
{
    const struct cause *a = *(struct cause *const *)first, *b = *(struct cause *const *)second;
    return compare_costs(a->cost, a->main->leak, b->cost, b->main->leak);
}

/* Heap beside other things is only their host side, and device memory is where a resource lies. */
static bool only_backs(const struct leak *leak, const struct leak *other)
{
    if (leak->kind == KIND_DEVICE_MEMORY)
        return kind_is_in_gpu_bytes(other->kind) && other->bytes.rate > 0;
    return leak->kind == KIND_HEAP && other->kind != KIND_HEAP;
}

static void gather_causes(struct causes *causes)
{
    g_autoptr(GHashTable) by_leader = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct suspect, suspect, causes->suspects) {
        struct cause *cause = g_hash_table_lookup(by_leader, leader(suspect));
        if (!cause) {
            cause = g_new0(struct cause, 1);
            cause->main = suspect;
            cause->suspects = g_ptr_array_new();
            cause->chain = g_array_new(FALSE, FALSE, sizeof(struct link));
            g_ptr_array_add(causes->list, cause);
            g_hash_table_insert(by_leader, leader(suspect), cause);
        }
        g_ptr_array_add(cause->suspects, suspect);
        cause->cost += suspect->leak->bytes.rate;
        if (only_backs(cause->main->leak, suspect->leak))
            cause->main = suspect;
    }
    FOR_EACH (struct cause, cause, causes->list)
        FOR_EACH (struct suspect, suspect, cause->suspects)
            if (!only_backs(suspect->leak, cause->main->leak))
                cause->bytes_per_cycle += suspect->leak->bytes.rate;
}

void causes_init(struct causes *causes, const struct recording *recording, const GPtrArray *leaks)
{
    *causes = (struct causes){
        .list = g_ptr_array_new_with_free_func(destroy_cause),
        .suspects = g_ptr_array_new_with_free_func(destroy_suspect),
        .by_group = g_hash_table_new(NULL, NULL),
    };
    FOR_EACH (struct leak, leak, leaks) {
        struct suspect *suspect = g_new(struct suspect, 1);
        *suspect = (struct suspect){leak, g_ptr_array_new(), NULL};
        g_ptr_array_add(causes->suspects, suspect);
        FOR_EACH (struct group, group, leak->groups)
            g_hash_table_insert(causes->by_group, group, suspect);
    }
    g_ptr_array_sort(causes->suspects, compare_suspects);
    attach_evidence(causes, recording);
    join_by_line(causes);
    gather_causes(causes);
    FOR_EACH (struct cause, cause, causes->list) {
        find_chain(causes, cause);
        if (cause->bytes_per_cycle == 0 || is_owned_by_leaking_context(cause))
            move_outwards(cause);
    }
    g_ptr_array_sort(causes->list, compare_causes);
}

void causes_finish(struct causes *causes)
{
    g_ptr_array_unref(causes->list);
    g_ptr_array_unref(causes->suspects);
    g_hash_table_unref(causes->by_group);
}
