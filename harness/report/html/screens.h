/* screens.h: the parts of the page that are about screens. Each appends nothing if there is none.
 */
#pragma once

#include "model/result.h"

/* The table, and what was left behind without failing the run. */
void screens_append_section(GString *out, const struct result *result);
/* The pictures of a driven program's window. */
void screens_append_window(GString *out, const struct result *result);
