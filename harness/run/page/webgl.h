/* webgl.h: replays a page's WebGL calls into the ledger that native GL has. One thread each. */
#pragma once

#include "ledger/gl/gl.h"
#include "ledger/intern.h"
#include "run/page/loose_json.h"

struct webgl {
    struct book *book;
    struct ledger *ledger;
    struct interner texts;
    uint64_t last_handle;
    int64_t calls; /* How many have been replayed. */
};

void webgl_init(struct webgl *webgl);
void webgl_finish(struct webgl *webgl);

/* The table of calls as JSON, for the agent. The caller frees it. */
char *webgl_describe_calls(void);

/* `site` is the script's. */
struct context *webgl_create_context(struct webgl *webgl, uint32_t site);
/* With all that was made in it. */
void webgl_destroy_context(struct webgl *webgl, struct context *context);

/* `values` is the first of the call's arguments. An unknown row is ignored. */
void webgl_replay(struct webgl *webgl, struct context *context, int64_t row, uint32_t site,
                  const cJSON *values);
void webgl_label(struct webgl *webgl, struct context *context, uint32_t texture, const char *label);
/* Gives the bound texture's group a thumbnail, unless it has one. */
void webgl_paint(struct webgl *webgl, struct context *context, uint32_t target, const char *base64);
