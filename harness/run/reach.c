/* reach.c: see reach.h. */
#include "run/reach.h"

#include "model/cycles.h"
#include "model/each.h"

enum {
    /* A busy machine loses some clicks, so one cycle in this many is enough. */
    CYCLES_PER_HIT = 3,
};

struct period {
    struct activity activity;
    uint32_t frames;
    int changed_squares;
    bool is_announced;
};

static void destroy_period(void *data)
{
    struct period *period = data;
    g_hash_table_unref(period->activity.made);
    g_hash_table_unref(period->activity.bound);
    g_free(period);
}

void reach_finish(struct reach *reach)
{
    window_finish(&reach->window);
    g_clear_pointer(&reach->cycles, g_ptr_array_unref);
    g_clear_pointer(&reach->idle, destroy_period);
}

static struct period *end_period(struct reach *reach)
{
    struct period *period = g_new0(struct period, 1);
    period->activity =
        (struct activity){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    FOR_EACH (struct process, process, reach->tree->processes)
        if (process->reader)
            reader_take_activity(process->reader, &period->activity);
    period->frames = reach->tree->channel->control->frames - reach->first_frame;
    reach->first_frame += period->frames;
    period->changed_squares = window_end(&reach->window);
    return period;
}

void reach_begin(struct reach *reach)
{
    destroy_period(end_period(reach));
    window_begin(&reach->window);
}

void reach_end_cycle(struct reach *reach, bool is_announced)
{
    if (!reach->cycles)
        reach->cycles = g_ptr_array_new_with_free_func(destroy_period);
    struct period *period = end_period(reach);
    period->is_announced = is_announced;
    g_ptr_array_add(reach->cycles, period);
}

void reach_end_idling(struct reach *reach)
{
    reach->idle = end_period(reach);
}

/* What one stack does without being asked. */
struct habit {
    double idle_size;       /* Of the largest that it made while idle. 0: it made none. */
    guint made;             /* In the cycle that is being looked at. */
    guint cycles_by_frames; /* Those in which it made one in each frame, as a counter does. */
};

static double size_of(const struct group *group)
{
    return (double)MAX(group->width, 1) * MAX(group->height, 1) * MAX(group->depth, 1);
}

static struct habit *habit_of(GHashTable *habits, const struct group *group)
{
    struct habit *habit = g_hash_table_lookup(habits, group);
    if (!habit)
        g_hash_table_insert(habits, (void *)group, habit = g_new0(struct habit, 1));
    return habit;
}

/* A program that draws only when something happens is still while idle, and yet redraws its counter
 * for a click that misses. */
static GHashTable *learn_habits(const struct reach *reach)
{
    GHashTable *habits = g_hash_table_new_full(group_hash_stack, group_same_stack, NULL, g_free);
    FOR_EACH_PAIR (group, count, reach->idle->activity.made) {
        struct habit *habit = habit_of(habits, group);
        habit->idle_size = MAX(habit->idle_size, size_of(group));
    }
    FOR_EACH (struct period, cycle, reach->cycles) {
        FOR_EACH_PAIR (group, count, cycle->activity.made)
            habit_of(habits, group)->made += GPOINTER_TO_UINT(count);
        FOR_EACH_PAIR (group, count, cycle->activity.made) {
            struct habit *habit = habit_of(habits, group);
            habit->cycles_by_frames += habit->made > 0 && habit->made == cycle->frames;
            habit->made = 0;
        }
    }
    return habits;
}

/* Group -> the number of cycles that made some, for those that no habit accounts for. A counter's
 * text gets longer and shorter. */
static GHashTable *find_driven(const struct reach *reach)
{
    g_autoptr(GHashTable) habits = learn_habits(reach);
    GHashTable *driven = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct period, cycle, reach->cycles)
        FOR_EACH_PAIR (group, count, cycle->activity.made) {
            const struct habit *habit = habit_of(habits, group);
            int cycles = GPOINTER_TO_INT(g_hash_table_lookup(driven, group));
            if (size_of(group) > 2 * habit->idle_size &&
                habit->cycles_by_frames * 2 <= reach->cycles->len)
                g_hash_table_insert(driven, group, GINT_TO_POINTER(cycles + 1));
        }
    return driven;
}

