/* growth.c: see growth.h. docs/metrics.md gives the rules in words. */
#include "judge/growth.h"

#include "model/cycles.h"

#include <glib.h>

enum { MIN_WINDOW = 6 };

struct series {
    const int64_t *x;
    const int64_t *floor; /* The lowest sample from each one on: what is never given back. */
    int last, quarter, window, settled;
};

int growth_settled_index(int count)
{
    return cycles_of_warm_up(count) - 1;
}

int growth_window_index(int count)
{
    return count - MIN(count, MAX(count / 2 + 1, MIN_WINDOW));
}

static int count_rises(const int64_t *x, int from, int to)
{
    int rises = 0;
    for (int i = from; i < to; i++)
        rises += x[i + 1] > x[i];
    return rises;
}

/* x[i] - x[i-p] is constant just when the steps have period p. Knuth's prefix function finds the
 * smallest in linear time. */
static int find_period(const int64_t *x, int steps)
{
    int *border = g_new0(int, MAX(steps, 1));
    for (int i = 1; i < steps; i++) {
        int length = border[i - 1];
        while (length > 0 && x[i + 1] - x[i] != x[length + 1] - x[length])
            length = border[length - 1];
        border[i] = length + (x[i + 1] - x[i] == x[length + 1] - x[length]);
    }
    int period = steps - border[MAX(steps, 1) - 1];
    g_free(border);
    return period;
}

bool growth_is_regular(const int64_t *samples, int count, double *rate)
{
    int window = growth_window_index(count), steps = count - window - 1;
    const int64_t *x = samples + window;
    int period = find_period(x, steps);
    if (2 * period > steps)
        return false;
    /* Any two steps look like a period, so those must be borne out by the one before. */
    int64_t rise = x[period] - x[0];
    if (rise > 0 && count_rises(x, 0, steps) <= 2 && period <= window && x[0] - x[-period] != rise)
        return false;
    *rate = (double)rise / period;
    return true;
}

/* Within any `length` cycles. */
static int64_t largest_rise(const int64_t *x, int from, int to, int length)
{
    int64_t largest = 0;
    for (int i = from; i + length <= to; i++)
        largest = MAX(largest, x[i + length] - x[i]);
    return largest;
}

/* The most that the series has stood above its floor: garbage that was collected later. */
static int64_t swing(const struct series *s)
{
    int64_t highest = 0;
    for (int i = s->window; i <= s->last; i++)
        highest = MAX(highest, s->x[i] - s->floor[i]);
    return highest;
}

/* The floor's slope from `from` on, leaving out one step that outweighs all the rest. */
static double slope(const struct series *s, int from)
{
    int64_t total = s->floor[s->last] - s->floor[from];
    int64_t largest = largest_rise(s->floor, from, s->last, 1);
    if (2 * largest > total && largest < total && count_rises(s->floor, from, s->last) > 2)
        return (double)(total - largest) / (s->last - from - 1);
    return (double)total / (s->last - from);
}

/* The floor at the start of the window's second or third part. */
static int64_t third_floor(const struct series *s, int part)
{
    return s->floor[s->window + part * (s->last + 1 - s->window) / 3];
}

/* In a sum of many causes, one step may take a few cycles, as when a helper process starts. */
static int step_length(const struct series *s, enum series_type type)
{
    enum { LONGEST_STEP = 3 };
    return type == SERIES_GROUP ? 1 : CLAMP((s->last - s->settled) / 3, 1, LONGEST_STEP);
}

static int64_t rise_beyond_step(const struct series *s, int step)
{
    return s->floor[s->last] - s->floor[s->settled] -
           largest_rise(s->floor, s->settled, s->last, step);
}

/* The floor climbs after warm-up by more than one step and a last tooth of garbage explain. That
 * tooth may be taller than those seen, so it gets twice their height. */
static void try_floor(const struct series *s, enum series_type type, struct growth *growth)
{
    enum { TELLING_RISES = 4 };
    int span = s->last - s->settled, step = step_length(s, type);
    int64_t rise = rise_beyond_step(s, step) - 2 * swing(s);
    /* In a sum, two or three steps may have nothing to do with each other. */
    bool is_trend =
        type == SERIES_GROUP || growth->late_rises >= MIN(TELLING_RISES, span) ||
        (count_rises(s->floor, s->window, s->last) > 2 && s->floor[s->window] < third_floor(s, 1) &&
         third_floor(s, 1) < third_floor(s, 2));
    if (rise > 0 && is_trend) {
        growth->sure_rate = (double)rise / (span - step);
        growth->rate = slope(s, s->window);
    }
}

/* One late rise is no mere step where the same cause has struck on and off through the middle of
 * the run. Warm-up is different: it rises in every cycle until it stops. */
static void try_habit(const struct series *s, struct growth *growth)
{
    int first_pause = 1;
    while (first_pause < s->last && s->x[first_pause + 1] > s->x[first_pause])
        first_pause++;
    if (growth->late_rises == 0 || growth->falls ||
        count_rises(s->floor, MAX(first_pause, s->quarter), s->settled) < 2)
        return;
    growth->rate = growth->sure_rate = slope(s, s->quarter);
}

/* The index of the last rise before `end`, or 0. */
static int previous_rise(const struct series *s, int end)
{
    int i = end - 1;
    while (i > 0 && s->floor[i] == s->floor[i - 1])
        i--;
    return i;
}

static double rise_at(const struct series *s, int i)
{
    return (double)(s->floor[i] - s->floor[i - 1]);
}

