/* gl.h: the lifetime rules of OpenGL and its window systems, on top of a ledger. */
#pragma once

#include "ledger/gl/call.h"
#include "ledger/ledger.h"

struct context;

/* The probe keeps this with each context; the ledger only stores it. */
struct context_driver {
    void *(*find)(const char *name);
    unsigned (*get_error)(void);
    void (*get_integer)(unsigned name, int *value);
    unsigned pending_error;
    bool has_unpack_rows;
};

/* Gives a new ledger GL's rules. */
void ledger_init_gl(struct ledger *ledger);
/* Ends all that GL made. Call it before ledger_destroy. */
void ledger_finish_gl(struct ledger *ledger);

/* Records a call that has returned. `context` is the caller's current one, or NULL. */
void ledger_apply(struct ledger *ledger, struct context *context, const struct gl_call *call);

/* Contexts, surfaces and images, by the window system's handles. Record only what succeeded. */

void ledger_create_context(struct ledger *ledger, const void *display, uint64_t handle,
                           uint64_t shared_with, uint32_t script);
/* For a surface or an EGL sync. */
void ledger_create_handle(struct ledger *ledger, enum kind kind, const void *display,
                          uint64_t handle, uint32_t script);
/* Where `kind` is not KIND_IMAGE, the image shares the storage of that object of `context`. */
void ledger_create_image(struct ledger *ledger, const void *display, uint64_t handle,
                         uint64_t context, enum kind kind, uint32_t name, uint32_t script);
void ledger_terminate(struct ledger *ledger, const void *display);
/* Moves a thread from `previous`, which may be NULL, to the context that it returns. */
struct context *ledger_make_current(struct ledger *ledger, struct context *previous,
                                    uint64_t handle, uint64_t draw, uint64_t read);
/* eglBindTexImage, or eglReleaseTexImage where `context` is NULL. */
void ledger_bind_surface(struct ledger *ledger, struct context *context, uint64_t handle);

/* Ends all that was made in a context that shares nothing, as when WebGL loses one. */
void ledger_reset_context(struct ledger *ledger, struct context *context);

struct object_view {
    uint64_t name;
    uint32_t group, born;
};
/* Visits the context itself, and each object that still has a name in it. */
void context_each_object(const struct context *context,
                         void (*visit)(const struct object_view *object, void *data), void *data);

/* Must precede a context's first GL call. */
void context_describe(struct context *context, bool is_es, bool is_mesa);
struct context_driver *context_driver(struct context *context);
const void *context_display(const struct context *context);
uint64_t context_handle(const struct context *context);
/* Between glBegin and glEnd, where asking GL anything is an error. */
bool context_in_primitive(const struct context *context);

/* The texture that an upload or a label call went to. */
struct texture_view {
    const void *identity;
    uint32_t group;
    uint32_t width, height;
    bool from_buffer; /* Pixels come from a pixel unpack buffer. */
};
bool ledger_find_texture(struct ledger *ledger, struct context *context, const struct gl_call *call,
                         struct texture_view *view);

/* Has one of plateau.h's objects hold a GL object. `context` may be NULL. */
void ledger_retain_gl(struct ledger *ledger, struct context *context, const void *holder,
                      uint32_t identifier, uint32_t name);
