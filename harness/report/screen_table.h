/* screen_table.h: a result's screens as lines of text. */
#pragma once

#include "model/result.h"

/* A heading, then those that fail, those that leave something, and the largest. The caller frees
 * the array of strings. */
GPtrArray *screen_table_lines(const struct result *result);
