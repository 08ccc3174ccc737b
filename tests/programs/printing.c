/* usage: printing WAY
 * Ends each mark's line in that way, and starts the next cycle at once with new descriptors. */
#include "program.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <wchar.h>

static const char *way;

#define WAY(name, ...)           \
    if (strcmp(way, #name) == 0) \
    return (name)(__VA_ARGS__)

static long end_line(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    WAY(vprintf, format, list);
    WAY(vdprintf, STDOUT_FILENO, format, list);
    WAY(vwprintf, L"%s", list);
    va_end(list);
    WAY(putchar, '\n');
    WAY(putchar_unlocked, '\n');
    WAY(putc_unlocked, '\n', stdout);
    WAY(fputs_unlocked, "\n", stdout);
    WAY(fwrite_unlocked, "\n", 1, 1, stdout);
    WAY(dprintf, STDERR_FILENO, "%c", '\n');
    WAY(wprintf, L"%s", "\n");
    WAY(putwchar, L'\n');
    WAY(fputws, L"\n", stdout);
    WAY(syscall, SYS_write, STDOUT_FILENO, "\n", 1);
    REQUIRE(strcmp(way, "perror") == 0);
    perror(NULL);
    return 0;
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    way = argv[1];
    new_context(EGL_NO_CONTEXT);
    bool is_raw = strcmp(way, "syscall") == 0;
    for (int cycle = 0; cycle < 24; cycle++) {
        /* Out of the probe's sight, unless it is the mark that is. */
        int fd = is_raw ? open("/dev/null", O_RDONLY) : (int)syscall(SYS_dup, STDIN_FILENO);
        usleep(2000);
        close(fd);
        REQUIRE(write(STDOUT_FILENO, "cycle done", 10) == 10);
        end_line("%s", "\n");
    }
}
