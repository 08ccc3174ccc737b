/* families.c: see families.h. */
#include "families.h"

#define EACH_CYCLE for (int cycle = 1; cycle <= LONGEST_RUN; cycle++)
#define ADD(count, ...) schedule_add(schedule, count, (struct life){__VA_ARGS__, .size = 0})
#define KEEP(count, cycle) ADD(count, .born = (cycle), .died = FOR_EVER)
#define LIVE(count, from, to) ADD(count, .born = (from), .died = (to))

static void nothing(GArray *schedule G_GNUC_UNUSED, GRand *random G_GNUC_UNUSED)
{
}

static void pop_up(GArray *schedule, GRand *random)
{
    int start = between(random, 2, 21), end = start + between(random, 1, 3);
    LIVE(between(random, 5, 20), start, end);
}

static void long_pop_up(GArray *schedule, GRand *random)
{
    int start = between(random, 1, 10), end = between(random, 12, 24);
    LIVE(between(random, 5, 40), start, end);
}

static void several_pop_ups(GArray *schedule, GRand *random)
{
    for (int i = 0; i < 3; i++)
        pop_up(schedule, random);
}

static void collector(GArray *schedule, GRand *random)
{
    int due = between(random, 2, 5);
    EACH_CYCLE
    {
        LIVE(between(random, 1, 3), cycle, due);
        due += cycle == due ? between(random, 2, 5) : 0;
    }
}

/* Collects once there are 6 pieces. */
static void lazy_collector(GArray *schedule, GRand *random)
{
    guint waiting = schedule->len;
    EACH_CYCLE
    {
        KEEP(between(random, 0, 3), cycle);
        for (bool full = schedule->len - waiting >= 6; full && waiting < schedule->len; waiting++)
            g_array_index(schedule, struct life, waiting).died = cycle;
    }
}

/* Most die at the next minor collection, and the rest at a major one. */
static void generations(GArray *schedule, GRand *random)
{
    int major = between(random, 6, 9);
    EACH_CYCLE
    {
        LIVE(between(random, 2, 6), cycle, (cycle / 2 + 1) * 2);
        LIVE(between(random, 0, 1), cycle, (cycle / major + 1) * major);
    }
}

static void deferred(GArray *schedule, GRand *random)
{
    EACH_CYCLE
    for (int i = 0; i < 2; i++)
        LIVE(1, cycle, cycle + between(random, 0, 6));
}

static void frames_in_flight(GArray *schedule, GRand *random)
{
    EACH_CYCLE
    LIVE(between(random, 0, 20), cycle, cycle + 3);
}

static void warm_up(GArray *schedule, GRand *random)
{
    for (int cycle = between(random, 3, 12); cycle > 0; cycle--)
        KEEP(between(random, 1, 3), cycle);
}

static void step(GArray *schedule, GRand *random)
{
    int cycle = between(random, 1, 24);
    KEEP(between(random, 1, 10), cycle);
}

static void two_steps(GArray *schedule, GRand *random)
{
    step(schedule, random);
    step(schedule, random);
}

static void warm_up_and_step(GArray *schedule, GRand *random)
{
    warm_up(schedule, random);
    step(schedule, random);
}

static void warm_up_and_collector(GArray *schedule, GRand *random)
{
    warm_up(schedule, random);
    collector(schedule, random);
}

static void drain(GArray *schedule, GRand *random)
{
    for (int i = 0; i < 20; i++)
        LIVE(1, 1, between(random, 2, 10));
}

struct cache {
    int most_replaced, sizes, stacks;
};

/* 16 slots, filled at once, of which some are replaced at random in each cycle. */
static void replace_entries(GArray *schedule, GRand *random, struct cache cache)
{
    enum { SLOTS = 16 };
    guint slots[SLOTS];
    EACH_CYCLE
    {
        for (int i = cycle == 1 ? SLOTS : between(random, 0, cache.most_replaced); i-- > 0;) {
            int slot = cycle == 1 ? i : between(random, 0, SLOTS - 1);
            if (cycle > 1)
                g_array_index(schedule, struct life, slots[slot]).died = cycle;
            slots[slot] = schedule->len;
            struct life life = {cycle, FOR_EVER, .stack = between(random, 0, cache.stacks - 1)};
            life.size = between(random, 1, cache.sizes) * (int64_t)(96 << 10) / (cache.sizes + 1);
            schedule_add(schedule, 1, life);
        }
    }
}

static void full_cache(GArray *schedule, GRand *random)
{
    replace_entries(schedule, random, (struct cache){4, 1, 1});
}

static void quiet_cache(GArray *schedule, GRand *random)
{
    replace_entries(schedule, random, (struct cache){1, 1, 1});
}

static void cache_of_few_sizes(GArray *schedule, GRand *random)
{
    replace_entries(schedule, random, (struct cache){4, 7, 1});
}

