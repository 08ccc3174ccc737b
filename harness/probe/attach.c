/* attach.c: takes a seat in the run's channel when a process starts or forks. */
#include "ledger/vulkan/vulkan.h"
#include "probe/arena.h"
#include "probe/gate.h"
#include "probe/next.h"
#include "probe/process/ends.h"
#include "probe/process/heap.h"
#include "probe/process/mappings.h"
#include "probe/process/output.h"
#include "probe/process/threads.h"
#include "probe/rebind.h"
#include "probe/sites.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

_Thread_local struct probe_thread self;
struct probe probe;

struct seat {
    struct book *book;
    _Atomic uint64_t *entry;
};

static char channel_path[CHANNEL_PATH_BYTES];
static bool is_enclosed; /* In a namespace, from which that path leads nowhere. */

static _Thread_local struct {
    struct seat seat;
    bool was_inside, took_ledger, took_tables;
} forking __attribute__((tls_model("initial-exec")));

void probe_report(enum trouble trouble)
{
    probe.control->trouble = trouble;
}

void probe_name_driver(const char *renderer, const char *version)
{
    if (probe.renderer)
        return;
    probe.book->version = probe.version = string_intern(version);
    probe.book->renderer = probe.renderer = string_intern(renderer);
}

static bool is_channel(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_size == channel_book_offset(CHANNEL_SEATS);
}

static void *map_channel(off_t offset, size_t size)
{
    int opened = NEXT(open)(channel_path, O_RDWR | O_CLOEXEC);
    is_enclosed = opened < 0;
    int fd = is_enclosed ? INHERITED_CHANNEL : opened;
    void *mapping = is_channel(fd)
                        ? NEXT(mmap)(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset)
                        : MAP_FAILED;
    if (opened >= 0)
        close(opened);
    if (mapping == MAP_FAILED)
        return NULL;
    madvise(mapping, size, MADV_DONTDUMP);
    return mapping;
}

/* The book is NULL where a sandbox hides the channel, or all seats are taken. */
static struct seat reserve_seat(void)
{
    uint64_t arrival = (uint64_t)++probe.control->arrivals << 32;
    for (unsigned i = 0; i < CHANNEL_SEATS; i++) {
        _Atomic uint64_t *entry = &probe.control->seats[i];
        uint64_t empty = 0;
        if (*entry || !atomic_compare_exchange_strong(entry, &empty, arrival))
            continue;
        struct seat seat = {map_channel(channel_book_offset(i), sizeof(struct book)), entry};
        if (seat.book) {
            book_seal(seat.book);
            seat.book->cycle = probe.control->sampled;
        } else {
            *entry = 0;
        }
        return seat;
    }
    probe_report(TROUBLE_NO_SEAT);
    return (struct seat){0};
}

/* Its /proc may be another, so the supervisor has to find out who this is. */
static void occupy_unknown(struct seat seat)
{
    struct flock byte = {
        .l_type = F_WRLCK, .l_start = seat.entry - probe.control->seats, .l_len = 1};
    NEXT(fcntl)(INHERITED_CHANNEL, F_SETLK, &byte);
    *seat.entry |= SEAT_UNKNOWN_PID;
    while ((*seat.entry & INT_MAX) == SEAT_UNKNOWN_PID && !probe.control->closed)
        channel_wait(&probe.control->news, probe.control->news, 1);
}

static void occupy(struct seat seat)
{
    probe.pid = getpid();
    if (is_enclosed) {
        occupy_unknown(seat);
        return;
    }
    /* In a PID namespace of its own, getpid() is not the id that the supervisor knows. */
    char id[16] = {0};
    int known_as =
        readlink("/proc/self", id, sizeof(id) - 1) > 0 ? (int)strtol(id, NULL, 10) : probe.pid;
    channel_forget_reaped(probe.control, known_as);
    *seat.entry |= known_as;
}

/* The cookie for --xvfb is among the supervisor's descriptors too. */
static void redirect_authority(void)
{
    static char setting[] = "XAUTHORITY=/proc/self/fd/62";
    _Static_assert(INHERITED_AUTHORITY == 62, "as in the setting");
    const char *path = getenv("XAUTHORITY");
    if (path && strncmp(path, channel_path, basename(channel_path) - channel_path) == 0)
        putenv(setting);
}

/* The child's ids must keep their meaning. The parent copies, since it may be gone a moment
 * later. */
