/* recording_file.h: recordings as JSON files, with the terms that they were judged on. */
#pragma once

#include "files/json.h"
#include "model/recording.h"

/* `symbols` is of struct frame. The caller frees the text with g_free. */
char *recording_format(const struct recording *recording, const GPtrArray *symbols,
                       const struct workload *workload);

/* `*workload` gets the saved name and terms, with `options` laid over them. The caller owns both.
 * NULL on failure. */
struct recording *recording_parse(const char *path, const GString *text, const cJSON *options,
                                  struct workload **workload, GError **error);
