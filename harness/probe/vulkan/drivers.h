/* drivers.h: notices a Vulkan device that is made without the layer.
 *
 * A loader skips a layer in silence. But it, or a program that does without one, has to look the
 * driver's entry point up. */
#pragma once

#include <stdbool.h>

/* Whether a symbol of that name may be a driver's entry point. */
bool drivers_watch_name(const char *name);
/* What to hand out in place of such a symbol, which may be NULL. */
void *drivers_watch(void *symbol);
/* Whether this thread is in a GL driver that draws with Vulkan, such as Zink. Its objects are
 * counted as GL's. */
bool drivers_called_by_gl(void);
