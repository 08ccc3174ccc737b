/* cohorts.c: see cohorts.h. */
#include "judge/cohorts.h"

struct batch {
    int born, died;
    int64_t amount;
};

struct replay {
    struct cohorts *cohorts;
    int *older;      /* For a cohort that is gone: an older one to try, or -1. */
    int *last_hit;   /* For each cohort: the last cycle in which it lost something. */
    int cohorts_hit; /* In this cycle. */
    int cycles;
    struct batch longest;
    int trough; /* The last cycle with deaths that a cycle without any has followed. */
};

/* The newest cohort, up to that cycle, of which anything is left. -1 if there is none. */
static int newest_left(struct replay *replay, int cycle)
{
    int found = cycle;
    while (found >= 0 && replay->cohorts->kept[found] <= 0)
        found = replay->older[found];
    while (cycle > found) {
        int next = replay->older[cycle];
        replay->older[cycle] = found;
        cycle = next;
    }
    return found;
}

static int life_of(struct batch batch)
{
    return batch.died - batch.born;
}

static void note_death(struct replay *replay, struct batch batch)
{
    struct cohorts *cohorts = replay->cohorts;
    cohorts->any_freed = true;
    /* Start-up clearing its things away is not how the cycles behave. */
    if (batch.born == 0 && batch.died < replay->cycles / 2)
        return;
    if (batch.born > 0)
        cohorts->longest_later_life = MAX(cohorts->longest_later_life, life_of(batch));
    cohorts->erratic |= batch.born < replay->trough;
    if (batch.born == replay->longest.born && batch.died == replay->longest.died)
        return;
    replay->cohorts_hit += replay->last_hit[batch.born] != batch.died;
    replay->last_hit[batch.born] = batch.died;
    cohorts->last_death = batch.died;
    cohorts->longest_life =
        MAX(cohorts->longest_life, MIN(life_of(batch), life_of(replay->longest)));
    if (life_of(batch) > life_of(replay->longest))
        replay->longest = batch;
}

/* A thread that runs on during a sample can blur a birth by a cycle, so what a cohort lacks is
 * taken from those before it. Returns how much was found. */
static int64_t bury(struct replay *replay, struct batch batch)
{
    int64_t buried = 0, *kept = replay->cohorts->kept;
    for (int born; buried < batch.amount && (born = newest_left(replay, batch.born)) >= 0;) {
        int64_t amount = MIN(batch.amount - buried, kept[born]);
        kept[born] -= amount;
        buried += amount;
        note_death(replay, (struct batch){born, batch.died, amount});
    }
    return buried;
}

void cohorts_init(struct cohorts *cohorts, const struct history *history)
{
    *cohorts = (struct cohorts){.kept = g_new0(int64_t, history->cycles)};
    int *older = g_new(int, history->cycles), *last_hit = g_new0(int, history->cycles);
    struct replay replay = {cohorts, older, last_hit, .cycles = history->cycles};
    guint next = 0;
    int largest = 0; /* Of the cohorts after the first. */
    for (int cycle = 0; cycle < history->cycles; cycle++) {
        older[cycle] = cycle - 1;
        bool was_quiet = replay.cohorts_hit == 0;
        replay.cohorts_hit = 0;
        int64_t births =
            cycle ? history->levels[cycle] - history->levels[cycle - 1] : history->levels[0];
        for (; history->deaths && next < history->deaths->len; next++) {
            struct group_death death = g_array_index(history->deaths, struct group_death, next);
            if (death.cycle > cycle)
                break;
            int64_t amount = history->measure == MEASURE_COUNT ? death.count : death.bytes;
            births += bury(&replay, (struct batch){death.born, cycle, amount});
        }
        if (births < 0) {
            int64_t rise = largest ? cohorts->kept[largest] : 0;
            bool undoes_it = -births <= rise && -births * 2 > rise;
            bury(&replay, (struct batch){undoes_it ? largest : cycle - 1, cycle, -births});
        }
        cohorts->kept[cycle] = MAX(births, 0);
        if (!largest || cohorts->kept[cycle] >= cohorts->kept[largest])
            largest = cycle;
        if (cohorts->last_death < cycle)
            replay.trough = cohorts->last_death;
        else if (history->deaths && was_quiet &&
                 replay.cohorts_hit * 4 >= MAX(cohorts->longest_life, 4) * 3)
            cohorts->last_sweep = cycle;
    }
    g_free(older);
    g_free(last_hit);
    if (cohorts->erratic)
        cohorts->last_sweep = 0;
    if (cohorts->last_death < history->cycles / 2)
        cohorts->longest_life = 0;
}

void cohorts_finish(struct cohorts *cohorts)
{
    g_free(cohorts->kept);
}