/* A container that is appended to for ever grows by ever larger steps, at ever longer intervals. */
static void try_doubling(const struct series *s, struct growth *growth)
{
    enum { STEPS = 4 };
    const double least_factor = 1.3;
    int at[STEPS];
    for (int i = 0; i < STEPS; i++) {
        at[i] = previous_rise(s, i ? at[i - 1] : s->last + 1);
        if (at[i] == 0 || (i > 0 && rise_at(s, at[i - 1]) < least_factor * rise_at(s, at[i])) ||
            (i > 1 && at[i - 2] - at[i - 1] <= at[i - 1] - at[i]))
            return;
    }
    if (growth->late_rises > 0 && !growth->falls)
        growth->rate = growth->sure_rate = rise_at(s, at[0]) / at[0];
}

/* A leak can be regular without filling the window with repeats: it began late, or strikes
 * seldom. */
static void sharpen_rate(const struct series *s, struct growth *growth)
{
    int last = previous_rise(s, s->last + 1), gap = last - previous_rise(s, last), rises = 0;
    for (int i = last; i >= growth->since - 1 && i > 0; i = previous_rise(s, i), rises++)
        if (i != last - rises * gap || rise_at(s, i) != rise_at(s, last))
            return;
    if (rises >= 3 && s->last - last < gap) {
        growth->rate = rise_at(s, last) / gap;
        growth->sure_rate = MIN(growth->sure_rate, growth->rate);
    }
}

/* Under a collector with no fixed period: each collection leaves more behind than the one before.
 * Random noise has troughs too, but does not climb steadily from one to the next. */
static void try_troughs(const struct series *s, struct growth *growth)
{
    enum { NEEDED = 3, SHORTEST_TOOTH = 3 };
    int troughs[NEEDED] = {0}, count = 0;
    for (int i = s->quarter + 1; i <= s->last; i++) {
        if (s->x[i] == s->x[i - 1])
            return;
        if (s->x[i] > s->x[i - 1] || (i < s->last && s->x[i + 1] < s->x[i]))
            continue;
        int previous = troughs[NEEDED - 1];
        if (count > 0 && (s->x[i] < s->x[previous] || i - previous < SHORTEST_TOOTH))
            return;
        memmove(troughs, troughs + 1, sizeof(troughs) - sizeof(*troughs));
        troughs[NEEDED - 1] = i;
        count++;
    }
    if (count < NEEDED || troughs[1] <= s->settled)
        return;
    double first = (double)(s->x[troughs[1]] - s->x[troughs[0]]) / (troughs[1] - troughs[0]);
    double second = (double)(s->x[troughs[2]] - s->x[troughs[1]]) / (troughs[2] - troughs[1]);
    if (MIN(first, second) > growth->sure_rate &&
        (troughs[0] >= s->settled || second * 2 > first)) {
        growth->sure_rate = MIN(first, second);
        growth->rate = (double)(s->x[troughs[2]] - s->x[troughs[0]]) / (troughs[2] - troughs[0]);
    }
}

/* In noise that is larger than the leak, the floor still rises through the window's thirds, and
 * ends above all that the noise reached from where it stood before. */
static void try_thirds(const struct series *s, struct growth *growth)
{
    double third = (s->last + 1 - s->window) / 3.0;
    int64_t first = s->floor[s->window], second = third_floor(s, 1), last = third_floor(s, 2);
    int span = s->last - s->settled, step = step_length(s, SERIES_NOISY);
    double sure = MIN((double)MIN(second - first, last - second) / third,
                      (double)rise_beyond_step(s, step) / (span - step));
    if (growth->falls && sure > growth->sure_rate && last - s->floor[s->quarter] > swing(s)) {
        growth->sure_rate = sure;
        growth->rate = MAX(sure, (double)(last - first) / (2 * third));
    }
}

/* Walks back for as long as the floor rises about as often as it does in the window. */
static int find_start(const struct series *s)
{
    int longest_pause = 0, start = s->last;
    for (int i = s->last, pause = 0; i > 0; i--) {
        if (s->floor[i] > s->floor[i - 1]) {
            start = i;
            pause = 0;
        } else if (++pause > longest_pause && i > s->window) {
            longest_pause = pause;
        } else if (pause > 2 * longest_pause) {
            break;
        }
    }
    return start == 1 && s->floor[0] > 0 ? 1 : start + 1;
}

struct growth growth_measure(const int64_t *samples, int count, enum series_type type)
{
    int64_t *floor = g_new(int64_t, count);
    floor[count - 1] = samples[count - 1];
    for (int i = count - 2; i >= 0; i--)
        floor[i] = MIN(samples[i], floor[i + 1]);
    struct series series = {samples,
                            floor,
                            count - 1,
                            count / 4 - 1,
                            growth_window_index(count),
                            growth_settled_index(count)};
    struct growth growth = {
        .falls = swing(&series) > 0,
        .late_rises = count_rises(floor, series.settled, series.last),
    };

    double rate;
    growth.regular = growth_is_regular(samples, count, &rate);
    if (growth.regular) {
        growth.rate = growth.sure_rate = MAX(rate, 0);
    } else {
        try_floor(&series, type, &growth);
        if (type == SERIES_GROUP && growth.rate == 0)
            try_habit(&series, &growth);
        if (type == SERIES_GROUP && growth.rate == 0)
            try_doubling(&series, &growth);
        try_troughs(&series, &growth);
        if (type == SERIES_NOISY)
            try_thirds(&series, &growth);
        growth.sure_rate = MIN(growth.sure_rate, growth.rate);
    }
    growth.since = growth.rate > 0 ? find_start(&series) : 0;
    if (growth.rate > 0 && !growth.regular && !growth.falls)
        sharpen_rate(&series, &growth);
    g_free(floor);
    return growth;
}
