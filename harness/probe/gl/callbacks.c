/* callbacks.c: a debug callback is the program's code, although it runs inside a GL call. */
#include "probe/gate.h"
#include "probe/gl/calls.h"

#include <GL/gl.h>
#include <GL/glext.h>

enum { CALLBACKS = 4 };

static _Atomic(GLDEBUGPROC) callbacks[CALLBACKS];

#define DEFINE_RELAY(index)                                                            \
    static void relay_##index(GLenum source, GLenum type, GLuint id, GLenum severity,  \
                              GLsizei length, const GLchar *message, const void *data) \
    {                                                                                  \
        bool was_inside = self.inside;                                                 \
        struct caller caller = self.caller;                                            \
        probe_step_out();                                                              \
        callbacks[index](source, type, id, severity, length, message, data);           \
        self.inside = was_inside;                                                      \
        self.caller = caller;                                                          \
        self.site_state = SITE_UNKNOWN;                                                \
    }

DEFINE_RELAY(0)
DEFINE_RELAY(1)
DEFINE_RELAY(2)
DEFINE_RELAY(3)

void *callback_wrap(void *callback)
{
    static const GLDEBUGPROC relays[CALLBACKS] = {relay_0, relay_1, relay_2, relay_3};

    for (int i = 0; callback && i < CALLBACKS; i++) {
        GLDEBUGPROC known = NULL;
        if (callback == relays[i] ||
            atomic_compare_exchange_strong(&callbacks[i], &known, callback) || known == callback)
            return relays[i];
    }
    return callback;
}
