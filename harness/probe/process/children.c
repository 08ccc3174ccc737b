/* children.c: notices a crash that a launcher would hide, as the shell does in `game | tee`. */
#include "probe/next.h"
#include "probe/probe.h"

#include <sys/resource.h>
#include <sys/wait.h>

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
