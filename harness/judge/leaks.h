/* leaks.h: judges the groups, each by itself. */
#pragma once

#include "judge/growth.h"
#include "model/recording.h"

/* Objects that pile up: one group or, where no group does alone, several that do together. */
struct leak {
    enum kind kind;
    GPtrArray *groups; /* Borrowed from the recording. The one that gained most comes first. */
    struct growth count, bytes;
};

/* An array that owns its struct leak elements. Ignored groups are left out. */
GPtrArray *leaks_find(const struct recording *recording, GHashTable *ignored);

/* Puts the groups that gained most first. */
void leaks_sort_by_gain(const struct recording *recording, GPtrArray *groups);
/* What the group gained in the second half of the run. */
struct group_change leaks_gain(const struct recording *recording, const struct group *group);
