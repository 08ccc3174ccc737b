/* children.c: gives children their origins, and notices a crash that a launcher would hide, as the
 * shell does in `game | tee`. */
#include "probe/next.h"
#include "probe/process/origins.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

static pid_t note_start(pid_t child, struct caller caller)
{
    if (child > 0 && origin_needs_stack())
        origin_note(ORIGIN_CHILD, (struct book_origin){.id = child, .site = origin_site(caller)});
    return child;
}

EXPORT pid_t fork(void)
{
    return note_start(NEXT(fork)(), CALLER);
}

#define DEFINE_SPAWN(name)                                                                      \
    EXPORT int name(pid_t *result, const char *path, const posix_spawn_file_actions_t *actions, \
                    const posix_spawnattr_t *attributes, char *const argv[], char *const env[]) \
    {                                                                                           \
        pid_t own, *child = result ? result : &own;                                             \
        int error = NEXT(name)(child, path, actions, attributes, argv, env);                    \
        note_start(error ? 0 : *child, CALLER);                                                 \
        return error;                                                                           \
    }

DEFINE_SPAWN(posix_spawn)
DEFINE_SPAWN(posix_spawnp)

static pid_t note_end(pid_t child, int status, int *result)
{
    if (child <= 0)
        return child;
    if (result)
        *result = status;
    if (probe.book && channel_is_crash(status))
        probe.control->crash = (uint64_t)WTERMSIG(status) << 32 | (uint32_t)child;
    return child;
}

EXPORT pid_t wait4(pid_t which, int *result, int options, struct rusage *usage)
{
    int status = 0;
    pid_t child = NEXT(wait4)(which, &status, options, usage);
    return note_end(child, status, result);
}

EXPORT pid_t wait3(int *result, int options, struct rusage *usage)
{
    return wait4(-1, result, options, usage);
}

EXPORT pid_t waitpid(pid_t which, int *result, int options)
{
    return wait4(which, result, options, NULL);
}
