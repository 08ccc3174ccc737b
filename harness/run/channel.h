/* channel.h: the supervisor's end of the memory that it shares with the probes. */
#pragma once

#include "channel/control.h"
#include "run/pipe.h"

struct channel {
    int fd;
    struct control *control; /* NULL: closed. */
    struct pipe bell;
};

/* `output` is the pipe behind the program's stdout and stderr. */
bool channel_open(struct channel *channel, const struct pipe *output, GError **error);
void channel_close(struct channel *channel);

/* The seat's entry, with the process id filled in for one that cannot tell its own. */
uint64_t channel_read_seat(const struct channel *channel, unsigned seat);
/* NULL on failure. */
struct book *channel_map_book(const struct channel *channel, unsigned seat);
/* Unmaps the book, which may be NULL, and frees its seat for another process. */
void channel_free_seat(const struct channel *channel, unsigned seat, struct book *book);

/* While it is busy, every probe stops at its next event. */
void channel_set_busy(const struct channel *channel, bool busy);
/* Has waiting probes look at the control page again. */
void channel_announce(const struct channel *channel);
/* Why the probes' figures cannot be trusted, or NULL. */
const char *channel_trouble(const struct channel *channel);
const char *channel_describe_trouble(enum trouble trouble);
