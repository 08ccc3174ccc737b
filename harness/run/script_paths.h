/* script_paths.h: finds the files that a script's frames name by a relative path. */
#pragma once

#include "model/workload.h"

struct script_paths {
    const struct workload *workload;
    int pid;
    GPtrArray *folders; /* NULL until they are needed. */
    GHashTable *found;
};

/* The absolute path, or else `name`. Borrowed. Best asked while the process lives. */
const char *script_paths_find(struct script_paths *paths, const char *name);
void script_paths_finish(struct script_paths *paths);
