/* frames.h: counts swaps and presents, and ends a cycle at those that are marks. */
#pragma once

/* Between probe_enter and probe_leave. */
void record_frame(void);
