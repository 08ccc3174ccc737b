/* control.h: the page through which the supervisor and every probe of a run take turns.
 *
 * The channel is one anonymous file: this page, then a book for each seat. Probes open it, and the
 * run's pipes, through the supervisor's /proc/PID/fd, which other users cannot enter. Nor can a
 * process in a namespace of its own, so the command inherits them as well. */
#pragma once

#include "channel/book.h"

#include <limits.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHANNEL_VARIABLE "PLATEAU_CHANNEL"

enum {
    CHANNEL_VERSION = 5,
    CHANNEL_SEATS = 2048,
    CHANNEL_REAPED = 2048,
    CHANNEL_ALIGNMENT = 1 << 16, /* The largest page size. */
    CHANNEL_PATH_BYTES = 48,
    CHANNEL_NAME_BYTES = 200,
};

/* Out of the way of the program's own, but inside the kernel's first table, which is slow to
 * enlarge. The gate's is the output pipe under --mark, and otherwise the bell. */
enum { INHERITED_GATE = 60, INHERITED_CHANNEL, INHERITED_AUTHORITY, INHERITED_END };

/* In a seat: the process cannot tell its id, and holds a lock on the seat's byte of the channel for
 * the supervisor to ask the kernel about. */
enum { SEAT_UNKNOWN_PID = INT_MAX };

/* What ends a cycle. */
enum trigger { TRIGGER_API, TRIGGER_LINE, TRIGGER_FRAMES, TRIGGER_DRIVE };

/* Why the probe's figures can no longer be trusted. */
enum trouble {
    TROUBLE_NONE,
    TROUBLE_VERSION,
    TROUBLE_NO_MEMORY,
    TROUBLE_NO_SEAT,
    TROUBLE_TOO_MANY_LIBRARIES,
    TROUBLE_TOO_MANY_GAUGES,
    TROUBLE_TOO_MANY_SCREENS,
    TROUBLE_NO_LAYER,
    TROUBLE_TORN,
    TROUBLE_OVERWRITTEN,
    TROUBLE_COUNT,
};

struct control {
    /* These two keep their place in every version. */
    uint32_t version;
    _Atomic uint32_t trouble;

    /* Fixed before the program starts. */
    uint32_t trigger;
    uint32_t mark_frames;
    uint32_t pictures;
    uint32_t reads_lines; /* A line may end a cycle or open a screen. */
    uint32_t lines_open;  /* So plateau_open() does not. */
    uint32_t is_driven;
    uint64_t output_inode, bell_inode;
    char output_path[CHANNEL_PATH_BYTES]; /* The pipe behind stdout and stderr. */
    char bell_path[CHANNEL_PATH_BYTES];   /* A byte written here wakes the supervisor. */

    _Atomic uint32_t busy;       /* The supervisor is reading output or sampling. */
    _Atomic uint32_t closed;     /* The run is over: nobody need wait any more. */
    _Atomic uint32_t news;       /* A futex, raised whenever a waiting probe should look again. */
    _Atomic uint32_t survey;     /* Raised to have each probe look at its heap. */
    _Atomic uint32_t collection; /* Raised to have each script's runtime collect its garbage. */
    _Atomic uint32_t requested;  /* Cycles that probes have ended. */
    _Atomic uint32_t sampled;    /* Cycles that the supervisor has sampled. */
    _Atomic uint32_t end_at_next_frame;
    _Atomic uint32_t
        has_unheld_marks;         /* One was printed in a way that the probe does not stop at. */
    _Atomic uint32_t reads;       /* How often the supervisor has read output. */
    _Atomic uint32_t has_sandbox; /* A process has installed a seccomp filter. */
    _Atomic uint32_t
        stop_signals; /* Bits for those that one of the run's processes sent another. */
    /* Children that were waited for, by their id's remainder: the status, and above it the id. */
    _Atomic uint64_t reaped[CHANNEL_REAPED];

    /* Screens, by the remainder of their visit's number. An empty name stands for none. */
    _Alignas(64) _Atomic uint32_t visit;
    _Atomic uint32_t visits_claimed;
    char screens[BOOK_VISITS][CHANNEL_NAME_BYTES];

    _Alignas(64) _Atomic uint32_t printing; /* Threads in a print that will stop at the gate. */

    /* For --drive to see whether the program has settled. */
    _Alignas(64) _Atomic uint32_t frames;
    _Atomic uint32_t changed_frames; /* Those that ended with other totals than the one before. */

    _Atomic uint32_t arrivals;
    /* 0 while free. Otherwise the process id below, and above it the order of arrival, which tells
     * a program from the one that it replaced by exec. */
    _Atomic uint64_t seats[CHANNEL_SEATS];
};

_Static_assert(sizeof(struct control) <= CHANNEL_ALIGNMENT, "the books start after the control");

static inline off_t channel_book_offset(unsigned seat)
{
    off_t stride = (off_t)(sizeof(struct book) / CHANNEL_ALIGNMENT + 1) * CHANNEL_ALIGNMENT;
    return CHANNEL_ALIGNMENT + stride * seat;
}

/* Sleeps while *word is `seen`, but no longer than `timeout_ms`, which is under a second. */
static inline void channel_wait(_Atomic uint32_t *word, uint32_t seen, long timeout_ms)
{
    struct timespec timeout = {.tv_nsec = timeout_ms * 1000000};
    syscall(SYS_futex, word, FUTEX_WAIT, seen, &timeout, NULL, 0);
}

static inline void channel_wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

/* Ends the visit that is going on, and returns the new one's number. */
static inline uint32_t channel_open_screen(struct control *control, const char *name)
{
    uint32_t number = ++control->visits_claimed;
    char *stored = control->screens[number % BOOK_VISITS];
    size_t length = strnlen(name, CHANNEL_NAME_BYTES);
    memcpy(stored, name, length);
    memset(stored + length, 0, CHANNEL_NAME_BYTES - length);
    for (uint32_t last = control->visit; last < number;)
        atomic_compare_exchange_weak(&control->visit, &last, number);
    return number;
}

/* Changes whenever the number or the bytes of a book's GL objects do. */
static inline uint64_t channel_totals_digest(const struct book *book)
{
    uint64_t digest = (uint64_t)book->gpu_bytes.value;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (kind_is_gpu(kind))
            digest = digest * 1000003 + (uint64_t)book->counts[kind].value;
    return digest;
}

static inline void channel_note_reaped(struct control *control, int pid, int status)
{
    control->reaped[(unsigned)pid % CHANNEL_REAPED] = (uint64_t)pid << 32 | (uint16_t)status;
}

/* For a new process, since an earlier one may have had its id. */
static inline void channel_forget_reaped(struct control *control, int pid)
{
    _Atomic uint64_t *reaped = &control->reaped[(unsigned)pid % CHANNEL_REAPED];
    if (*reaped >> 32 == (uint64_t)pid)
        *reaped = 0;
}

/* 0 unless the signal asks a process to stop. */
static inline uint32_t channel_stop_bit(int signal)
{
    return signal == SIGTERM || signal == SIGINT || signal == SIGHUP ? 1U << signal : 0;
}
