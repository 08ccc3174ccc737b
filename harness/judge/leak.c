/* leak.c: see leak.h. */
#include "judge/leak.h"

#include "model/cycles.h"
#include "model/each.h"

/* Chance seldom replaces an entry with a larger one so often. */
enum { TELLING_RISES = 6 };

static int compare_deaths(const void *a, const void *b)
{
    return ((const struct group_death *)a)->cycle - ((const struct group_death *)b)->cycle;
}

static bool is_level(const struct history *counts)
{
    for (int i = cycles_of_warm_up(counts->cycles); i < counts->cycles; i++)
        if (counts->levels[i] != counts->levels[i - 1])
            return false;
    return true;
}

/* Where things die at any age, or are all made anew with one more, only the total tells. */
static struct growth count_by_total(const struct history *counts, struct growth by_lifetimes)
{
    struct growth total = growth_measure(counts);
    if (total.rate > 0 && (by_lifetimes.blind || total.steady || total.longest_life == 0))
        return total;
    return (struct growth){.doubt = by_lifetimes.doubt};
}

/* Whether bytes that rise with no more objects are one that grows, and not a full cache whose
 * entries differ in size: that gives back as readily as it takes. */
static bool only_grows(const struct history *bytes, const struct growth *growth)
{
    int64_t fallen = 0;
    int rises = 0, first = growth->steady || growth->regular ? bytes->cycles / 4 : 0;
    for (int i = 1; i < bytes->cycles; i++) {
        int64_t step = bytes->levels[i] - bytes->levels[i - 1];
        rises += step > 0;
        fallen += i > first ? MAX(-step, 0) : 0;
    }
    return (growth->regular || growth->doubling ||
            rises >= MIN(TELLING_RISES, bytes->cycles - 2)) &&
           fallen < (bytes->levels[bytes->cycles - 1] - bytes->levels[first] + 9) / 10;
}

struct leak leak_measure(const struct recording *recording, const GPtrArray *groups, int start)
{
    int cycles = recording->usable_cycles;
    g_autofree int64_t *count_levels = g_new0(int64_t, cycles),
                       *byte_levels = g_new0(int64_t, cycles);
    g_autoptr(GArray) deaths = g_array_new(FALSE, FALSE, sizeof(struct group_death));
    struct leak leak = {0};
    FOR_EACH (struct group, group, groups) {
        leak.kind = group->kind;
        group_accumulate(group, cycles, count_levels, byte_levels);
        g_array_append_vals(deaths, group->deaths->data, group->deaths->len);
    }
    g_array_sort(deaths, compare_deaths);

    struct history counts = {cycles, count_levels, deaths, MEASURE_COUNT, start};
    struct history bytes = {cycles, byte_levels, deaths, MEASURE_BYTES, start};
    leak.count = growth_measure(&counts);
    leak.longest_life = leak.count.longest_later_life;
    leak.is_level = is_level(&counts);
    if (leak.count.rate == 0 || leak.is_level) {
        counts.deaths = bytes.deaths = NULL;
        leak.count = count_by_total(&counts, leak.count);
    }
    if (leak.count.rate > 0)
        leak.bytes = growth_measure(&bytes);
    if (leak.bytes.rate == 0) {
        double size = (double)byte_levels[cycles - 1] / (double)MAX(count_levels[cycles - 1], 1);
        leak.bytes = (struct growth){.rate = size * leak.count.rate,
                                     .doubt = size * leak.count.doubt,
                                     .scatter = size * leak.count.scatter};
    }

    bytes.deaths = NULL;
    struct growth grown = growth_measure(&bytes);
    if (grown.rate > 2 * leak.bytes.rate && only_grows(&bytes, &grown))
        leak.bytes = grown;
    leak.bytes.doubt = MAX(leak.bytes.doubt, grown.rate);
    return leak;
}

double leak_rate(const struct leak *leak, enum metric_id metric)
{
    enum measure measure = kind_feeds(leak->kind, metric);
    return measure == MEASURE_COUNT ? leak->count.rate : measure ? leak->bytes.rate : 0;
}

double leak_accepted_rate(const struct leak *leak, enum metric_id metric)
{
    enum measure measure = kind_feeds(leak->kind, metric);
    return measure == MEASURE_COUNT ? leak->accepted_count : measure ? leak->accepted_bytes : 0;
}

bool leak_fails(const struct leak *leak, const struct result *result)
{
    for (int id = 0; id < METRIC_COUNT; id++) {
        if (leak_rate(leak, id) <= leak_accepted_rate(leak, id))
            continue;
        const struct metric_result *metric = result_metric(result, id);
        if (metric && metric->verdict == VERDICT_LEAK)
            return true;
    }
    return false;
}