static void cache_of_any_size(GArray *schedule, GRand *random)
{
    replace_entries(schedule, random, (struct cache){4, 999, 1});
}

static void cache_of_many_stacks(GArray *schedule, GRand *random)
{
    replace_entries(schedule, random, (struct cache){4, 1, 6});
}

/* Each entry has a chance of one in four to expire in each cycle. */
static void expiring_cache(GArray *schedule, GRand *random)
{
    EACH_CYCLE
    {
        for (int i = cycle == 1 ? 8 : 2; i > 0; i--) {
            int died = cycle + 1;
            while (between(random, 0, 3) > 0)
                died++;
            LIVE(1, cycle, died);
        }
    }
}

/* So large that each cycle frees entries of every age. */
static void large_cache(GArray *schedule, GRand *random)
{
    EACH_CYCLE
    {
        for (int i = cycle == 1 ? 60 : between(random, 13, 17); i > 0; i--) {
            int died = cycle + 1;
            while (between(random, 0, 3) > 0)
                died++;
            LIVE(1, cycle, died);
        }
    }
}

/* Every few cycles, about half of its entries go. */
static void halved_cache(GArray *schedule, GRand *random)
{
    int period = between(random, 3, 6);
    EACH_CYCLE
    {
        for (int i = 0; i < 4; i++) {
            int died = (cycle / period + 1) * period;
            while (between(random, 0, 1) > 0)
                died += period;
            LIVE(1, cycle, died);
        }
    }
}

static void slow_cache(GArray *schedule, GRand *random)
{
    int room = between(random, 30, 50);
    EACH_CYCLE
    LIVE(1, cycle, cycle + room);
}

/* Once or twice in 24 cycles. */
static void rare_collector(GArray *schedule, GRand *random)
{
    int period = between(random, 12, 22);
    EACH_CYCLE
    LIVE(between(random, 1, 3), cycle, (cycle / period + 1) * period);
}

static void emptied_cache(GArray *schedule, GRand *random)
{
    int period = between(random, 8, 45);
    EACH_CYCLE
    LIVE(1, cycle, (cycle / period + 1) * period);
}

/* Each cycle shows 2 of 20 assets, which stay loaded. */
static void first_use(GArray *schedule, GRand *random)
{
    bool loaded[20] = {0};
    EACH_CYCLE
    {
        for (int i = 0; i < 2; i++) {
            bool *asset = &loaded[between(random, 0, G_N_ELEMENTS(loaded) - 1)];
            KEEP(!*asset, cycle);
            *asset = true;
        }
    }
}

/* It grows to the most that any cycle has needed. */
static void pool(GArray *schedule, GRand *random)
{
    int size = 0;
    EACH_CYCLE
    {
        int needed = between(random, 0, 10);
        needed += between(random, 0, 10);
        KEEP(needed - size, cycle);
        size = MAX(size, needed);
    }
}

#define FAMILY(function, more)    \
    {                             \
#function, function, more \
    }
const struct family healthy_families[] = {
    FAMILY(nothing, false),
    FAMILY(pop_up, false),
    FAMILY(long_pop_up, false),
    FAMILY(several_pop_ups, false),
    FAMILY(collector, false),
    FAMILY(lazy_collector, false),
    FAMILY(rare_collector, false),
    FAMILY(generations, false),
    FAMILY(deferred, false),
    FAMILY(frames_in_flight, false),
    FAMILY(warm_up, false),
    FAMILY(step, false),
    FAMILY(two_steps, false),
    FAMILY(warm_up_and_step, false),
    FAMILY(warm_up_and_collector, false),
    FAMILY(drain, false),
    FAMILY(full_cache, false),
    FAMILY(quiet_cache, false),
    FAMILY(cache_of_few_sizes, false),
    FAMILY(cache_of_any_size, false),
    FAMILY(cache_of_many_stacks, false),
    FAMILY(expiring_cache, false),
    FAMILY(large_cache, true),
    FAMILY(halved_cache, true),
    FAMILY(slow_cache, true),
    FAMILY(emptied_cache, true),
    FAMILY(first_use, true),
    FAMILY(pool, true),
    {0},
};

static void steady(GArray *schedule, GRand *random G_GNUC_UNUSED)
{
    EACH_CYCLE
    KEEP(1, cycle);
}

static void one_in_three(GArray *schedule, GRand *random)
{
    EACH_CYCLE
    KEEP(between(random, 0, 2) == 0, cycle);
}

static void late(GArray *schedule, GRand *random)
{
    for (int cycle = between(random, 9, 13); cycle <= LONGEST_RUN; cycle++)
        KEEP(1, cycle);
}

const struct family leak_families[] = {
    FAMILY(nothing, false),
    FAMILY(steady, false),
    FAMILY(one_in_three, false),
    FAMILY(late, false),
    {0},
};
