/* output.c: makes stdout line-buffered, and stops a program right where it prints.
 *
 * That also keeps the next cycle's files, threads and mappings out of the sample, which the gate
 * alone would not. */
#undef _FORTIFY_SOURCE
#include "probe/process/output.h"

#include "probe/gate.h"
#include "probe/next.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <sys/uio.h>

/* What programs built with _FORTIFY_SOURCE call. NOLINTBEGIN(*-reserved-identifier,cert-dcl*) */
int __vfprintf_chk(FILE *stream, int flag, const char *format, va_list arguments);
int __printf_chk(int flag, const char *format, ...);
int __fprintf_chk(FILE *stream, int flag, const char *format, ...);
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

static bool keeps_lines;

void output_init(void)
{
    struct stat status;
    keeps_lines = probe.control->trigger == TRIGGER_LINE && fstat(STDOUT_FILENO, &status) == 0 &&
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
};

static struct print begin(int fd)
{
    if ((fd != STDOUT_FILENO && fd != STDERR_FILENO) || !probe.book ||
        probe.control->trigger != TRIGGER_LINE)
        return (struct print){.fd = -1};
    probe.control->printing++;
    return (struct print){fd, probe.control->reads};
}

static struct print begin_stream(FILE *stream)
{
    return begin(stream == stdout ? STDOUT_FILENO : stream == stderr ? STDERR_FILENO : -1);
}

static void end(struct print print, FILE *stream)
{
    if (print.fd < 0)
        return;
    if (!stream || __fpending(stream) == 0)
        gate_after_write(print.fd, print.reads_before);
    probe.control->printing--;
}

/* The body of a function that prints to `stream` or, where that is NULL, straight to a
 * descriptor. */
#define FORWARD(start, stream, call)  \
    struct print print = (start);     \
    __typeof__(call) result = (call); \
    end(print, stream);               \
    return result

#define FORWARD_STREAM(stream, call) FORWARD(begin_stream(stream), stream, call)

EXPORT ssize_t write(int fd, const void *bytes, size_t size)
{
    FORWARD(begin(fd), NULL, NEXT(write)(fd, bytes, size));
}

EXPORT ssize_t writev(int fd, const struct iovec *parts, int count)
{
    FORWARD(begin(fd), NULL, NEXT(writev)(fd, parts, count));
}

EXPORT int fflush(FILE *stream)
{
    FILE *watched = stream ? stream : stdout;
    FORWARD(begin_stream(__fpending(watched) ? watched : NULL), watched, NEXT(fflush)(stream));
}

EXPORT int puts(const char *text)
{
    FORWARD_STREAM(stdout, NEXT(puts)(text));
}

EXPORT int fputs(const char *text, FILE *stream)
{
    FORWARD_STREAM(stream, NEXT(fputs)(text, stream));
}

EXPORT int putc(int character, FILE *stream)
{
    FORWARD_STREAM(stream, NEXT(putc)(character, stream));
}

EXPORT int fputc(int character, FILE *stream)
{
    FORWARD_STREAM(stream, NEXT(fputc)(character, stream));
}

EXPORT size_t fwrite(const void *items, size_t size, size_t count, FILE *stream)
{
    FORWARD_STREAM(stream, NEXT(fwrite)(items, size, count, stream));
}

EXPORT int vfprintf(FILE *stream, const char *format, va_list arguments)
{
    FORWARD_STREAM(stream, NEXT(vfprintf)(stream, format, arguments));
}

EXPORT int __vfprintf_chk(FILE *stream, int flag, const char *format, va_list arguments)
{
    FORWARD_STREAM(stream, NEXT(__vfprintf_chk)(stream, flag, format, arguments));
}

#define WITH_ARGUMENTS(call)     \
    va_list arguments;           \
    va_start(arguments, format); \
    int result = (call);         \
    va_end(arguments);           \
    return result

EXPORT int printf(const char *format, ...)
{
    WITH_ARGUMENTS(vfprintf(stdout, format, arguments));
}

EXPORT int fprintf(FILE *stream, const char *format, ...)
{
    WITH_ARGUMENTS(vfprintf(stream, format, arguments));
}

EXPORT int __printf_chk(int flag, const char *format, ...)
{
    WITH_ARGUMENTS(__vfprintf_chk(stdout, flag, format, arguments));
}

EXPORT int __fprintf_chk(FILE *stream, int flag, const char *format, ...)
{
    WITH_ARGUMENTS(__vfprintf_chk(stream, flag, format, arguments));
}
