/* update_groups.h: keeps a baseline's groups in line with its figures. */
#pragma once

#include "model/result.h"

/* Which groups to store anew. GL's are also stored if their functions have been renamed. */
struct renewal {
    bool gpu, process;
};

/* Adds a line to `lines` for each of the largest changes. */
void update_groups(struct baseline *baseline, const struct result *result, struct renewal renewal,
                   GPtrArray *lines);
