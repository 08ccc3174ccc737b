/* fates.h: how long each process that uses GL has lived, and how it ended.
 *
 * A launcher may hide that. The process itself tells of its exit, whoever waits for it tells of a
 * signal, and so does the kernel from Linux 6.15. One that ends with no word from any was killed.
 */
#pragma once

#include "channel/control.h"

#include <glib.h>

struct fate;

struct fates {
    const struct control *control;
    GPtrArray *open;  /* Of struct fate: those that live, or whose end is not yet known. */
    int processes;    /* How many have used GL. */
    int longest_life; /* In marks. */
    char *failure; /* The first, such as "crashed with SIGSEGV (Segmentation fault) after 7 cycles".
                    */
};

void fates_init(struct fates *fates, const struct control *control);
void fates_finish(struct fates *fates);

/* For a process that has begun to use GL. The fate lasts until it is given to fates_depart. */
struct fate *fates_add(struct fates *fates, int pid);
void fates_count_mark(struct fates *fates, struct fate *fate);
/* The process has ended or, with `was_replaced`, become another program. */
void fates_depart(struct fates *fates, struct fate *fate, const struct book *book, int cycles,
                  bool was_replaced);

/* Looks for news of those that have departed. With `is_final`, no more can come. */
void fates_settle(struct fates *fates, bool is_final);
