/* heap.h: counts the program's own live heap. */
#pragma once

/* Starts counting, unless the process has an allocator other than the C library's. */
void heap_start(void);
/* For the child of a fork: what it inherited stays the parent's. */
void heap_forget(void);
/* Notes in the book how far the resident heap exceeds the allocated one. */
void heap_survey(void);
