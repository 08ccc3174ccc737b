/* gate.c: see gate.h. */
#include "probe/gate.h"

#include "probe/next.h"
#include "probe/process/heap.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <sys/stat.h>

enum {
    /* Asking the pipe is a system call, so only the first events each pay for one. */
    FREE_CHECKS = 10000,
    SPARSE_CREDIT = 256,
    WAIT_MS = 50,
    RELAY_TRIES = 4,
};

/* The start of the completion ring that an AIO context points to (Linux, fs/aio.c). */
struct aio_ring {
    uint32_t id, size;
    _Atomic uint32_t head, tail;
};

static const _Atomic uint32_t never_moves = 0;
struct gate_watch gate_watch = {.tail = &never_moves};

static struct {
    _Atomic int fd; /* The output pipe under --mark, and otherwise the bell. */
    _Atomic unsigned checks;
    atomic_bool arming, poll_refused;
    struct aio_ring *ring;
} gate = {.fd = INHERITED_GATE};

static bool watches_output(void)
{
    return probe.control->trigger == TRIGGER_LINE;
}

static bool is_own(int fd)
{
    uint64_t inode = watches_output() ? probe.control->output_inode : probe.control->bell_inode;
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode) && status.st_ino == inode;
}

/* Programs close descriptors that they did not open, so this one may have to be opened again. */
static int own_fd(void)
{
    if (is_own(gate.fd))
        return gate.fd;
    /* The child of a vfork shares this memory, but not the descriptors. */
    if (getpid() != probe.pid)
        return -1;
    int low = watches_output()
                  ? NEXT(open)(probe.control->output_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                  : NEXT(open)(probe.control->bell_path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    gate.fd = NEXT(fcntl)(low, F_DUPFD_CLOEXEC, INHERITED_GATE);
    close(low);
    probe.book->own_fd = gate.fd + 1;
    return gate.fd;
}

void gate_open(void)
{
    if (!probe.is_sandboxed)
        own_fd();
}

void gate_forget(void)
{
    int fd = gate.fd;
    memset(&gate, 0, sizeof(gate));
    gate.fd = fd;
    self.gate_credit = 0;
    gate_watch.tail = &never_moves;
    gate_watch.quiet = 0;
}

/* -1 when `fd` cannot be asked. */
static int unread_bytes(int fd)
{
    int count;
    return ioctl(fd, FIONREAD, &count) == 0 ? count : -1;
}

/* Freed heap that stays resident would otherwise be most of the noise in RSS. */
static void serve_survey(void)
{
    uint32_t request = probe.control->survey;
    if (probe.active && probe.book->surveyed != request && !self.in_allocator) {
        heap_survey();
        probe.book->surveyed = request;
        channel_wake(&probe.book->surveyed);
    }
}

/* The supervisor turns busy before it reads, so the pipe has to be asked first. */
static void wait_for_supervisor(int output_fd, uint32_t cycle)
{
    struct control *control = probe.control;
    probe.book->waiting++;
    while (!control->closed) {
        uint32_t news = control->news;
        serve_survey();
        if ((output_fd < 0 || unread_bytes(output_fd) <= 0) && !control->busy &&
            control->sampled >= cycle)
            break;
        channel_wait(&control->news, news, WAIT_MS);
    }
    probe.book->waiting--;
}

/* An AIO poll completes inside the write that fills the pipe, and shows in memory. It adds some
 * 30 ms to the process's exit, so it is kept for programs that turn out to need it. */
static bool arm_poll(void)
{
    aio_context_t context = 0;
    if (!gate.ring && syscall(SYS_io_setup, 1, &context) != 0)
        return false;
    if (!gate.ring)
        gate.ring = (struct aio_ring *)context;
    uint32_t tail = gate.ring->tail;
    gate.ring->head = tail;
    struct iocb poll = {.aio_lio_opcode = IOCB_CMD_POLL, .aio_fildes = own_fd(), .aio_buf = POLLIN};
    if (syscall(SYS_io_submit, gate.ring, 1, (struct iocb *[]){&poll}) != 1)
        return false;
    gate_watch.tail = &gate.ring->tail;
    gate_watch.quiet = tail;
    return true;
}

/* How many events may pass before the pipe has to be asked again. */
static int grant_credit(void)
{
    if (gate.checks < FREE_CHECKS) {
        gate.checks++;
        return 0;
    }
    if (!probe.control->has_unheld_marks)
        return SPARSE_CREDIT;
    if (gate.poll_refused || atomic_exchange(&gate.arming, true))
        return 0;
    if (!gate.ring || *gate_watch.tail != gate_watch.quiet)
        gate.poll_refused = !arm_poll();
    gate.arming = false;
    return gate.poll_refused ? 0 : INT_MAX;
}

void gate_check(void)
{
    int saved_errno = errno;
    bool asks_pipe = watches_output() && !probe.is_sandboxed;
    if ((asks_pipe && unread_bytes(gate.fd) != 0) || probe.control->busy)
        wait_for_supervisor(asks_pipe ? own_fd() : -1, 0);
    self.gate_credit = asks_pipe ? grant_credit() : INT_MAX;
    errno = saved_errno;
}

/* In `game | tee`, the line has yet to reach the run's pipe. Some never will, as behind grep, so
 * the process stops waiting for good once it has waited in vain for a while. */
static void wait_for_relay(uint32_t reads_before)
{
    static _Atomic int waits_in_vain;
    struct control *control = probe.control;
    if (waits_in_vain >= RELAY_TRIES)
        return;
    uint32_t news = control->news;
    if (control->reads == reads_before)
        channel_wait(&control->news, news, WAIT_MS);
    waits_in_vain += control->reads == reads_before;
    wait_for_supervisor(-1, 0);
}

void gate_after_write(int fd, uint32_t reads_before)
{
    /* This may be a signal handler. If it has interrupted an edit, that has to end first. */
    if (lock_is_mine(&probe.ledger_lock))
        return;
    int saved_errno = errno;
    /* Or it may have interrupted the driver's malloc. */
    bool was_in_allocator = self.in_allocator;
    self.in_allocator |= self.inside;
    struct stat status;
    if (probe.is_sandboxed) {
        wait_for_relay(reads_before);
    } else if (fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode)) {
        if (status.st_ino == probe.control->output_inode)
            wait_for_supervisor(fd, 0);
        else if (probe.active)
            wait_for_relay(reads_before);
    }
    self.in_allocator = was_in_allocator;
    errno = saved_errno;
}

void gate_end_cycle(void)
{
    int saved_errno = errno;
    int bell = probe.is_sandboxed ? -1 : own_fd();
    uint32_t cycle = ++probe.control->requested;
    /* Should the bell fail, the supervisor still looks every few milliseconds. */
    if (bell >= 0)
        syscall(SYS_write, bell, "", 1);
    wait_for_supervisor(-1, cycle);
    errno = saved_errno;
}

/* The last mark may be followed by nothing but exit. */
__attribute__((destructor)) static void wait_at_exit(void)
{
    if (probe.active)
        gate_check();
}
