/* census.h: gives lifetimes to things that are only seen at the marks, such as descriptors. */
#pragma once

#include "run/reader.h"

/* What tells a thing from all others, at this mark and the next. It has no padding. */
struct identity {
    uint32_t kind, owner, id, serial;
    uint64_t detail;
};

struct census {
    struct recording *recording;
    GHashTable *living; /* By identity. */
    GHashTable *groups;
};

void census_init(struct census *census, struct recording *recording);
void census_finish(struct census *census);

/* Counts a thing that was there at the last mark too. False if it is new. */
bool census_recall(struct census *census, struct identity identity);
/* Counts a new one. `site` is the recording's, and may be NULL, as may `label`. */
void census_admit(struct census *census, struct identity identity, const struct site *site,
                  const char *label, int64_t bytes);
/* Ends what was not counted at this mark, records the rest, and adds it to `totals`. */
void census_close(struct census *census, struct totals *totals);
