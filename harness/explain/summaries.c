/* summaries.c: see summaries.h. */
#include "explain/summaries.h"

#include "model/changes.h"
#include "model/cycles.h"
#include "model/each.h"
#include "naming/objects.h"

#include <string.h>

enum {
    MAX_VARIANTS_PER_FUNCTION = 200,
    MAX_HASHES = 16,
    INVENTORY_ROWS = 20,
};

/* What the groups of one stack share. */
struct origin {
    char *function, *from, *place, *lines;
};

struct catalogue {
    struct stacks *stacks;
    GHashTable *origins; /* Group -> its stack's. */
    GPtrArray *list;
    GTree *entries;       /* Of the list's summaries. */
    GHashTable *members;  /* Summary -> its groups. */
    GHashTable *variants; /* Function -> how many entries it has. */
};

static int compare_summaries(const void *a, const void *b)
{
    return group_summary_compare(a, b);
}

static struct catalogue start_catalogue(struct stacks *stacks, GHashTable *origins, GPtrArray *list)
{
    return (struct catalogue){
        stacks,
        origins,
        list,
        g_tree_new(compare_summaries),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

/* Returns its members. */
static GHashTable *finish_catalogue(struct catalogue *catalogue)
{
    g_tree_unref(catalogue->entries);
    g_hash_table_unref(catalogue->variants);
    return catalogue->members;
}

struct group_change summaries_settled(const struct recording *recording, const struct group *group)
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

char *summaries_hash_lines(const GPtrArray *own_stack)
{
    g_autoptr(GString) text = g_string_new("");
    guint first = stack_first_telling(own_stack);
    for (guint i = first; i < MIN(own_stack->len, first + STACK_NAMED_CALLERS); i++) {
        const struct frame *frame = own_stack->pdata[i];
        g_auto(GStrv) lines = g_strsplit(frame->source ? frame->source : "", "\n", -1);
        if (frame->source)
            g_string_append(text, g_strstrip(lines[frame->line - frame->source_line]));
    }
    return text->len ? g_strdup_printf("%08x", g_str_hash(text->str)) : NULL;
}

static void destroy_origin(void *data)
{
    struct origin *origin = data;
    g_free(origin->function);
    g_free(origin->from);
    g_free(origin->place);
    g_free(origin->lines);
    g_free(origin);
}

static const struct origin *origin_of(struct catalogue *catalogue, const struct group *group)
{
    struct origin *origin = g_hash_table_lookup(catalogue->origins, group);
    if (origin)
        return origin;
    g_autoptr(GPtrArray) stack = stacks_own(catalogue->stacks, group);
    origin = g_new(struct origin, 1);
    *origin = (struct origin){stacks_function(catalogue->stacks, group), stack_callers(stack),
                              stack_place(stack), summaries_hash_lines(stack)};
    g_hash_table_insert(catalogue->origins, (void *)group, origin);
    return origin;
}

static void add_hash(struct group_summary *summary, const char *hash)
{
    if (!hash || (summary->lines && strstr(summary->lines, hash)))
        return;
    g_autofree char *before = summary->lines;
    summary->lines = before ? g_strconcat(before, " ", hash, NULL) : g_strdup(hash);
}

static struct group_summary *obtain(struct catalogue *catalogue, struct group_summary key)
{
    struct group_summary *summary = g_tree_lookup(catalogue->entries, &key);
    if (summary)
        return summary;
    /* Numbered labels and streamed sizes would make the baseline as long as the run. */
    g_autofree char *function = g_strconcat(key.metric, key.function, key.from, NULL);
    int variants = GPOINTER_TO_INT(g_hash_table_lookup(catalogue->variants, function));
    if (variants >= MAX_VARIANTS_PER_FUNCTION && (key.label || key.what))
        return obtain(catalogue,
                      (struct group_summary){key.metric, key.function, .from = key.from});
    g_hash_table_insert(catalogue->variants, g_steal_pointer(&function),
                        GINT_TO_POINTER(variants + 1));
    summary = group_summaries_add(catalogue->list, &key);
    g_tree_insert(catalogue->entries, summary, summary);
    g_hash_table_insert(catalogue->members, summary, g_ptr_array_new());
    return summary;
}

/* Small heap blocks have a whole stack only if their caller happened to grow, and a descriptor's
 * label differs from machine to machine. */
static struct group_summary *add_group(struct catalogue *catalogue, const struct group *group,
                                       struct group_change level, int64_t peak_bytes)
{
    bool is_small = group->kind == KIND_HEAP && level.bytes < level.count * HEAP_LARGE_BYTES;
    const struct origin *origin = origin_of(catalogue, group);
    g_autofree char *caller =
        is_small ? stacks_function(catalogue->stacks,
                                   &(struct group){.site = group->caller, .script = group->script})
                 : NULL;
    g_autofree char *what = naming_group(group);
    struct group_summary *summary = obtain(
        catalogue,
        (struct group_summary){.metric = (char *)metric_infos[kind_metric(group->kind)].name,
                               .function = is_small ? caller : origin->function,
                               .from = is_small ? NULL : origin->from,
                               .label = kind_is_gpu(group->kind) ? (char *)group->label : NULL,
                               .what = what,
                               .place = origin->place});
    summary->count += level.count;
    summary->bytes += level.bytes;
    GPtrArray *members = g_hash_table_lookup(catalogue->members, summary);
    /* Two screens are not open at once. */
    bool is_beside =
        members->len == 0 || ((const struct group *)members->pdata[0])->screen == group->screen;
    summary->peak_bytes =
        is_beside ? summary->peak_bytes + peak_bytes : MAX(summary->peak_bytes, peak_bytes);
    g_ptr_array_add(members, (void *)group);
    if (members->len <= MAX_HASHES)
        add_hash(summary, origin->lines);
    return summary;
}

/* Naming thousands of small heap sites would take longer than the run. */
static bool is_worth_naming(const struct group *group, struct group_change level)
{
    const struct kind_info *info = &kind_infos[group->kind];
    if (info->family == FAMILY_PROCESS)
        return info->count_metric ? level.count > 0 : level.bytes >= CHANGE_LEAST_BYTES;
    return info->family == FAMILY_GPU && (level.count > 0 || group->peak_bytes > 0);
}

static int largest_first(const void *first, const void *second)
{
    const struct group_summary *a = *(struct group_summary *const *)first,
                               *b = *(struct group_summary *const *)second;
    return a->bytes != b->bytes ? (a->bytes < b->bytes ? 1 : -1) : group_summary_compare(a, b);
}

static void add_inventory(struct result *result, const struct recording *recording,
                          struct stacks *stacks, GHashTable *origins)
{
    struct catalogue catalogue = start_catalogue(stacks, origins, result->inventory);
    FOR_EACH (struct group, group, recording->groups) {
        struct group_change level = group_as_of(group, recording->usable_cycles - 1);
        if (level.bytes > 0 && is_worth_naming(group, level))
            add_group(&catalogue, group, level, 0);
    }
    g_hash_table_unref(finish_catalogue(&catalogue));
    g_ptr_array_sort(result->inventory, largest_first);
    g_ptr_array_set_size(result->inventory, MIN((int)result->inventory->len, INVENTORY_ROWS));
    FOR_EACH (struct group_summary, summary, result->inventory)
        g_clear_pointer(&summary->lines, g_free);
}

GHashTable *summaries_add(struct result *result, const struct recording *recording,
                          const struct judgement *judgement, struct stacks *stacks)
{
    g_autoptr(GHashTable) origins =
        g_hash_table_new_full(group_hash_stack, group_same_stack, NULL, destroy_origin);
    add_inventory(result, recording, stacks, origins);
    struct catalogue catalogue = start_catalogue(stacks, origins, result->groups);
    FOR_EACH (struct group, group, recording->groups) {
        struct group_change level = summaries_settled(recording, group);
        /* How large a leak has grown depends on the length of the run. */
        if (is_worth_naming(group, level) && !g_hash_table_contains(judgement->ignored, group) &&
            !g_hash_table_contains(judgement->leaks.by_group, group))
            add_group(&catalogue, group, level, group->peak_bytes)->driven |=
                group->driven_cycles * 2 >= recording->usable_cycles;
    }
    group_summaries_sort(result->groups);
    return finish_catalogue(&catalogue);
}
