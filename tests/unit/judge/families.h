/* families.h: ways in which healthy programs make and free things, and leaks to add to them. */
#pragma once

#include "schedules.h"

enum { LONGEST_RUN = WORKLOAD_DEFAULT_MAX_CYCLES };

typedef void generator(GArray *schedule, GRand *random);

struct family {
    const char *name;
    generator *generate;
    bool needs_more_cycles; /* In 24, it cannot be told from a leak. */
};

/* Each ends with a row that has no name. */
extern const struct family healthy_families[], leak_families[];
