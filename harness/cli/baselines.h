/* baselines.h: where a baseline lies. The caller frees each path with g_free. */
#pragma once

#include "model/result.h"

/* Fails on a name that is not a plain file name, and so could leave the folder. */
bool baselines_check_name(const char *name, GError **error);
/* A misspelt folder would pass as a set of workloads without baselines. It may be NULL. */
bool baselines_check_folder(const char *folder, GError **error);

/* `folder` is the --baselines option. Without it, the nearest baselines/ at or above `start` is
 * used or, failing that, the place where one belongs. */
char *baselines_locate(const char *folder, const char *start, const char *name);
/* The same for a result from elsewhere, whose name has been checked. */
char *baselines_locate_for_result(const char *folder, const struct result *result);
