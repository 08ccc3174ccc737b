/* workload.h: one command or page to run and the terms it is judged on, after options are applied.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    WORKLOAD_DEFAULT_CYCLES = 24,
    WORKLOAD_DEFAULT_MAX_CYCLES = 96,
    WORKLOAD_MIN_CYCLES = 6,
    WORKLOAD_MAX_CYCLES = 100000,
    WORKLOAD_DEFAULT_TIMEOUT_S = 60,
};

struct limit {
    double amount;
    bool percent; /* Of the baseline's figure. Only a tolerance can be. */
};

/* What it comes to for a figure of that size. */
static inline double limit_amount(const struct limit *limit, double size)
{
    return limit->amount * (limit->percent ? size / 100 : 1);
}

/* Owns every member. */
struct workload {
    char *name;          /* NULL: a bare command, which has no baseline. */
    char *baseline_path; /* Where its baseline is or would be. NULL: it can have none. */
    char **argv;         /* A relative argv[0] with a slash is relative to cwd. */
    char *page;          /* Or, in place of argv, an address, or a file with an optional query. */
    char *root;          /* The folder that is served. NULL: the page's own. */
    char *scenario;      /* A module that does the page's cycles, or NULL. */
    char *cwd;           /* What those are relative to. NULL: the current folder. */
    char **env;          /* KEY=VALUE pairs on top of plateau's own environment. May be NULL. */

    /* At most one of these two is set. With neither, a program that marks its own cycles runs until
     * it exits, and any other has the default maximum. */
    int cycles;
    int max_cycles;
    char *mark;      /* A valid regular expression, or NULL. */
    int mark_frames; /* 0: none. */
    char *drive;     /* A shell command, or NULL. Of these three, only it and `mark` go together. */
    char *setup;     /* Likewise, for once before the first `drive`. */
    char *open;      /* A valid regular expression, or NULL. */
    bool one_pass;   /* Each cycle is another screen, whatever their names. */
    double timeout_s;

    bool is_brief; /* Only the terminal will show its result, so a pass needs no inventory. */

    bool xvfb;
    bool gpu;
    bool no_draw;

    /* Metric name -> struct limit *. Never NULL. */
    GHashTable *allow;
    GHashTable *budget;
    GHashTable *tolerance;
    GPtrArray *ignore; /* Of valid regular expressions. Never NULL. */
};

struct workload *workload_create(void);
void workload_destroy(struct workload *workload);
/* What a result is called without a name. One of the two is NULL. The caller frees it. */
char *workload_name_subject(const char *program, const char *page);
