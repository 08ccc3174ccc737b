/* output.c: makes stdout line-buffered, and stops a program right where it prints.
 *
 * That also keeps the next cycle's files, threads and mappings out of the sample, which the gate
 * alone would not. */
#undef _FORTIFY_SOURCE
#include "probe/process/output.h"

#include "probe/gate.h"
#include "probe/next.h"
#include "probe/runtimes/scripts.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <wchar.h>

/* What programs call that were built with _FORTIFY_SOURCE, or against an old glibc.
 * NOLINTBEGIN(*-reserved-identifier,cert-dcl*) */
int __vfprintf_chk(FILE *stream, int flag, const char *format, va_list arguments);
int __vfwprintf_chk(FILE *stream, int flag, const wchar_t *format, va_list arguments);
int __vdprintf_chk(int fd, int flag, const char *format, va_list arguments);
int _IO_putc(int character, FILE *stream);
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

#undef fwrite_unlocked

static bool keeps_lines;

void output_init(void)
{
    struct stat status;
    keeps_lines = probe.control->reads_lines && fstat(STDOUT_FILENO, &status) == 0 &&
                  S_ISFIFO(status.st_mode);
    if (keeps_lines)
        NEXT(setvbuf)(stdout, NULL, _IOLBF, 0);
}

EXPORT int setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    bool overridden = keeps_lines && stream == stdout && mode == _IOFBF;
    return NEXT(setvbuf)(stream, buffer, overridden ? _IOLBF : mode, size);
}

EXPORT void setbuffer(FILE *stream, char *buffer, size_t size)
{
    (void)setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, size);
}

EXPORT void setbuf(FILE *stream, char *buffer)
{
    setbuffer(stream, buffer, BUFSIZ);
}

struct print {
    int fd; /* -1: not one that can carry a mark. */
    uint32_t reads_before;
    struct caller caller;
    bool is_partial;
};

static struct print begin(int fd, struct caller caller)
{
    if ((fd != STDOUT_FILENO && fd != STDERR_FILENO) || !probe.book || !probe.control->reads_lines)
        return (struct print){.fd = -1};
    if (!self.inside)
        scripts_measure(caller);
    probe.control->printing++;
    return (struct print){fd, probe.control->reads, caller, false};
}

static struct print begin_stream(FILE *stream, struct caller caller)
{
    return begin(stream ? stream->_fileno : -1, caller);
}

static struct print begin_flush(FILE *stream, struct caller caller)
{
    FILE *watched = stream ? stream : stdout;
    return begin_stream(__fpending(watched) ? watched : NULL, caller);
}

static void end(struct print print, FILE *stream)
{
    if (print.fd < 0)
        return;
    if (stream ? __fpending(stream) == 0 : !print.is_partial)
        gate_after_write(print.fd, print.reads_before);
    probe.control->printing--;
    if (!self.inside)
        scripts_collect(print.caller);
}

/* NOLINTBEGIN(bugprone-macro-parentheses,*-reserved-identifier,cert-dcl*) */

/* Defined under another name, since the headers have inline versions of some. */
#define DEFINE(type, name, parameters)                \
    EXPORT type own_##name parameters __asm__(#name); \
    EXPORT type own_##name parameters

/* `stream` is NULL for a function that prints straight to a descriptor. */
#define FORWARD(start, stream, type, name, parameters, arguments) \
    DEFINE(type, name, parameters)                                \
    {                                                             \
        struct print print = (start);                             \
        type result = NEXT(name) arguments;                       \
        end(print, stream);                                       \
        return result;                                            \
    }
#define TO_FD(...) FORWARD(begin(fd, CALLER), NULL, __VA_ARGS__)
#define TO(stream, ...) FORWARD(begin_stream(stream, CALLER), stream, __VA_ARGS__)
#define FLUSHES(name)                                                                          \
    FORWARD(begin_flush(stream, CALLER), stream ? stream : stdout, int, name, (FILE * stream), \
            (stream))

#define FORMATS(name, parameters, call) \
    DEFINE(int, name, parameters)       \
    {                                   \
        va_list list;                   \
        va_start(list, format);         \
        int result = own_##call;        \
        va_end(list);                   \
        return result;                  \
    }
#define FORMATS_LIST(name, parameters, call) \
    DEFINE(int, name, parameters)            \
    {                                        \
        return own_##call;                   \
    }

