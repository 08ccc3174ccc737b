/* workload_file.h: makes a workload from a file or a command, with the options laid over it. */
#pragma once

#include "files/json.h"
#include "model/workload.h"

enum { WORKLOAD_MAX_BYTES = 1 << 20 };

struct workload_params {
    const cJSON *options;    /* An object with the keys of a workload file. */
    const char *engine_path; /* plateau-engine, which runs a `script`. */
};

/* The caller owns the workload, and gives it its name and baseline. NULL on failure. */
struct workload *workload_parse(const char *path, const GString *text,
                                const struct workload_params *params, GError **error);
struct workload *workload_load(const char *path, const struct workload_params *params,
                               GError **error);
/* `argv` may be NULL, for a page or only to check the options. */
struct workload *workload_from_command(char **argv, const cJSON *options, GError **error);
