/* peaks.c: see peaks.h. */
#include "judge/peaks.h"

#include "model/each.h"

struct need {
    int64_t freed, room;
};

static int compare_freed(const void *first, const void *second)
{
    const struct need *a = first, *b = second;
    return (a->freed > b->freed) - (a->freed < b->freed);
}

static int64_t figure(const GArray *series, int cycle)
{
    return (guint)cycle < series->len ? recording_clamp(g_array_index(series, int64_t, cycle)) : 0;
}

/* What a cycle made, and freed only after its mark: the fall from a sample that stands out alone.
 * The rise to it may be smaller, by whatever else went meanwhile, as start-up's things do. */
static int64_t freed_late(const GArray *samples, int cycle, int cycles)
{
    if (cycle < 1 || cycle + 1 >= cycles)
        return 0;
    int64_t rise = figure(samples, cycle) - figure(samples, cycle - 1);
    int64_t fall = figure(samples, cycle) - figure(samples, cycle + 1);
    return fall > 0 && 2 * rise > fall ? fall : 0;
}

static struct need need_of(const struct metric_result *metric, int cycle, int cycles)
{
    const GArray *samples = metric->samples;
    int64_t late = freed_late(samples, cycle, cycles);
    int64_t own = late ? MIN(late, figure(samples, cycle) - figure(samples, cycle - 1)) : 0;
    return (struct need){figure(metric->freed, cycle) + own -
                             freed_late(samples, cycle - 1, cycles),
                         figure(metric->peaks, cycle) - figure(samples, cycle) + late};
}

int64_t peaks_leeway(const struct metric_result *metric, int cycles)
{
    if (metric->freed->len == 0)
        return 0;
    struct need *needs = g_new(struct need, cycles);
    int64_t taken = 0, needed = 0;
    for (int i = 0; i < cycles; i++) {
        needs[i] = need_of(metric, i, cycles);
        taken = MAX(taken, needs[i].room);
    }
    qsort(needs, cycles, sizeof(*needs), compare_freed);
    for (int i = 1; i < cycles; i++)
        needs[i].room = MIN(needs[i].room, needs[i - 1].room + needs[i].freed - needs[i - 1].freed);
    for (int i = cycles - 1; i >= 0; i--) {
        if (i + 1 < cycles)
            needs[i].room =
                MIN(needs[i].room, needs[i + 1].room + needs[i + 1].freed - needs[i].freed);
        needed = MAX(needed, needs[i].room);
    }
    g_free(needs);
    return taken - needed;
}

int64_t peaks_of_idling(const struct recording *recording, enum metric_id metric)
{
    int64_t leeway = 0;
    FOR_EACH (struct group, group, recording->groups) {
        enum measure measure = group->is_idles ? kind_feeds(group->kind, metric) : MEASURE_NONE;
        if (!measure)
            continue;
        struct group_change left = group_as_of(group, recording->usable_cycles - 1);
        int64_t passing = MAX(group->peak_bytes - left.bytes, 0);
        leeway = recording_clamp(
            leeway + (measure == MEASURE_BYTES ? passing : passing > 0 || left.count == 0));
    }
    return leeway;
}
