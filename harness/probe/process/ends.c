/* ends.c: see ends.h. */
#include "probe/process/ends.h"

#include "probe/next.h"
#include "probe/probe.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

static void note_exit(int code, void *unused)
{
    /* The child of a vfork is still in its parent's memory. */
    if (probe.active && (probe.is_sandboxed || probe.pid == getpid()))
        probe.book->exit_code = (uint8_t)code + 1;
}

void ends_init(void)
{
    on_exit(note_exit, NULL);
}

#define DEFINE_EXIT(name)        \
    EXPORT void name(int code)   \
    {                            \
        note_exit(code, NULL);   \
        NEXT(name)(code);        \
        __builtin_unreachable(); \
    }

DEFINE_EXIT(_exit)
DEFINE_EXIT(_Exit)
DEFINE_EXIT(quick_exit)

EXPORT int kill(pid_t target, int signal)
{
    if (probe.book && channel_stop_bit(signal) && target != getpid())
        probe.control->stop_signals |= channel_stop_bit(signal);
    return NEXT(kill)(target, signal);
}

EXPORT int killpg(pid_t group, int signal)
{
    if (probe.book)
        probe.control->stop_signals |= channel_stop_bit(signal);
    return NEXT(killpg)(group, signal);
}

static void note_status(pid_t child, int status)
{
    if (probe.book && child > 0 && (WIFEXITED(status) || WIFSIGNALED(status)))
        channel_note_reaped(probe.control, child, status);
}

EXPORT pid_t wait4(pid_t which, int *result, int options, struct rusage *usage)
{
    int status = 0;
    pid_t child = NEXT(wait4)(which, &status, options, usage);
    if (child > 0 && result)
        *result = status;
    note_status(child, status);
    return child;
}

EXPORT pid_t wait3(int *result, int options, struct rusage *usage)
{
    return wait4(-1, result, options, usage);
}

EXPORT pid_t waitpid(pid_t which, int *result, int options)
{
    return wait4(which, result, options, NULL);
}

EXPORT pid_t wait(int *result)
{
    return wait4(-1, result, 0, NULL);
}

EXPORT int waitid(idtype_t type, id_t which, siginfo_t *info, int options)
{
    int error = NEXT(waitid)(type, which, info, options);
    int how = !error && info ? info->si_code : 0;
    if (how == CLD_EXITED)
        note_status(info->si_pid, W_EXITCODE(info->si_status, 0));
    else if (how == CLD_KILLED || how == CLD_DUMPED)
        note_status(info->si_pid, W_EXITCODE(0, info->si_status));
    return error;
}
