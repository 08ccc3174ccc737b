/* commands.h: what each command does, once its options are parsed. */
#pragma once

#include "cli/console.h"
#include "cli/options.h"

enum status command_run(const struct options *options);
enum status command_update(const struct options *options);
enum status command_report(const struct options *options);
enum status command_judge(const struct options *options);
enum status command_diff(const struct options *options);
enum status command_init(const struct options *options);
enum status command_doctor(const struct options *options);

/* Appends the results of the files that the arguments name. Fails if there are none. */
bool report_load_results(const struct options *options, GPtrArray *results, GError **error);
/* Writes the reports, prints the results, and returns their status. */
enum status report_results(const struct options *options, const GPtrArray *results);
/* Records the result at `path` unless it is refused, and appends what to print about that. */
enum status update_baseline(const struct options *options, const struct result *result,
                            const char *path, GString *text);
