/* shared.c: announces shared memory that can outlast its mappings. The supervisor follows it from
 * then on, since any process may remove it. */
#include "probe/next.h"
#include "probe/process/mappings.h"
#include "probe/process/origins.h"
#include "probe/sites.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>

static void announce(const char *name, int segment, struct caller caller)
{
    if (!origin_is_wanted())
        return;
    struct book_shared shared = {.segment = segment, .site = origin_site(caller)};
    self.inside = true;
    shared.name = name ? text_intern(name, strnlen(name, NAME_MAX)) : 0;
    probe_lock_tables();
    probe.book->shared[probe.book->shared_count % BOOK_SHARED] = shared;
    probe.book->shared_count++;
    probe_unlock_tables();
}

EXPORT int shm_open(const char *name, int flags, mode_t mode)
{
    int fd = NEXT(shm_open)(name, flags, mode);
    if (fd >= 0 && flags & O_CREAT)
        announce(name, -1, CALLER);
    return origin_of_descriptor(fd, CALLER);
}

EXPORT int shmget(key_t key, size_t size, int flags)
{
    int segment = NEXT(shmget)(key, size, flags);
    if (segment >= 0 && (key == IPC_PRIVATE || flags & IPC_CREAT))
        announce(NULL, segment, CALLER);
    return segment;
}

EXPORT void *shmat(int segment, const void *wanted, int flags)
{
    void *address = NEXT(shmat)(segment, wanted, flags);
    int saved_errno = errno;
    struct shmid_ds status;
    if (address != MAP_FAILED && origin_is_wanted() && shmctl(segment, IPC_STAT, &status) == 0)
        mappings_add(address, status.shm_segsz, CALLER);
    errno = saved_errno;
    return address;
}

EXPORT int shmdt(const void *address)
{
    mappings_remove(address);
    return NEXT(shmdt)(address);
}