static const struct period *cycle_at(const struct reach *reach, guint index)
{
    return reach->cycles->pdata[index];
}

/* A screen that is cached is made once, and bound from then on. */
static bool does_something(const struct reach *reach, GHashTable *driven,
                           const struct period *cycle)
{
    FOR_EACH_PAIR (group, count, cycle->activity.made)
        if (g_hash_table_contains(driven, group))
            return true;
    FOR_EACH_PAIR (group, count, cycle->activity.bound)
        if (g_hash_table_contains(driven, group) &&
            g_hash_table_contains(cycle_at(reach, 0)->activity.made, group) &&
            !g_hash_table_contains(reach->idle->activity.bound, group))
            return true;
    return cycle->changed_squares > WINDOW_TELLING_SQUARES + 2 * reach->idle->changed_squares;
}

/* Whether most of what both the second and the third cycle made is still made, or kept. */
static bool does_the_same(const struct reach *reach, GHashTable *driven, guint index)
{
    double balance = 0;
    FOR_EACH_PAIR (key, count, cycle_at(reach, 1)->activity.made) {
        const struct group *group = key;
        if (!g_hash_table_contains(driven, group) ||
            !g_hash_table_contains(cycle_at(reach, 2)->activity.made, group))
            continue;
        bool is_there = g_hash_table_contains(cycle_at(reach, index)->activity.made, group) ||
                        group_as_of(group, (int)index).count > 0;
        balance += (is_there ? 1 : -1) * (double)group->peak_bytes;
    }
    return balance >= 0;
}

static bool are_enough(const struct reach *reach, GHashTable *driven, guint from, guint to)
{
    guint hits = 0;
    for (guint i = from; i < to; i++)
        hits += cycle_at(reach, i)->is_announced ||
                (does_something(reach, driven, cycle_at(reach, i)) &&
                 (from == 0 || does_the_same(reach, driven, i)));
    return hits * CYCLES_PER_HIT >= to - from;
}

char *reach_failure(const struct reach *reach)
{
    if (!reach->idle || reach->cycles->len < WORKLOAD_MIN_CYCLES)
        return NULL;
    g_autoptr(GHashTable) driven = find_driven(reach);
    guint cycles = reach->cycles->len, early = cycles_of_warm_up((int)cycles);
    const char *advice = reach->window.screen
                             ? "--html shows the window before, during and after a cycle"
                             : "with --xvfb, plateau also sees the window, and --html shows it";
    if (!are_enough(reach, driven, 0, early))
        return g_strdup_printf(
            "the --drive command does not reach a screen: its cycles make no GPU object%s that the "
            "idle program does not\nCheck where it clicks; %s.\n"
            "If the program prints a line when the screen has closed, give that as --mark.",
            reach->window.screen ? " and show nothing" : "", advice);
    if (!are_enough(reach, driven, early, cycles))
        return g_strdup_printf(
            "the --drive command no longer reaches its screen: after cycle %u, most cycles did not "
            "do what the first ones did\nCheck that each cycle ends where it began; %s.",
            early, advice);
    return NULL;
}

void reach_mark_groups(const struct reach *reach)
{
    if (!reach->idle)
        return;
    reach->tree->recording->has_idled = true;
    FOR_EACH_PAIR (group, count, reach->idle->activity.made)
        ((struct group *)group)->is_idles = true;
    g_autoptr(GHashTable) driven = find_driven(reach);
    FOR_EACH_PAIR (group, cycles, driven)
        ((struct group *)group)->driven_cycles = GPOINTER_TO_INT(cycles);
}
