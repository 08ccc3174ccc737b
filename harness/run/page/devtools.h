/* devtools.h: the messages of Chromium's DevTools protocol, each a JSON text and a zero byte.
 *
 * It does no input or output of its own. */
#pragma once

#include "run/page/loose_json.h"

struct devtools {
    GString *incoming, *outgoing;
    int last_id;
    GHashTable *questions; /* By id. */
    /* Takes the message. It may send, but not wait. */
    void (*on_event)(cJSON *message, void *data);
    void *data;
};

void devtools_init(struct devtools *devtools, void (*on_event)(cJSON *, void *), void *data);
void devtools_finish(struct devtools *devtools);
void devtools_receive(struct devtools *devtools, const char *bytes, size_t size);

/* `session` is NULL for the browser itself. `params` makes the members of a JSON object. */
void devtools_tell(struct devtools *devtools, const char *session, const char *method,
                   const char *params, ...) G_GNUC_PRINTF(4, 5);
/* The same, but the reply is kept under the id that this returns. */
int devtools_ask(struct devtools *devtools, const char *session, const char *method,
                 const char *params, ...) G_GNUC_PRINTF(4, 5);
/* False once it has been answered, or its session has ended. */
bool devtools_is_open(const struct devtools *devtools, int id);
/* Forgets the question. The caller owns the reply, which is NULL if none has come. */
cJSON *devtools_take(struct devtools *devtools, int id);