static void before_fork(void)
{
    int saved_errno = errno;
    /* Other libraries' fork handlers may allocate while the locks are held. */
    forking.was_inside = self.inside;
    self.inside = true;
    /* A signal handler may fork while its own thread holds one. The ledger's comes first, so it
     * cannot be waited for by one that holds the other. */
    forking.took_tables = !lock_is_mine(&probe.table_lock);
    forking.took_ledger = forking.took_tables && !lock_is_mine(&probe.ledger_lock);
    if (forking.took_ledger)
        lock_take(&probe.ledger_lock);
    if (forking.took_tables)
        lock_take(&probe.table_lock);

    forking.seat = probe.book ? reserve_seat() : (struct seat){0};
    const struct book *from = probe.book;
    struct book *to = forking.seat.book;
    if (to) {
        to->edits = lock_is_mine(&probe.ledger_lock) && from->edits % 2;
        to->own_allocator = from->own_allocator;
        to->own_fd = from->own_fd;
        to->own_bytes = from->own_bytes;
        to->text_bytes = from->text_bytes;
        memcpy(to->texts, from->texts, to->text_bytes);
        to->site_bytes = from->site_bytes;
        memcpy(to->sites, from->sites, to->site_bytes);
        to->block_group_count = from->block_group_count;
        memcpy(to->block_sites, from->block_sites,
               to->block_group_count * sizeof(*to->block_sites));
        memcpy(to->block_scripts, from->block_scripts,
               to->block_group_count * sizeof(*to->block_scripts));
        memcpy(to->block_kinds, from->block_kinds, to->block_group_count);
        to->group_count = from->group_count;
        for (uint32_t id = 0; id < to->group_count; id++)
            to->groups[id] =
                (struct book_group){from->groups[id].key, from->groups[id].format_name, 0};
    }
    errno = saved_errno;
}

static void finish_fork(void)
{
    if (forking.took_tables)
        lock_release(&probe.table_lock);
    if (forking.took_ledger)
        lock_release(&probe.ledger_lock);
    self.inside = forking.was_inside;
}

static void after_fork_in_parent(void)
{
    if (forking.seat.book)
        NEXT(munmap)(forking.seat.book, sizeof(struct book));
    finish_fork();
}

/* The child starts with no counts: most only exec, and the parent still has all that they got. */
static void after_fork_in_child(void)
{
    int saved_errno = errno;
    if (forking.seat.book &&
        NEXT(mremap)(forking.seat.book, sizeof(struct book), sizeof(struct book),
                     MREMAP_MAYMOVE | MREMAP_FIXED, probe.book) != MAP_FAILED)
        occupy(forking.seat);
    else
        probe.book = NULL;
    probe.active = false;
    if (!lock_is_mine(&probe.ledger_lock))
        lock_release(&probe.ledger_lock);

    gate_forget();
    heap_forget();
    mappings_forget();
    threads_forget();
    finish_fork();
    errno = saved_errno;
}

static void attach_once(void)
{
    dlerror_init();
    const char *path = getenv(CHANNEL_VARIABLE);
    if (!path || strlen(path) >= sizeof(channel_path))
        return;
    memcpy(channel_path, path, strlen(path) + 1);
    probe.control = map_channel(0, sizeof(struct control));
    if (!probe.control)
        return;
    if (probe.control->version != CHANNEL_VERSION) {
        probe_report(TROUBLE_VERSION);
        return;
    }
    struct seat seat = reserve_seat();
    if (!seat.book)
        return;
    probe.book = seat.book;
    /* A filter outlasts exec. */
    probe.is_sandboxed = probe.control->has_sandbox;
    if (is_enclosed)
        redirect_authority();
    sites_init();

    occupy(seat);
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    rebind_loaded();
    output_init();
    heap_start();
    threads_init();
    ends_init();
}

__attribute__((constructor)) void probe_attach(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved_errno = errno;
    pthread_once(&once, attach_once);
    errno = saved_errno;
}

bool probe_activate(void)
{
    probe_attach();
    if (!probe.book)
        return false;
    int saved_errno = errno;
    probe_lock();
    if (!probe.active) {
        if (probe.ledger) {
            ledger_republish(probe.ledger);
        } else {
            probe.ledger = ledger_create(&(struct ledger_params){
                .book = probe.book,
                .allocator = ledger_allocator,
                .site = site_of_call,
                .text = text_intern,
            });
            ledger_init_gl(probe.ledger);
            ledger_init_vulkan(probe.ledger);
        }
        probe.book->version = probe.version;
        probe.book->renderer = probe.renderer;
        gate_open();
        probe.book->gated = true;
        __atomic_store_n(&probe.active, true, __ATOMIC_RELEASE);
    }
    probe_unlock();
    errno = saved_errno;
    return true;
}
