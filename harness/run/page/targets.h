/* targets.h: attaches to each page, frame and worker before it runs, and gives it the agent. */
#pragma once

#include "run/page/browser.h"

/* What has a session of its own. Frames that share their parent's process have none. */
struct target {
    char *session, *id;
    bool is_worker;

    int isolate_question, heap_question;
    char *isolate; /* Several may share one, and so their heap. */
    int64_t heap_bytes;
};

struct targets {
    struct browser *browser;
    GHashTable *by_session;
    char *agent;           /* As a JSON string. */
    char *top, *top_frame; /* The session and the frame of the workload's page. */
};

/* Then the agent pauses after each line on the console. */
static inline bool workload_reads_lines(const struct workload *workload)
{
    return workload->mark || workload->open;
}

void targets_init(struct targets *targets, struct browser *browser);
void targets_finish(struct targets *targets);

/* Opens the page at `url`. `scenario` may be NULL. */
bool targets_open(struct targets *targets, const char *url, const char *scenario, GError **error);
/* For Target.attachedToTarget. It does not wait. */
void targets_attach(struct targets *targets, const cJSON *event);

/* Has each collect its garbage, and returns the bytes of their heaps. */
int64_t targets_collect(struct targets *targets);
