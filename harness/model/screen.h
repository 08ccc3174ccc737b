/* screen.h: what one screen costs while it is open, and what it leaves behind. */
#pragma once

#include "model/result.h"

/* For budgets and tolerances. No result lists it among its metrics, since each screen has its own.
 */
#define METRIC_RETAINED "retained_bytes"
/* What each --drive command opens, unless the program names a screen itself. */
#define SCREEN_OF_DRIVE "drive"

/* How many findings of what was left behind the terminal shows after a pass. */
enum { SCREEN_SHOWN_FINDINGS = 3 };

/* Its bytes are GPU bytes. */
struct screen {
    char *name;
    int visits;
    GArray *cycles;     /* Of int64_t: that of each visit, from 0. */
    GArray *own_peaks;  /* Of int64_t: the most that each visit's own objects came to. */
    int64_t peak_bytes; /* With all else that was alive. */

    /* The rest is the judge's. */
    int64_t own_peak_bytes;
    int64_t spread; /* How far the own peaks differ after the first visit. */
    int64_t retained_bytes, retained_objects;
    enum verdict verdict;
    char *reason; /* For a regression, what is above what. */
    bool is_over_budget, needs_more, leaves_more;
    GPtrArray *retained; /* Of struct finding, the largest first. */
};

/* An empty array that owns its struct screen elements. */
GPtrArray *screens_create(void);
struct screen *screens_add(GPtrArray *screens, const char *name);
/* Without their findings. */
GPtrArray *screens_copy(const GPtrArray *screens);
/* Name -> struct screen *, borrowing both. */
GHashTable *screens_by_name(const GPtrArray *screens);
/* Those that leave most behind come first, and then those that need most. */
void screens_sort(GPtrArray *screens);
