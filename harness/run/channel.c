/* channel.c: see channel.h. */
#include "run/channel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

static void describe_pipe(const struct pipe *pipe, char *path, uint64_t *inode)
{
    g_autofree char *own_path = descriptor_path(pipe->read_fd);
    g_strlcpy(path, own_path, CHANNEL_PATH_BYTES);
    struct stat status;
    if (fstat(pipe->read_fd, &status) == 0)
        *inode = status.st_ino;
}

bool channel_open(struct channel *channel, const struct pipe *output, GError **error)
{
    *channel = (struct channel){.fd = memfd_create("plateau", MFD_CLOEXEC | MFD_ALLOW_SEALING)};
    /* Sealed, so that the program cannot pull pages from under the supervisor. */
    void *control = MAP_FAILED;
    if (channel->fd >= 0 && fchmod(channel->fd, S_IRUSR | S_IWUSR) == 0 &&
        ftruncate(channel->fd, channel_book_offset(CHANNEL_SEATS)) == 0 &&
        fcntl(channel->fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) == 0)
        control =
            mmap(NULL, sizeof(struct control), PROT_READ | PROT_WRITE, MAP_SHARED, channel->fd, 0);
    if (control == MAP_FAILED) {
        fail_with_errno(error, "make the memory to share with the program");
        close(channel->fd);
        return false;
    }
    channel->control = control;
    if (!pipe_open(&channel->bell, error))
        return false;
    channel->control->version = CHANNEL_VERSION;
    describe_pipe(output, channel->control->output_path, &channel->control->output_inode);
    describe_pipe(&channel->bell, channel->control->bell_path, &channel->control->bell_inode);
    return true;
}

void channel_close(struct channel *channel)
{
    if (!channel->control)
        return;
    munmap(channel->control, sizeof(struct control));
    close(channel->fd);
    pipe_close(&channel->bell);
    channel->control = NULL;
}

struct book *channel_map_book(const struct channel *channel, unsigned seat)
{
    void *book = mmap(NULL, sizeof(struct book), PROT_READ | PROT_WRITE, MAP_SHARED, channel->fd,
                      channel_book_offset(seat));
    return book == MAP_FAILED ? NULL : book;
}

uint64_t channel_read_seat(const struct channel *channel, unsigned seat)
{
    uint64_t entry = channel->control->seats[seat];
    if ((entry & INT_MAX) != SEAT_UNKNOWN_PID)
        return entry;
    struct flock byte = {.l_type = F_WRLCK, .l_start = seat, .l_len = 1};
    /* Without the lock it has died, and is admitted under an id that no process has. */
    bool is_held = fcntl(channel->fd, F_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
    entry += (is_held ? byte.l_pid : SEAT_UNKNOWN_PID - 1) - SEAT_UNKNOWN_PID;
    channel->control->seats[seat] = entry;
    return entry;
}

void channel_free_seat(const struct channel *channel, unsigned seat, struct book *book)
{
    if (book)
        munmap(book, sizeof(*book));
    if (fallocate(channel->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  channel_book_offset(seat), sizeof(*book)) == 0)
        channel->control->seats[seat] = 0;
}

void channel_announce(const struct channel *channel)
{
    channel->control->news++;
    channel_wake(&channel->control->news);
}

void channel_set_busy(const struct channel *channel, bool busy)
{
    channel->control->busy = busy;
    if (!busy)
        channel_announce(channel);
}

const char *channel_describe_trouble(enum trouble trouble)
{
    static const char *const causes[TROUBLE_COUNT] = {
        [TROUBLE_VERSION] = "the probe belongs to another version of plateau; install it again",
        [TROUBLE_NO_MEMORY] = "the probe ran out of memory",
        [TROUBLE_NO_SEAT] = "the program has more than 2048 processes at once",
        [TROUBLE_TOO_MANY_LIBRARIES] =
            "the program loads one GL function from more than 5 libraries",
        [TROUBLE_TOO_MANY_GAUGES] = "a process sets more than 256 gauges",
        [TROUBLE_TOO_MANY_SCREENS] = "more than 128 screens were opened in one cycle",
        [TROUBLE_NO_LAYER] =
            ("the program made a Vulkan device without plateau's layer, so its objects cannot be "
             "seen: it must use a Vulkan loader, keep XDG_DATA_DIRS, and not have layers switched "
             "off by VK_LOADER_LAYERS_DISABLE"),
        [TROUBLE_TORN] = "no sample could be taken: a thread stayed in the middle of a call",
        [TROUBLE_OVERWRITTEN] = "the program overwrote the probe's memory",
    };
    return causes[trouble];
}

const char *channel_trouble(const struct channel *channel)
{
    uint32_t trouble = channel->control->trouble;
    bool is_whole = trouble < TROUBLE_COUNT && channel->control->version == CHANNEL_VERSION;
    return channel_describe_trouble(is_whole ? trouble : TROUBLE_OVERWRITTEN);
}
