/* server.h: the page's address, and the local files that the browser is given. No port is open. */
#pragma once

#include "model/workload.h"
#include "run/page/devtools.h"

struct server {
    char *url;    /* The page's. */
    char *origin; /* Its scheme, host and port, and a slash. */
    bool is_local;
    char *root; /* A real path. Of a page on another server, it is only where its sources may be. */
    char *scenario_url, *scenario_path; /* NULL: none. */
};

/* Call server_finish whatever the outcome. */
bool server_init(struct server *server, const struct workload *workload, GError **error);
void server_finish(struct server *server);

/* Asks the browser to pass on the requests that are for this server. */
void server_intercept(const struct server *server, struct devtools *devtools);
/* Answers a Fetch.requestPaused event. */
void server_answer(const struct server *server, struct devtools *devtools, const cJSON *event);
/* The real path of the file that it serves at an address, or NULL. The caller frees it. */
char *server_find_file(const struct server *server, const char *url);

/* The real path of a regular file, if that lies below `folder`, itself real. The caller frees it.
 */
char *file_within(const char *folder, const char *path);
