/* page_run.h: one run of a page in progress. Private to this folder. */
#pragma once

#include "run/meter.h"
#include "run/page/realms.h"
#include "run/page/snapshot.h"
#include "run/page/targets.h"
#include "run/visits.h"

struct page_run {
    const struct workload *workload;
    const struct run_params *params;
    struct recording *recording;
    int wanted_cycles, max_cycles; /* 0: until the page closes itself. */

    struct server server;
    struct browser browser;
    struct targets targets;
    struct scripts scripts;
    struct webgl webgl;
    struct realms realms;
    struct reader *reader;
    struct meter meter;
    struct visits visits;
    struct control *control; /* Only for its screens. */

    GQueue events; /* Those that have to be taken in order, or may wait for the browser. */
    struct output console;
    const char *printing;      /* The session whose line is being read. */
    struct snapshot *snapshot; /* One that is arriving. */

    bool is_sampling, is_over, has_loaded, has_closed;
    GPtrArray *waiting;     /* Of struct waiter: those whose marks have yet to be sampled. */
    GPtrArray *paused;      /* The sessions that stand still until the sample has been taken. */
    GHashTable *exceptions; /* Their texts, for as long as a handler may still turn up. */
    gint64 thrown_us;

    int64_t calls_at_mark;
    int last_busy_cycle; /* From 1: the last with a WebGL call. */
    int64_t objects_before_scenario;
    bool asked_for_webgpu, uses_webgpu;
};

/* events.c */

/* For devtools_init. */
void page_on_event(cJSON *event, void *data);
/* For struct realms. */
void page_on_record(struct realm *realm, const char *name, const cJSON *details, void *data);
/* Takes the events that have arrived so far. */
void page_take_events(struct page_run *page);

/* page.c */

/* Samples the cycle, and then lets the realm go on. Id 0 stands for one that does not wait. */
void page_mark(struct page_run *page, const char *session, int64_t realm);
void page_open_screen(const char *name, void *data);
/* Ends the run, unless it is over already. */
void page_fail(struct page_run *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* ending.c */

/* Whether anything but a context has been made, or contexts are all that the page is after. */
bool page_has_used_webgl(const struct page_run *page);
/* Decides whether a run that has ended can be judged, and if not, records why. */
void page_conclude(struct page_run *page, bool has_leak);

/* holders.c */

/* Flags the groups whose objects the page has let go of without a delete. */
void page_find_dropped(struct page_run *page);
/* Adds what holds those of the first few groups that have not been dropped. */
void page_find_holders(struct page_run *page, GPtrArray *groups);
