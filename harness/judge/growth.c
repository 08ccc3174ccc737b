/* growth.c: see growth.h. */
#include "judge/growth.h"

#include "model/cycles.h"

#include <math.h>

enum {
    SEVERAL = 3, /* Cycles. One is a step, and two are two steps. */
    /* Late cycles that left less than this part of what the others did are the tail of a cache. */
    TAIL_PART = 6,
};

/* The cycles that are old enough to tell, and what each left. */
struct evidence {
    const int64_t *kept;
    int warm, late, end; /* Where warm-up ends, the last 40% begin, and the young ones do. */
};

/* Knuth's prefix function, in linear time. */
int growth_period(const int64_t *values, int count)
{
    int *border = g_new0(int, count);
    for (int i = 1; i < count; i++) {
        int length = border[i - 1];
        while (length > 0 && values[i] != values[length])
            length = border[length - 1];
        border[i] = length + (values[i] == values[length]);
    }
    int period = count - border[count - 1];
    g_free(border);
    return 2 * period <= count ? period : 0;
}

static int count_left(const int64_t *kept, int from, int to)
{
    int left = 0;
    for (int i = from; i < to; i++)
        left += kept[i] > 0;
    return left;
}

static double sum(const int64_t *kept, int from, int to)
{
    double total = 0;
    for (int i = from; i < to; i++)
        total += (double)kept[i];
    return total;
}

static int64_t sum_ages(const int64_t *kept, int from, int to, int cycles)
{
    int64_t ages = 0;
    for (int i = from; i < to; i++)
        ages += kept[i] > 0 ? cycles - i : 0;
    return ages;
}

/* The last cycle before `end` that left something, or -1. */
static int last_left(const int64_t *kept, int end)
{
    while (--end >= 0 && kept[end] <= 0)
        continue;
    return end;
}

/* What is younger than the longest life may yet be garbage, unless a sweep has passed it over. A
 * collection can be late, so what has not seen one gets twice as long. */
static struct evidence gather(const struct cohorts *cohorts, const struct history *history)
{
    int life = cohorts->longest_life, cycles = history->cycles;
    struct evidence evidence = {
        .kept = cohorts->kept,
        .end = MAX(cohorts->last_sweep,
                   MIN(cycles - life, MAX(cohorts->last_death, cycles - 2 * life))),
    };
    int limit = MIN(cycles_of_warm_up(cycles), evidence.end - SEVERAL);
    evidence.warm = MIN(history->start + 1, limit);
    while (evidence.warm < limit && evidence.kept[evidence.warm] > 0)
        evidence.warm++;
    evidence.late = MAX(evidence.warm, evidence.end - (cycles - cycles_of_warm_up(cycles)));
    /* Without lifetimes, garbage breaks up the run of a warm-up. */
    if (!history->deaths)
        evidence.late = MAX(evidence.late, cycles_of_warm_up(evidence.end));
    return evidence;
}

static bool is_leak(const struct evidence *evidence)
{
    const int64_t *kept = evidence->kept;
    int end = evidence->end, last = last_left(kept, end);
    int left = count_left(kept, evidence->warm, end), late = count_left(kept, evidence->late, end);
    /* Loading one thing may take a few cycles. */
    bool is_one_step = last < end - 1 && left <= SEVERAL && late > 0 &&
                       count_left(kept, last + 1 - left, end) == left;
    bool has_warmed_up = count_left(kept, 1, evidence->warm) > 0;
    return left + has_warmed_up >= SEVERAL && !is_one_step &&
           (late >= SEVERAL || late * TAIL_PART >= left);
}

static int64_t deepest_fall(const struct history *history)
{
    int64_t highest = INT64_MIN, deepest = 0;
    for (int i = history->cycles / 4; i < history->cycles; i++) {
        highest = MAX(highest, history->levels[i]);
        deepest = MAX(deepest, highest - history->levels[i]);
    }
    return deepest;
}

/* The lowest points of noise rise now and then, and a few things always outlive the rest by a
 * little. */
static bool is_chance(const struct evidence *evidence, const struct cohorts *cohorts,
                      const struct history *history)
{
    if (!history->deaths)
        return cohorts->erratic && sum(evidence->kept, MAX(evidence->warm, evidence->end / 3),
                                       evidence->end) <= (double)deepest_fall(history);
    return sum_ages(evidence->kept, 1, evidence->end, history->cycles) <
           TELLING_LIVES * (int64_t)cohorts->longest_life;
}

/* Walks back for as long as cycles leave something about as often as the late ones do. */
static int find_start(const struct evidence *evidence)
{
    int longest_pause = 0, start = evidence->end - 1;
    for (int i = start, pause = 0; i >= 0; i--) {
        pause = evidence->kept[i] > 0 ? 0 : pause + 1;
        if (pause == 0)
            start = i;
        else if (i >= evidence->late)
            longest_pause = MAX(longest_pause, pause);
        else if (pause > 2 * longest_pause)
            break;
    }
    return start;
}

