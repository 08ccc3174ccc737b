/* shared.h: follows the shared memory that the program has made, until it is removed. */
#pragma once

#include "run/census.h"
#include "run/tree.h"

/* An empty set of such objects. */
GHashTable *shared_create(void);
/* Takes in what a process has announced since the last call. */
void shared_read(GHashTable *objects, struct reader *reader);
/* Counts those that nothing maps. The others are counted as mappings. */
void shared_count(GHashTable *objects, struct census *census, const struct tree *tree);
