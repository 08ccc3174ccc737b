/* fates.c: see fates.h. */
#include "run/fates.h"

#include "model/units.h"

#include "model/each.h"
#include "run/child.h"

#include <sys/ioctl.h>

enum { UNKNOWN = -1, SIGNALLED_EXIT = 128 };

struct fate {
    int pid, pidfd;
    int marks;
    int status; /* As wait() gives it. */
    bool has_departed;
    int cycles; /* Of the run, at its departure. */
};

static void destroy_fate(void *data)
{
    struct fate *fate = data;
    if (fate->pidfd >= 0)
        close(fate->pidfd);
    g_free(fate);
}

void fates_init(struct fates *fates, const struct control *control)
{
    *fates = (struct fates){control, .open = g_ptr_array_new_with_free_func(destroy_fate)};
}

void fates_finish(struct fates *fates)
{
    g_clear_pointer(&fates->open, g_ptr_array_unref);
    g_clear_pointer(&fates->failure, g_free);
}

struct fate *fates_add(struct fates *fates, int pid)
{
    struct fate fate = {pid, (int)syscall(SYS_pidfd_open, pid, 0), .status = UNKNOWN};
    g_ptr_array_add(fates->open, g_memdup2(&fate, sizeof(fate)));
    fates->processes++;
    return fates->open->pdata[fates->open->len - 1];
}

void fates_count_mark(struct fates *fates, struct fate *fate)
{
    fate->marks++;
    fates->longest_life = MAX(fates->longest_life, fate->marks);
}

void fates_depart(struct fates *fates, struct fate *fate, const struct book *book, int cycles,
                  bool was_replaced)
{
    /* One that saw no mark was a launcher's test for GL, which may well fail. */
    if (was_replaced || fate->marks == 0) {
        g_ptr_array_remove(fates->open, fate);
        return;
    }
    fate->has_departed = true;
    fate->cycles = cycles;
    uint32_t exit_code = book->exit_code;
    if (exit_code)
        fate->status = W_EXITCODE((exit_code - 1) & UINT8_MAX, 0);
}

static int ask_kernel(int pidfd)
{
    enum { PIDFS_MAGIC = 0xFF, GET_INFO = 11, INFO_EXIT = 1 << 3 };
    /* The first version of struct pidfd_info, which is newer than Debian 12's headers. */
    struct {
        uint64_t mask, cgroup;
        uint32_t ids[11];
        int32_t status;
    } info = {.mask = INFO_EXIT};
    bool known =
        ioctl(pidfd, _IOWR(PIDFS_MAGIC, GET_INFO, info), &info) == 0 && info.mask & INFO_EXIT;
    return known ? info.status : UNKNOWN;
}

/* A browser stops its GPU process in this way, and a test script its game. Runtimes that handle the
 * signal exit as a shell would report it. */
static bool was_told_to_stop(const struct control *control, int status)
{
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - SIGNALLED_EXIT;
    return control->stop_signals & channel_stop_bit(signal);
}

static void note_failure(struct fates *fates, const struct fate *fate)
{
    if (fates->failure ||
        (fate->status != UNKNOWN && was_told_to_stop(fates->control, fate->status)))
        return;
    g_autofree char *end = fate->status == UNKNOWN ? g_strdup("was killed or crashed")
                                                   : child_describe_end(fate->status);
    if (end)
        fates->failure =
            g_strdup_printf("%s after %d cycle%s", end, fate->cycles, units_plural(fate->cycles));
}

void fates_settle(struct fates *fates, bool is_final)
{
    for (guint i = 0; i < fates->open->len;) {
        struct fate *fate = fates->open->pdata[i];
        if (fate->has_departed) {
            uint64_t reaped = fates->control->reaped[fate->pid % CHANNEL_REAPED];
            int status = (int)(reaped >> 32) == fate->pid ? (int)(reaped & UINT16_MAX)
                                                          : ask_kernel(fate->pidfd);
            /* These outrank its own word, since it may crash on its way out. */
            if (status != UNKNOWN)
                fate->status = status;
            if (status != UNKNOWN || is_final) {
                note_failure(fates, fate);
                g_ptr_array_remove_index(fates->open, i);
                continue;
            }
        }
        i++;
    }
}
