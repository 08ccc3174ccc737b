/* schedules.c: see schedules.h. */
#include "schedules.h"

#include "model/cycles.h"
#include "model/each.h"

enum { USUAL_SIZE = 48 << 10, STACKS_FROM_CYCLE = 4 };

GArray *schedule_create(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct life));
}

void schedule_add(GArray *schedule, int count, struct life life)
{
    life.size = life.size ? life.size : USUAL_SIZE;
    for (int i = 0; i < count; i++)
        g_array_append_val(schedule, life);
}

static const struct site *site_of(struct recording *recording, int stack, int line)
{
    struct site *site = g_malloc0(sizeof(*site) + sizeof(*site->frames));
    site->count = 1;
    char name[16];
    g_snprintf(name, sizeof(name), "make_%d", stack);
    site->frames[0] = (struct site_frame){recording_intern_text(recording, "game"), NULL,
                                          .position = 100 * (stack + 2) + line};
    if (!g_hash_table_contains(recording->sites, site))
        stack_add_copy(recording->symbols, &(struct frame){.function = name,
                                                           .module = "game",
                                                           .offset = site->frames[0].position});
    return recording_intern_site(recording, site);
}

/* Textures are told apart by size. Heap blocks have only their caller at first. */
static struct group *group_of(struct recording *recording, enum resource resource, struct life life)
{
    bool is_heap = resource == AS_HEAP;
    const struct site *caller = is_heap ? site_of(recording, -1, 0) : NULL;
    const struct site *site = is_heap && life.born < STACKS_FROM_CYCLE
                                  ? caller
                                  : site_of(recording, life.stack, life.line);
    uint64_t width = is_heap ? 0 : (uint64_t)life.size;
    FOR_EACH (struct group, group, recording->groups)
        if (group->site == site && group->width == width)
            return group;
    struct group *group = recording_add_group(recording, is_heap ? KIND_HEAP : KIND_TEXTURE);
    group->site = site;
    group->caller = caller;
    group->width = width;
    return group;
}

static void change(struct group *group, int cycle, int64_t count, int64_t bytes)
{
    struct group_change now = group_as_of(group, cycle);
    if (group->changes->len > 0 && now.cycle == cycle)
        g_array_set_size(group->changes, group->changes->len - 1);
    group_record(group, cycle, now.count + count, now.bytes + bytes);
}

static void sample(struct recording *recording, enum resource resource, struct group_change total)
{
    FOR_EACH (struct metric_result, metric, recording->measured->metrics) {
        enum measure measure =
            kind_feeds(resource == AS_HEAP ? KIND_HEAP : KIND_TEXTURE, metric_id(metric->name));
        if (resource == AS_GAUGE)
            measure = metric->info->source == SOURCE_GAUGE ? MEASURE_COUNT : MEASURE_NONE;
        int64_t value = measure == MEASURE_COUNT ? total.count : measure ? total.bytes : 0;
        g_array_append_val(metric->samples, value);
        g_array_append_val(metric->peaks, value);
    }
    g_array_append_val(recording->allocated_rss, (int64_t){0});
}

struct recording *schedule_record(const GArray *schedule, enum resource resource, int cycles)
{
    struct recording *recording = recording_create("made-up");
    recording->measured->cycles = recording->usable_cycles = cycles;
    if (resource == AS_GAUGE)
        result_add_metric(recording->measured, "things");
    struct group_change total = {0};
    for (int cycle = 0; cycle < cycles; cycle++) {
        for (guint i = 0; i < schedule->len; i++) {
            struct life life = g_array_index(schedule, struct life, i);
            int sign = (life.born == cycle + 1) - (life.died == cycle + 1);
            total.count += sign;
            total.bytes += sign * life.size;
            if (sign == 0 || resource == AS_GAUGE)
                continue;
            struct group *group = group_of(recording, resource, life);
            change(group, cycle, sign, sign * life.size);
            if (sign < 0)
                group_record_death(group, (struct group_death){cycle, life.born - 1, 1, life.size});
        }
        sample(recording, resource, total);
    }
    return recording;
}

struct result *schedule_result(const struct recording *recording, const struct workload *workload,
                               const struct baseline *baseline, bool *in_doubt)
{
    struct stacks stacks;
    stacks_init(&stacks, recording);
    struct judgement judgement;
    judgement_init(&judgement, recording, workload, baseline, &stacks);
    struct result *result = g_steal_pointer(&judgement.result);
    if (in_doubt)
        *in_doubt = judgement.in_doubt;
    judgement_finish(&judgement);
    stacks_finish(&stacks);
    return result;
}

enum verdict schedule_judge(const GArray *schedule, enum resource resource, int max_cycles,
                            int *cycles)
{
    struct workload *workload = workload_create();
    enum verdict verdict = VERDICT_ERROR;
    for (int count = MIN(WORKLOAD_DEFAULT_CYCLES, max_cycles), before = 0; count > before;) {
        struct recording *recording = schedule_record(schedule, resource, count);
        bool in_doubt;
        struct result *result = schedule_result(recording, workload, NULL, &in_doubt);
        verdict = result->verdict;
        if (cycles)
            *cycles = count;
        before = count;
        count = in_doubt ? cycles_to_go_on_to(count, max_cycles) : count;
        result_destroy(result);
        recording_destroy(recording);
    }
    workload_destroy(workload);
    return verdict;
}
