/* leaks.h: divides the groups into causes, and finds those that leak. */
#pragma once

#include "judge/leak.h"

struct leaks {
    GPtrArray *list;      /* Of struct leak. */
    GHashTable *by_group; /* The leak that a group is part of. */
    /* For each kind, the highest rates that a longer run might yet show for one cause. */
    double doubted_count[KIND_COUNT], doubted_bytes[KIND_COUNT];
};

/* `ignored` is a set of groups to leave out. */
void leaks_init(struct leaks *leaks, const struct recording *recording, GHashTable *ignored);
void leaks_finish(struct leaks *leaks);

/* An empty array that owns its struct leak elements. */
GPtrArray *leaks_create(void);
/* Appends a copy, which takes over the groups. */
struct leak *leaks_append(GPtrArray *leaks, const struct leak *leak);

/* Puts the groups that gained most first. */
void leaks_sort_by_gain(const struct recording *recording, GPtrArray *groups);
/* What the group gained after the warm-up. */
struct group_change leaks_gain(const struct recording *recording, const struct group *group);
