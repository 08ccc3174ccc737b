/* browser.h: a headless Chromium with a profile of its own, controlled through a socket pair. */
#pragma once

#include "run/child.h"
#include "run/output.h"
#include "run/page/devtools.h"
#include "run/run.h"

#define BROWSER_VARIABLE "PLATEAU_BROWSER"
/* The host that local files are served under. A browser takes it for a secure one. */
#define BROWSER_LOCAL_HOST "plateau.localhost"

/* Why waiting is of no more use. */
enum halt { HALT_NONE, HALT_TIMEOUT, HALT_CANCELLED, HALT_BROWSER_GONE, HALT_CRASHED };

struct browser {
    /* Set by the caller. */
    const struct workload *workload;
    const struct run_params *params;
    struct devtools devtools;

    struct child child;
    struct output output; /* What the browser itself prints. */
    int socket;
    size_t sent; /* Of the outgoing bytes. */
    gint64 deadline_us;
    enum halt halt;
    char *product;      /* "Chrome/156.0.8078.159". */
    bool lacks_sandbox; /* The machine would not let it run. */
};

/* Returns once it answers. After a failure, `output` may say more. */
bool browser_start(struct browser *browser, GError **error);
/* Returns once its processes and its profile are gone. */
void browser_finish(struct browser *browser);

/* Allows the workload's timeout from now on. */
void browser_extend_deadline(struct browser *browser);
/* Exchanges messages, waiting briefly if there are none. False once `halt` is set. */
bool browser_pump(struct browser *browser);
/* Waits for the reply to a question, which the caller owns. NULL if none can come. */
cJSON *browser_await(struct browser *browser, int id);
/* The text at an address, loaded as a frame of that session would. NULL on failure. */
GString *browser_load(struct browser *browser, const char *session, const char *frame,
                      const char *url);
