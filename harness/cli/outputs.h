/* outputs.h: the report files that the options ask for. */
#pragma once

#include "cli/console.h"
#include "cli/options.h"

/* Fails, before any work is done, on a file that cannot be written or would overwrite an input, a
 * workload or a baseline. `jobs` is an array of struct job, or NULL. */
bool outputs_prepare(const struct options *options, const GPtrArray *jobs, GError **error);
/* Tries every file, and complains about those that fail. */
enum status outputs_write(const struct options *options, const GPtrArray *results);
enum status outputs_write_text(const char *path, const char *text);
/* Prints the closing summary and, under GitHub Actions, the annotations. */
void outputs_print_closing(const GPtrArray *results);
