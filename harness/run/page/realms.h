/* realms.h: the documents and workers that have an agent, and the contexts and stacks of each. */
#pragma once

#include "run/page/scripts.h"
#include "run/page/webgl.h"
#include "run/reader.h"

struct realm {
    char *session;
    int64_t id;           /* Its execution context's. */
    GHashTable *contexts; /* Of struct page_context, by the agent's ids. */
    GHashTable *sites;    /* The ledger's id for each of the agent's stacks. */
    GHashTable *dropped;  /* The objects that were collected without a delete. */
};

struct page_context {
    struct context *context;
    int born, since; /* The cycles, from 0, in which it was made, and made or last restored. */
    int lost;        /* The one in which the page last gave it up. */
    bool is_lost;
};

struct realms {
    /* Set by the caller. */
    struct webgl *webgl;
    struct reader *reader;
    struct scripts *scripts;
    /* Told of the records that are not about WebGL. It may remove any realm. */
    void (*on_record)(struct realm *realm, const char *name, const cJSON *details, void *data);
    void *data;

    GPtrArray *list;
    int losses;      /* How many the page has asked for. */
    int broken_in;   /* The cycle, from 1, in which a lasting context was lost and came back. */
    bool has_failed; /* The browser has taken one away. */
};

void realms_init(struct realms *realms);
void realms_finish(struct realms *realms);

/* Takes a batch of the agent's records. Changes `payload`. */
void realms_receive(struct realms *realms, const char *session, int64_t id, char *payload);
/* Ends the contexts of one realm or, for id 0, of all in the session. */
void realms_remove(struct realms *realms, const char *session, int64_t id);

/* Calls a method of the agent in each realm that has a context, and waits for them all. */
void realms_call(const struct realms *realms, struct browser *browser, const char *method);

/* How many are alive and not lost. */
int realms_count_contexts(const struct realms *realms);
/* The cycle, from 1, in which a context of start-up was lost although the page keeps it. 0: none.
 */
int realms_find_loss(const struct realms *realms);