/* clang-format off */
TO_FD(ssize_t, writev, (int fd, const struct iovec *parts, int count), (fd, parts, count))
TO_FD(int, vdprintf, (int fd, const char *format, va_list list), (fd, format, list))
TO_FD(int, __vdprintf_chk, (int fd, int flag, const char *format, va_list list), (fd, flag, format, list))
FLUSHES(fflush)
FLUSHES(fflush_unlocked)
TO(stdout, int, puts, (const char *text), (text))
TO(stdout, int, putchar, (int character), (character))
TO(stdout, int, putchar_unlocked, (int character), (character))
TO(stdout, wint_t, putwchar, (wchar_t character), (character))
TO(stream, int, fputs, (const char *text, FILE *stream), (text, stream))
TO(stream, int, fputs_unlocked, (const char *text, FILE *stream), (text, stream))
TO(stream, int, fputws, (const wchar_t *text, FILE *stream), (text, stream))
TO(stream, int, putc, (int character, FILE *stream), (character, stream))
TO(stream, int, putc_unlocked, (int character, FILE *stream), (character, stream))
TO(stream, int, fputc, (int character, FILE *stream), (character, stream))
TO(stream, int, fputc_unlocked, (int character, FILE *stream), (character, stream))
TO(stream, int, _IO_putc, (int character, FILE *stream), (character, stream))
TO(stream, int, __overflow, (FILE *stream, int character), (stream, character))
TO(stream, wint_t, putwc, (wchar_t character, FILE *stream), (character, stream))
TO(stream, wint_t, fputwc, (wchar_t character, FILE *stream), (character, stream))
TO(stream, size_t, fwrite, (const void *items, size_t size, size_t count, FILE *stream), (items, size, count, stream))
TO(stream, size_t, fwrite_unlocked, (const void *items, size_t size, size_t count, FILE *stream), (items, size, count, stream))
TO(stream, int, vfprintf, (FILE *stream, const char *format, va_list list), (stream, format, list))
TO(stream, int, vfwprintf, (FILE *stream, const wchar_t *format, va_list list), (stream, format, list))
TO(stream, int, __vfprintf_chk, (FILE *stream, int flag, const char *format, va_list list), (stream, flag, format, list))
TO(stream, int, __vfwprintf_chk, (FILE *stream, int flag, const wchar_t *format, va_list list), (stream, flag, format, list))

FORMATS(printf, (const char *format, ...), vfprintf(stdout, format, list))
FORMATS(fprintf, (FILE *stream, const char *format, ...), vfprintf(stream, format, list))
FORMATS(dprintf, (int fd, const char *format, ...), vdprintf(fd, format, list))
FORMATS(wprintf, (const wchar_t *format, ...), vfwprintf(stdout, format, list))
FORMATS(fwprintf, (FILE *stream, const wchar_t *format, ...), vfwprintf(stream, format, list))
FORMATS(__printf_chk, (int flag, const char *format, ...), __vfprintf_chk(stdout, flag, format, list))
FORMATS(__fprintf_chk, (FILE *stream, int flag, const char *format, ...), __vfprintf_chk(stream, flag, format, list))
FORMATS(__dprintf_chk, (int fd, int flag, const char *format, ...), __vdprintf_chk(fd, flag, format, list))
FORMATS(__wprintf_chk, (int flag, const wchar_t *format, ...), __vfwprintf_chk(stdout, flag, format, list))
FORMATS(__fwprintf_chk, (FILE *stream, int flag, const wchar_t *format, ...), __vfwprintf_chk(stream, flag, format, list))
FORMATS_LIST(vprintf, (const char *format, va_list list), vfprintf(stdout, format, list))
FORMATS_LIST(vwprintf, (const wchar_t *format, va_list list), vfwprintf(stdout, format, list))
FORMATS_LIST(__vprintf_chk, (int flag, const char *format, va_list list), __vfprintf_chk(stdout, flag, format, list))
FORMATS_LIST(__vwprintf_chk, (int flag, const wchar_t *format, va_list list), __vfwprintf_chk(stdout, flag, format, list))
/* clang-format on */

/* NOLINTEND(bugprone-macro-parentheses,*-reserved-identifier,cert-dcl*) */

/* An unbuffered runtime writes a line's end apart from its text, and only that can end a cycle. */
EXPORT ssize_t write(int fd, const void *bytes, size_t size)
{
    struct print print = begin(fd, CALLER);
    ssize_t written = NEXT(write)(fd, bytes, size);
    print.is_partial = print.fd >= 0 && written > 0 && !memchr(bytes, '\n', written) &&
                       !memchr(bytes, '\r', written);
    end(print, NULL);
    return written;
}

EXPORT void perror(const char *prefix)
{
    struct print print = begin(STDERR_FILENO, CALLER);
    NEXT(perror)(prefix);
    end(print, NULL);
}
