/* causes.h: joins leaks that have one cause, and finds what holds each. */
#pragma once

#include "judge/leaks.h"

/* A leak, and what ties it to the others. */
struct suspect {
    const struct leak *leak;
    GPtrArray *holds; /* The hold groups on it that gained, the largest gain first. */
    struct suspect *joined;
};

/* One step of the way from a leak out to what is to blame for it. */
struct link {
    const struct group *holder;    /* NULL: a retain by hand. */
    const struct suspect *suspect; /* The holder's. NULL: it does not pile up itself. */
    const struct group *hold; /* NULL: the holder is the context, device or pool that owns it. */
};

struct cause {
    const struct suspect *main;   /* The costliest but for heap and device memory; or the outermost,
                                     if that is a context or none has bytes. */
    GPtrArray *suspects;          /* All of them, the costliest first. */
    GArray *chain;                /* Of struct link, from `main` outwards. */
    bool is_cycle;                /* The outermost holders only hold each other. */
    double bytes_per_cycle, cost; /* Without the memory that only backs the rest, and with it. */
};

struct causes {
    GPtrArray *list; /* Of struct cause, the costliest first. */
    GPtrArray *suspects;
    GHashTable *by_group;
};

/* `leaks` is borrowed until causes_finish. */
void causes_init(struct causes *causes, const struct recording *recording, const GPtrArray *leaks);
void causes_finish(struct causes *causes);

static inline const struct group *suspect_group(const struct suspect *suspect)
{
    return suspect->leak->groups->pdata[0];
}
