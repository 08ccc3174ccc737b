/* visits.h: follows which screens are opened, and how much each visit needs. */
#pragma once

#include "channel/control.h"
#include "model/recording.h"

struct visits {
    struct result *result;
    GHashTable *by_name;
    uint32_t taken;   /* The last one that has been recorded. */
    uint32_t unnamed; /* The one that --drive has opened. */
    int named_cycles; /* Those in which the program opened a screen itself. */
    bool has_repeated;
    bool has_left_some; /* A visit of the last cycle still had bytes when it ended. */
    struct book_visit departed[BOOK_VISITS];
};

void visits_init(struct visits *visits, struct result *result);
void visits_finish(struct visits *visits);

void visits_note_departure(struct visits *visits, const struct book *book);
/* At a mark: records the cycle's visits, and closes the last. */
void visits_take(struct visits *visits, struct control *control, const GPtrArray *books);
/* Whether each cycle so far has been another screen, as in a test suite. Names that differ only in
 * their numbers are taken for those of a loop. */
bool visits_are_one_pass(const struct visits *visits);
