/* calls.h: what the generated wrappers do around a call. All run between probe_enter and
 * probe_leave. */
#pragma once

#include "probe/frames.h"
#include "probe/probe.h"

/* calls.c */

/* Sets aside an error that the program has not read yet, so that the call's own can be seen. */
void record_prepare(void);
void record_call(struct gl_call *call);
/* Takes the driver's answer to glGetError, and gives the program's. */
unsigned record_get_error(unsigned error);

/* For an object that is named by a text, whose `length` is negative if it ends in a NUL. */
static inline uint64_t name_of_text(const char *text, int length)
{
    return text ? table_hash(text, length < 0 ? strlen(text) : (size_t)length) + 1ULL : 0;
}

/* windowing.c. Handles are pointers or X ids, and 0 where creation failed. */

void record_context(const void *display, uintptr_t handle, uintptr_t shared_with);
void record_handle(enum kind kind, const void *display, uintptr_t handle);
void record_image(const void *display, uintptr_t handle, uintptr_t context, unsigned target,
                  uintptr_t buffer);
void record_destroy(enum kind kind, uintptr_t handle);
void record_osmesa_destroy(uintptr_t handle);
void record_terminate(const void *display);
/* `real` is the driver's function that was called. */
void record_current(enum window_api api, void *real, uintptr_t handle, uintptr_t draw,
                    uintptr_t read);
void record_surface_texture(uintptr_t surface, bool bound);

/* displays.c. `glx_function` leads to the Xlib that the display belongs to. */

void display_watch(const void *display, void *glx_function);

/* callbacks.c */

/* What to give the driver in place of the program's debug callback. */
void *callback_wrap(void *callback);

/* pictures.c */

void picture_update(const struct gl_call *call);
