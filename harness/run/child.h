/* child.h: a command that runs under a keeper. A zeroed one is not running. */
#pragma once

#include "channel/control.h"

#include <glib.h>
#include <stdbool.h>

struct child_params {
    const char *keeper_path;
    char **argv;
    char **env;
    const char *cwd;     /* NULL: the current folder. */
    const char *preload; /* NULL: the one in `env`. */
    const char *scratch; /* A folder to remove once it has ended, however that is. May be NULL. */
    int stdout_fd, stderr_fd;
    int inherited[INHERITED_END - INHERITED_GATE]; /* To be had under those numbers. 0 ends them. */
    int first_inherited; /* The first one's number instead. 0: INHERITED_GATE. */
};

struct child {
    GPid keeper;
    int socket; /* Readable when child_update has something to read. */
    char *command, *cwd;

    bool exited;    /* The command itself. */
    bool gone;      /* And all that it started. */
    char *failure;  /* "crashed with SIGSEGV (Segmentation fault)"; NULL after a clean exit. */
    bool unstarted; /* The failure is a whole sentence about why it never ran. */
    struct control *control; /* Told how its processes end. May be NULL. */
};

bool child_start(struct child *child, const struct child_params *params, GError **error);
/* Reads the keeper's news without waiting. */
void child_update(struct child *child);
/* Asks for everything to be stopped, without waiting. */
void child_stop(struct child *child);
/* Does the same, and reads the news to its end. */
void child_await_end(struct child *child);
/* Returns once all of its processes are gone, and leaves the child zeroed. */
void child_finish(struct child *child);

/* Puts a wait status as `failure` does. The caller frees it. */
char *child_describe_end(int status);
