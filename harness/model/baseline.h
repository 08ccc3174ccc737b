/* baseline.h: the stored figures that a run is compared with. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Level and peak are net of the growth: at the end of cycle N, expect level + growth * (N - 1). */
struct baseline_metric {
    int64_t level;
    int64_t spread; /* How far the settled samples rose above the level. */
    int64_t peak;
    double growth;  /* Per cycle. */
    bool accepted;  /* The growth is a known leak, recorded with --accept-growth. */
    double margin;  /* By how much an irregular series may misstate its growth; 0 if regular. */
    int processors; /* For `threads`, whose level depends on how many there were. Otherwise 0. */
};

/* GL objects that share what survives a rebuild: their kind, function and label. */
struct group_summary {
    char *metric;   /* The count that they belong to, such as "textures". */
    char *function; /* The program's own innermost function, or else its module. */
    char *label;    /* NULL: none. */
    int64_t count;  /* Settled. */
    int64_t bytes;
    int64_t peak_bytes;
};

struct baseline {
    GTree *metrics;      /* Name -> struct baseline_metric *, for those compared everywhere. */
    GTree *environments; /* Environment -> a tree like `metrics`, for those that depend on it. */
    GPtrArray *groups;   /* Of struct group_summary. */
    bool cycles_create_objects; /* A run whose cycles create none has lost its way. */
};

struct baseline *baseline_create(void);
void baseline_destroy(struct baseline *baseline);
/* An empty tree of the type of `metrics`, which owns its keys and values. */
GTree *baseline_create_metrics(void);
/* NULL if there is none. `environment` may be NULL. */
GTree *baseline_environment(const struct baseline *baseline, const char *environment);
/* The tree that holds `metric`, or NULL if that is one of an environment that has none. */
GTree *baseline_metrics_for(const struct baseline *baseline, const char *metric,
                            const char *environment);
/* NULL if there is none. `baseline` and `environment` may be NULL. */
struct baseline_metric *baseline_find_metric(const struct baseline *baseline, const char *metric,
                                             const char *environment);

int group_summary_compare(const struct group_summary *a, const struct group_summary *b);
/* An empty array that owns its struct group_summary elements. */
GPtrArray *group_summaries_create(void);
