/* scripts.h: turns places in the scripts that a browser runs into those in the user's sources. */
#pragma once

#include "model/recording.h"
#include "run/page/browser.h"
#include "run/page/script_text.h"
#include "run/page/server.h"

/* The agent's own frames go by this address. */
#define SCRIPTS_AGENT_URL "plateau:agent"

struct scripts {
    /* Set by the caller. */
    struct recording *recording;
    struct browser *browser;
    const struct server *server;
    const char *session, *frame; /* The top page's, which loads files from other servers. */

    char *folder; /* The workload's. */
    GHashTable *by_url, *by_id, *origins;
};

void scripts_init(struct scripts *scripts);
void scripts_finish(struct scripts *scripts);
/* Takes note of a Debugger.scriptParsed event. */
void scripts_add(struct scripts *scripts, const cJSON *event);
/* Likewise of Runtime.executionContextCreated. */
void scripts_add_origin(struct scripts *scripts, const cJSON *event);

/* The rest may wait for the browser. */

/* `frames` is what stacks.js has described. NULL if none of them is the page's. */
const struct site *scripts_read_stack(struct scripts *scripts, const cJSON *frames);

/* " (shop.ts:3)" for the user's first frame in a Runtime.ExceptionDetails, or else for where it was
 * thrown, or "". The caller frees it. */
char *scripts_place_exception(struct scripts *scripts, const cJSON *details);

/* Where a function begins, as a heap snapshot tells it. */
struct function_place {
    const char *session;
    int64_t script_id;
    struct spot spot;
};

/* What the sources call the function, or a variable that it can see. The caller frees it. Only if
 * it is the user's own does `declared`, which may be NULL, get the line. */
char *scripts_name(struct scripts *scripts, struct function_place place, const char *name,
                   bool is_variable, const struct site **declared);
