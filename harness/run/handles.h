/* handles.h: finds the tree's descriptors, threads and zombies, without the driver's. */
#pragma once

#include "run/census.h"
#include "run/tree.h"

/* False if the descriptors of a process that uses GL may not be looked into. */
bool handles_count(struct census *census, const struct tree *tree);
