/* stacks.h: the stacks that findings show. One thread each. */
#pragma once

#include "naming/symbols.h"

struct stacks {
    struct symbols *symbols;
    char *folder;        /* The current one, with a slash at its end. */
    GHashTable *sources; /* Path -> its lines, or NULL. */
};

void stacks_init(struct stacks *stacks, const struct recording *recording);
void stacks_finish(struct stacks *stacks);

/* Appends the group's native frames from the program's own code on, then its script's. */
void stacks_fill(struct stacks *stacks, const struct group *group, GPtrArray *stack);
/* The program's own innermost frame, or NULL. */
const struct site_frame *stacks_own_frame(const struct site *site);

/* The caller frees these. */

/* The shortest way to point at where the group was made, such as "level.js:7". */
char *stacks_place(struct stacks *stacks, const struct group *group);
/* A name for the group's origin that survives a rebuild: a function, or else a module. */
char *stacks_function(struct stacks *stacks, const struct group *group);
/* The same for the innermost frames, native and then the script's: an array of strings. */
GPtrArray *stacks_functions(struct stacks *stacks, const struct group *group);
/* Whether the pattern matches a function, file or module anywhere in the group's stacks. */
bool stacks_match(struct stacks *stacks, const struct group *group, const GRegex *pattern);
