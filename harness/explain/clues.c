/* clues.c: see clues.h. */
#include "explain/clues.h"

#include "model/cycles.h"
#include "model/each.h"
#include "naming/objects.h"

/* Of the clues of that sort about any of the groups, the one that is noted most often. */
static const struct group *find_clue(const struct recording *recording, enum group_flag sort,
                                     GPtrArray *groups)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct group, group, groups)
        g_hash_table_add(wanted, group);
    const struct group *best = NULL;
    int64_t most = 0;
    FOR_EACH (struct group, clue, recording->groups) {
        if (clue->kind != KIND_CLUE || !(clue->flags & sort) ||
            !g_hash_table_contains(wanted, clue->held))
            continue;
        int64_t count = group_as_of(clue, recording->usable_cycles - 1).count;
        if (count > most) {
            best = clue;
            most = count;
        }
    }
    return best;
}

static char *describe_vacated(const struct group *clue, const char *remedy, struct stacks *stacks,
                              GPtrArray *blamed)
{
    stacks_fill(stacks, clue, blamed);
    g_autofree char *resource = naming_group(clue->holder), *place = stacks_place(stacks, clue);
    return g_strdup_printf(
        "the %s that lay in it is destroyed (%s), which does not free its memory: %s", resource,
        place, remedy);
}

static char *describe_pooled(const struct group *group, const struct recording *recording,
                             struct stacks *stacks, GPtrArray *blamed)
{
    if (group->kind == KIND_DESCRIPTOR_SET)
        return g_strdup(
            group->owner->flags & GROUP_RESET_ONLY
                ? "the sets never go back to their pool, which only vkResetDescriptorPool can "
                  "empty; an engine that does so once the pool is full passes a longer run"
                : "the sets never go back to their pool: call vkFreeDescriptorSets, or reset the "
                  "pool");
    g_autoptr(GPtrArray) pool = g_ptr_array_new();
    g_ptr_array_add(pool, group->owner);
    const struct group *reset = find_clue(recording, GROUP_POOL_RESET, pool);
    if (!reset)
        return g_strdup("command buffers last as long as their pool: use them again, or call "
                        "vkFreeCommandBuffers");
    stacks_fill(stacks, reset, blamed);
    g_autofree char *place = stacks_place(stacks, reset);
    return g_strdup_printf("vkResetCommandPool (%s) empties the pool's command buffers, but does "
                           "not free them: use them again, or call vkFreeCommandBuffers",
                           place);
}

char *clues_hint(const struct cause *cause, const struct recording *recording,
                 struct stacks *stacks, GPtrArray *blamed)
{
    const struct group *group = suspect_group(cause->main);
    if (group->flags & GROUP_ORPHANED && group->owner)
        return g_strdup_printf("it is still there when its %s is destroyed, which does not free it",
                               group->owner->kind == KIND_INSTANCE ? "instance" : "device");
    if (group->flags & GROUP_RETIRED)
        return g_strdup("it was passed as oldSwapchain, which retires it but does not destroy it: "
                        "call vkDestroySwapchainKHR too");
    if (kind_is_pooled(group->kind) && group->owner)
        return describe_pooled(group, recording, stacks, blamed);
    if (group->kind != KIND_DEVICE_MEMORY || cause->main->holds->len > 0)
        return NULL;
    const struct group *clue = find_clue(recording, GROUP_VACATED, cause->main->leak->groups);
    return clue && clue->holder
               ? describe_vacated(clue, "call vkFreeMemory, or the allocator's own function",
                                  stacks, blamed)
               : NULL;
}

/* Places a cycle, or 0 unless each cycle after the warm-up added some. */
static double steady_rate(const struct recording *recording, const struct group *clue)
{
    int cycles = recording->usable_cycles, first = cycles_of_warm_up(cycles);
    for (int cycle = first; cycle < cycles; cycle++)
        if (group_as_of(clue, cycle).count <= group_as_of(clue, cycle - 1).count)
            return 0;
    return (double)leaks_gain(recording, clue).count / (cycles - first);
}

void clues_add_finding(struct result *result, const struct recording *recording,
                       struct stacks *stacks)
{
    const struct metric_result *rss = result_metric(result, METRIC_RSS_BYTES);
    const struct metric_result *memory = result_metric(result, METRIC_MEMORY_ALLOCATIONS);
    if (!rss || !metric_is_judged(rss) || !memory || memory->per_cycle > 0 ||
        result->ignored->len > 0 ||
        (rss->verdict != VERDICT_LEAK && result->verdict != VERDICT_PASS))
        return;
    const struct group *worst = NULL;
    double worst_rate = 0;
    FOR_EACH (struct group, clue, recording->groups) {
        double rate = clue->kind == KIND_CLUE && clue->holder ? steady_rate(recording, clue) : 0;
        if (rate > 0 &&
            (!worst || rate * (double)clue->width > worst_rate * (double)worst->width)) {
            worst = clue;
            worst_rate = rate;
        }
    }
    if (!worst || !worst->holder)
        return;
    struct finding *finding = findings_append(result->findings);
    finding->verdict = result->verdict;
    finding->metric = g_strdup(rss->name);
    finding->what = g_strdup("place in a block of device memory");
    finding->label = g_strdup(worst->holder->label);
    finding->per_cycle = worst_rate;
    finding->bytes_per_cycle = worst_rate * (double)worst->width;
    finding->since_cycle = g_array_index(worst->changes, struct group_change, 0).cycle + 1;
    finding->decided_by = g_strdup("nothing is ever bound there again");
    stacks_fill_finding(stacks, worst->holder, finding);
    finding->hint =
        describe_vacated(worst, "give the place back to its allocator", stacks, finding->hint_at);
}
