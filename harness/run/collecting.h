/* collecting.h: when to ask a script's runtime to collect its garbage. Asked after each sample. */
#pragma once

#include "model/result.h"

struct collecting {
    int forced_from; /* Begin after this cycle, in doubt or not. 0: none. */
    bool is_in_doubt;
    int next_look, last_request;
};

/* Whether to judge the run so far, and set `is_in_doubt`. */
bool collecting_wants_look(struct collecting *collecting, const struct result *result);
/* Notes the first time in the result. */
bool collecting_is_due(struct collecting *collecting, struct result *result);
