/* sandbox.c: notices a seccomp filter, which may kill for any system call that the program itself
 * never makes. */
#include "probe/next.h"
#include "probe/probe.h"
#include "probe/sites.h"

#include <linux/seccomp.h>
#include <stdarg.h>
#include <sys/prctl.h>

enum { ARGUMENTS = 6 };

/* Libraries pass no filter when they only test for support. */
static void note_filter(long filter)
{
    if (!filter || !probe.book || self.inside)
        return;
    self.inside = true;
    sites_prepare_for_sandbox();
    self.inside = false;
    probe.control->has_sandbox = true;
    probe.is_sandboxed = true;
}

static void watch_prctl(int option, const long *rest)
{
    if (option == PR_SET_SECCOMP && (int)rest[0] == SECCOMP_MODE_FILTER)
        note_filter(rest[1]);
}

/* As the C library does, these pass on every argument whether or not it was given. */
#define TAKE_ALL(a, last)                                       \
    long a[ARGUMENTS]; /* NOLINT(bugprone-macro-parentheses) */ \
    va_list list;                                               \
    va_start(list, last);                                       \
    for (int i = 0; i < ARGUMENTS; i++)                         \
        (a)[i] = va_arg(list, long);                            \
    va_end(list)

EXPORT int prctl(int option, ...)
{
    TAKE_ALL(a, option);
    watch_prctl(option, a);
    return NEXT(prctl)(option, a[0], a[1], a[2], a[3]);
}

EXPORT long syscall(long number, ...)
{
    TAKE_ALL(a, number);
    if (number == SYS_prctl)
        watch_prctl((int)a[0], a + 1);
    else if (number == SYS_seccomp && (unsigned)a[0] == SECCOMP_SET_MODE_FILTER)
        note_filter(a[2]);
    return NEXT(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
