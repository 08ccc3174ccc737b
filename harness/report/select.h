/* select.h: picks the parts of a result that deserve a reader's attention. */
#pragma once

#include "model/result.h"

guint select_count(const GPtrArray *results, enum verdict verdict);
/* The same results, borrowed, with those that did not pass first. The caller frees the array. */
GPtrArray *select_failures_first(const GPtrArray *results);

bool select_is_failing(const struct metric_result *metric);
bool select_is_flat(const struct metric_result *metric);
/* gpu_bytes and rss_bytes, which sum a workload up. */
bool select_is_total(const struct metric_result *metric);
/* False for a metric that was not measured, and for a kind of object that was never made. */
bool select_is_used(const struct metric_result *metric);

/* The largest findings of screens that leave no more than they may, borrowed. The caller frees the
 * array. */
GPtrArray *select_tolerated_remains(const struct result *result, guint most);

/* The user's own frames, borrowed, or all if there is none. The caller frees the array. */
GPtrArray *select_own_frames(const GPtrArray *stack);
/* How many frames at the start of `stack` are native. The rest are a script's. */
guint select_native_depth(const GPtrArray *stack);

/* False for an engine's own long-lived manager, once a script's retain is known. */
bool select_creation_matters(const struct holder *holder);
/* False where the holder took its reference on the line that created it. */
bool select_retain_matters(const struct holder *holder);
/* The stack that holds the mistake: the one that the hint names, or else the outermost holder's. */
const GPtrArray *select_blamed_stack(const struct finding *finding);
/* The one line of it that every report marks, or NULL. */
const struct frame *select_blamed_frame(const struct finding *finding);
