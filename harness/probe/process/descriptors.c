/* descriptors.c: gives descriptors their stacks. Which of them are open, the supervisor asks the
 * kernel, so one that is made some other way lacks nothing else. */
#undef _FILE_OFFSET_BITS
#include "probe/next.h"
#include "probe/process/origins.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

/* What programs built with _FORTIFY_SOURCE call. */
int __open_2(const char *path, int flags), __open64_2(const char *path, int flags);
int __openat_2(int folder, const char *path, int flags),
    __openat64_2(int folder, const char *path, int flags);

/* NOLINTBEGIN(bugprone-macro-parentheses): these are lists of parameters. */
#define MAKES_ONE(name, parameters, arguments)                     \
    EXPORT int name parameters                                     \
    {                                                              \
        origin_pass_gate();                                        \
        return origin_of_descriptor(NEXT(name) arguments, CALLER); \
    }

#define MAKES_TWO(name, parameters, arguments)     \
    EXPORT int name parameters                     \
    {                                              \
        origin_pass_gate();                        \
        int result = NEXT(name) arguments;         \
        for (int i = 0; result == 0 && i < 2; i++) \
            origin_of_descriptor(fds[i], CALLER);  \
        return result;                             \
    }

#define MAKES_STREAM(type, fd_of, name, parameters, arguments)     \
    EXPORT type *name parameters                                   \
    {                                                              \
        origin_pass_gate();                                        \
        type *stream = NEXT(name) arguments;                       \
        origin_of_descriptor(stream ? fd_of(stream) : -1, CALLER); \
        return stream;                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
MAKES_ONE(__open_2, (const char *path, int flags), (path, flags))
MAKES_ONE(__openat_2, (int folder, const char *path, int flags), (folder, path, flags))
MAKES_ONE(creat, (const char *path, mode_t mode), (path, mode))
MAKES_ONE(mkstemp, (char *name), (name))
MAKES_ONE(mkostemp, (char *name, int flags), (name, flags))
MAKES_ONE(mkstemps, (char *name, int suffix), (name, suffix))
MAKES_ONE(mkostemps, (char *name, int suffix, int flags), (name, suffix, flags))
MAKES_ONE(socket, (int domain, int type, int protocol), (domain, type, protocol))
MAKES_ONE(accept, (int fd, __SOCKADDR_ARG peer, socklen_t *size), (fd, peer, size))
MAKES_ONE(accept4, (int fd, __SOCKADDR_ARG peer, socklen_t *size, int flags), (fd, peer, size, flags))
MAKES_ONE(dup, (int fd), (fd))
MAKES_ONE(dup2, (int fd, int copy), (fd, copy))
MAKES_ONE(dup3, (int fd, int copy, int flags), (fd, copy, flags))
MAKES_ONE(eventfd, (unsigned count, int flags), (count, flags))
MAKES_ONE(epoll_create, (int size), (size))
MAKES_ONE(epoll_create1, (int flags), (flags))
MAKES_ONE(timerfd_create, (clockid_t clock, int flags), (clock, flags))
MAKES_ONE(signalfd, (int fd, const sigset_t *signals, int flags), (fd, signals, flags))
MAKES_ONE(inotify_init, (void), ())
MAKES_ONE(inotify_init1, (int flags), (flags))
MAKES_ONE(memfd_create, (const char *name, unsigned flags), (name, flags))
MAKES_TWO(pipe, (int fds[2]), (fds))
MAKES_TWO(pipe2, (int fds[2], int flags), (fds, flags))
MAKES_TWO(socketpair, (int domain, int type, int protocol, int fds[2]), (domain, type, protocol, fds))
MAKES_STREAM(FILE, fileno, fopen, (const char *path, const char *mode), (path, mode))
MAKES_STREAM(FILE, fileno, tmpfile, (void), ())
MAKES_STREAM(FILE, fileno, popen, (const char *command, const char *mode), (command, mode))
MAKES_STREAM(DIR, dirfd, opendir, (const char *path), (path))
/* clang-format on */

/* As the C library does, it passes on the last argument whether or not one was given. */
#define TAKE_OPTIONAL(type, name, last)                                           \
    va_list arguments;                                                            \
    va_start(arguments, last);                                                    \
    type name = va_arg(arguments, type); /* NOLINT(bugprone-macro-parentheses) */ \
    va_end(arguments)

EXPORT int open(const char *path, int flags, ...)
{
    TAKE_OPTIONAL(mode_t, mode, flags);
    origin_pass_gate();

    return origin_of_descriptor(NEXT(open)(path, flags, mode), CALLER);
}

EXPORT int openat(int folder, const char *path, int flags, ...)
{
    TAKE_OPTIONAL(mode_t, mode, flags);
    origin_pass_gate();

    return origin_of_descriptor(NEXT(openat)(folder, path, flags, mode), CALLER);
}

EXPORT int fcntl(int fd, int command, ...)
{
    TAKE_OPTIONAL(void *, argument, command);
    int result = NEXT(fcntl)(fd, command, argument);
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? origin_of_descriptor(result, CALLER)
                                                            : result;
}

EXPORT_64(open, open64);
EXPORT_64(openat, openat64);
EXPORT_64(__open_2, __open64_2);
EXPORT_64(__openat_2, __openat64_2);
EXPORT_64(creat, creat64);
EXPORT_64(fcntl, fcntl64);
EXPORT_64(fopen, fopen64);
EXPORT_64(tmpfile, tmpfile64);
EXPORT_64(mkstemp, mkstemp64);
EXPORT_64(mkostemp, mkostemp64);
EXPORT_64(mkstemps, mkstemps64);
EXPORT_64(mkostemps, mkostemps64);
