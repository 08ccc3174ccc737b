/* schedules.h: made-up programs, as the births and deaths of their objects. */
#pragma once

#include "judge/judge.h"

enum { FOR_EVER = 1 << 30 };

/* Cycles count from 1. */
struct life {
    int born, died;
    int stack;    /* Any small number, which also names its function. */
    int line;     /* Within that function. */
    int64_t size; /* 0: the usual one. */
};

/* What the objects are. A gauge is only their number. */
enum resource { AS_TEXTURES, AS_HEAP, AS_GAUGE };

GArray *schedule_create(void);
void schedule_add(GArray *schedule, int count, struct life life);

/* The first cycles as a run would have recorded them. */
struct recording *schedule_record(const GArray *schedule, enum resource resource, int cycles);
/* The caller owns it. `baseline` and `in_doubt` may be NULL. */
struct result *schedule_result(const struct recording *recording, const struct workload *workload,
                               const struct baseline *baseline, bool *in_doubt);
/* Judges with default terms. From 24 cycles, the run goes on to `max_cycles` while in doubt.
 * `cycles` may be NULL, or gets the number that it took. */
enum verdict schedule_judge(const GArray *schedule, enum resource resource, int max_cycles,
                            int *cycles);

static inline int between(GRand *random, int least, int most)
{
    return g_rand_int_range(random, least, most + 1);
}