/* A cycle that left far more than any other, or than any late one, had a step in it as well. */
static int64_t find_cap(const struct evidence *evidence)
{
    int64_t largest = 0, second = 0, late = 0;
    for (int i = evidence->warm; i < evidence->end; i++) {
        int64_t amount = evidence->kept[i];
        second = MAX(second, MIN(amount, largest));
        largest = MAX(largest, amount);
        late = i >= evidence->late ? MAX(late, amount) : 0;
    }
    return late >= 2 * second ? second : late;
}

static void measure_rate(const struct evidence *evidence, int cycles, struct growth *growth)
{
    const int64_t *kept = evidence->kept;
    int start = find_start(evidence), end = evidence->end;
    growth->since = start + 1;
    growth->left = count_left(kept, start, end);
    growth->judged = end - start;
    growth->steady = count_left(kept, evidence->late, end) == end - evidence->late;
    growth->summed_ages = sum_ages(kept, start, end, cycles);

    int from = growth->steady ? evidence->late : MAX(start, evidence->warm), count = end - from;
    int64_t cap = find_cap(evidence);
    int64_t *usual = g_new(int64_t, count);
    for (int i = 0; i < count; i++)
        usual[i] = MIN(kept[from + i], cap);
    int period = growth_period(usual, count);
    growth->measured = count;
    growth->regular = period > 0;
    growth->rate = period ? sum(usual, 0, period) / period : sum(usual, 0, count) / count;
    for (int i = 0; i < count; i++)
        growth->scatter = hypot(growth->scatter, ((double)usual[i] - growth->rate) / sqrt(count));
    g_free(usual);
}

/* A container that is appended to for ever never shrinks, and grows by ever larger steps at ever
 * longer intervals. It has stopped only once its next step is overdue. */
static void try_doubling(const struct history *history, const int64_t *kept, struct growth *growth)
{
    const double least_factor = 1.3;
    int third = last_left(kept, history->cycles), second = last_left(kept, third);
    int first = last_left(kept, second);
    if (first < 1 || kept[second] < kept[first] ||
        (double)kept[third] < least_factor * (double)kept[second] ||
        third - second < least_factor * (second - first) ||
        third - second > 2 * (second - first) + 1 || 5 * (third - second) < third ||
        history->cycles - third > MAX(third + 1, 2 * (third - second) - 1))
        return;
    for (int i = first; i < history->cycles; i++)
        if (history->levels[i] < history->levels[i - 1])
            return;
    *growth = (struct growth){
        .rate = (double)kept[third] / third,
        .scatter = (double)kept[third] / sqrt(history->cycles),
        .by_total = true,
        .doubling = true,
        .since = first + 1,
        .measured = history->cycles,
    };
}

struct growth growth_measure(const struct history *history)
{
    struct cohorts cohorts;
    cohorts_init(&cohorts, history);
    struct growth growth = {
        .by_total = !history->deaths,
        .longest_life = cohorts.longest_life,
        .longest_later_life = cohorts.longest_later_life,
        .any_freed = cohorts.any_freed,
    };
    int cycles = history->cycles;
    struct evidence evidence = gather(&cohorts, history);
    /* Where things die at any age, too few cycles are old enough to tell. */
    growth.blind = evidence.end < MAX(MIN(cycles / 2, WORKLOAD_DEFAULT_CYCLES), SEVERAL + 1);
    if (!growth.blind && is_leak(&evidence) && !is_chance(&evidence, &cohorts, history))
        measure_rate(&evidence, cycles, &growth);
    else if (growth.blind || (growth.by_total && evidence.end < cycles * 3 / 4))
        growth.doubt = (double)MAX(history->levels[cycles - 1] - history->levels[cycles / 4],
                                   growth.blind ? deepest_fall(history) : 0) /
                       cycles;
    else
        growth.doubt =
            sum(cohorts.kept, evidence.late, evidence.end) / (evidence.end - evidence.late);
    if (growth.by_total && !growth.regular)
        try_doubling(history, cohorts.kept, &growth);
    cohorts_finish(&cohorts);
    return growth;
}

struct growth growth_of_series(const int64_t *samples, int count)
{
    return growth_measure(&(struct history){.cycles = count, .levels = samples});
}

char *growth_describe(const struct growth *growth)
{
    if (growth->doubling)
        return g_strdup("it grew by ever larger steps, at ever longer intervals, and never shrank");
    if (growth->by_total)
        return g_strdup_printf("the total rose in %d of %d cycles, and never fell back",
                               growth->left, growth->judged);
    g_autofree char *rest =
        growth->longest_life > 0
            ? g_strdup_printf("while the others were freed within %d cycle%s", growth->longest_life,
                              growth->longest_life > 1 ? "s" : "")
            : g_strdup(growth->any_freed ? "and those were never freed"
                                         : "and none was ever freed");
    return g_strdup_printf("%d of %d cycles left %s behind, %s", growth->left, growth->judged,
                           growth->rate > 1 ? "some" : "one", rest);
}
