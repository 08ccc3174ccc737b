/* origins.c: see origins.h. */
#include "probe/process/origins.h"

#include "probe/stack.h"

#include <errno.h>
#include <sys/stat.h>

uint32_t origin_site(struct caller caller)
{
    int saved_errno = errno;
    uint32_t site = origin_needs_stack() ? stack_walk(WALK_SITE, caller) : 0;
    errno = saved_errno;
    return site;
}

struct book_origin *origin_note(enum origin_table table, struct book_origin origin)
{
    struct book_origin *place = &probe.book->origins[table][origin.id % BOOK_ORIGINS];
    origin.serial = place->serial + 1;
    *place = origin;
    return place;
}

int origin_of_descriptor(int fd, struct caller caller)
{
    if (fd < 0 || !origin_needs_stack())
        return fd;
    int saved_errno = errno;
    struct stat status = {0};
    if (probe.is_sandboxed || fstat(fd, &status) == 0)
        origin_note(
            ORIGIN_DESCRIPTOR,
            (struct book_origin){.id = fd, .site = origin_site(caller), .inode = status.st_ino});
    errno = saved_errno;
    return fd;
}
