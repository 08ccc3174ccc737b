/* describe.h: the phrases that all reports share.
 * They hold the program's text unescaped. The caller frees each with g_free. */
#pragma once

#include "model/result.h"

/* "3 workloads: 2 passed, 1 leaked". */
char *describe_tally(const GPtrArray *results);
/* "24 cycles, llvmpipe". */
char *describe_run(const struct result *result);
/* One line on why the result is no pass; "" for a pass. */
char *describe_failure(const struct result *result);

/* "+1 per cycle", "flat at 12, peak 14", or a regression's reason. */
char *describe_metric(const struct metric_result *metric);

/* "4.0 MiB", "2 objects" if they have no bytes, or "nothing". */
char *describe_left_behind(int64_t objects, int64_t bytes);

/* `1024x1024 RGBA8 texture "ripple_tex.png", 4.0 MiB per cycle`. */
char *describe_finding(const struct finding *finding);
/* "1 per cycle since cycle 2". NULL where the line above says it all. */
char *describe_growth(const struct finding *finding);
/* "allocated in" or "created in": what the finding's stack shows. Not to be freed. */
const char *describe_origin(const struct finding *finding);
/* The innermost function of a script's library that the user's line called, or NULL. */
char *describe_inside(const struct finding *finding);
/* `3 x Armature "ripple", never disposed`. */
char *describe_holder(const struct holder *holder);

/* "texture.c:41", or "game+0x1a2b" without line information. */
char *describe_place(const struct frame *frame);
/* "texture_set_image (texture.c:41)". */
char *describe_frame(const struct frame *frame);
/* What a holder's `retained_at` is headed by. */
const char *describe_retain(const struct holder *holder);
/* Strings of metrics' names, one of the two joints, and why they were not measured. Neighbours with
 * one reason share a string. */
GPtrArray *describe_unmeasured(const struct result *result, const char *after_one,
                               const char *after_several);
