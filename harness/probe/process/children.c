/* children.c: gives children their origins. */
#include "probe/next.h"
#include "probe/process/origins.h"

#include <spawn.h>

static pid_t note_start(pid_t child, struct caller caller)
{
    if (child > 0 && origin_needs_stack())
        origin_note(ORIGIN_CHILD, (struct book_origin){.id = child, .site = origin_site(caller)});
    return child;
}

EXPORT pid_t fork(void)
{
    origin_pass_gate();
    return note_start(NEXT(fork)(), CALLER);
}

#define DEFINE_SPAWN(name)                                                                      \
    EXPORT int name(pid_t *result, const char *path, const posix_spawn_file_actions_t *actions, \
                    const posix_spawnattr_t *attributes, char *const argv[], char *const env[]) \
    {                                                                                           \
        pid_t own, *child = result ? result : &own;                                             \
        origin_pass_gate();                                                                     \
        int error = NEXT(name)(child, path, actions, attributes, argv, env);                    \
        note_start(error ? 0 : *child, CALLER);                                                 \
        return error;                                                                           \
    }

DEFINE_SPAWN(posix_spawn)
DEFINE_SPAWN(posix_spawnp)
