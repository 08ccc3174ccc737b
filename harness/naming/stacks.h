/* stacks.h: the stacks that findings show. One thread each. */
#pragma once

#include "naming/owners.h"
#include "naming/symbols.h"

struct stacks {
    struct symbols *symbols;
    struct symbols *fetching; /* The same with the servers' help, or NULL. */
    char *folder;             /* The current one, with a slash at its end. */
    GHashTable *sources;      /* Path -> its lines, or NULL. */
};

void stacks_init(struct stacks *stacks, const struct recording *recording);
/* From now on, stacks_fill may ask the servers in DEBUGINFOD_URLS. */
void stacks_allow_fetching(struct stacks *stacks, const struct recording *recording);
void stacks_finish(struct stacks *stacks);

/* Appends the group's native frames from the program's own code on, then its script's. */
void stacks_fill(struct stacks *stacks, const struct group *group, GPtrArray *stack);
/* Gives the finding that stack, and what goes with it. */
void stacks_fill_finding(struct stacks *stacks, const struct group *group, struct finding *finding);

enum { STACK_NAMED_CALLERS = 3 };

/* A script's frames, where there are any, say more than the engine's. */
guint stack_first_telling(const GPtrArray *stack);

/* The caller frees these. */

/* Only the user's own frames or, if there is none, all. Nothing is fetched for them. */
GPtrArray *stacks_own(struct stacks *stacks, const struct group *group);
/* The first functions from there on, as in "load < battle < main". NULL if none has a name. */
char *stack_callers(const GPtrArray *stack);
/* The shortest way to point at a stack, such as "level.js:7". NULL for an empty one. */
char *stack_place(const GPtrArray *stack);
/* The same for where the group was made. Never NULL. */
char *stacks_place(struct stacks *stacks, const struct group *group);
/* A name for the group's origin that survives a rebuild: a function, or else a module. */
char *stacks_function(struct stacks *stacks, const struct group *group);
/* The same for the innermost frames, native and then the script's: an array of strings. */
GPtrArray *stacks_functions(struct stacks *stacks, const struct group *group);
/* Whether the pattern matches a function, file or module anywhere in the group's stacks. */
bool stacks_match(struct stacks *stacks, const struct group *group, const GRegex *pattern);
