/* baseline.h: the stored figures that a run is compared with. */
#pragma once

#include "model/summary.h"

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

struct cause_rate {
    double per_cycle;
    double scatter; /* The standard deviation of what one cycle leaves. */
};

/* A leak, by what survives a rebuild. */
struct leak_cause {
    char *kind;           /* Its noun. */
    GPtrArray *functions; /* Of strings, the innermost first, as far as its stacks agree. */
    char *what, *label;   /* NULL: they vary. */
    char *environment;    /* Where it was seen, for a kind whose metrics depend on that. */
    struct cause_rate count, bytes;
    int cycles;   /* How many the rates were measured over. */
    bool regular; /* So they are exact. */
};

/* As in struct screen. */
struct baseline_screen {
    char *name;
    int visits;
    int64_t own_peak_bytes, spread, retained_bytes;
};

struct baseline {
    int format;          /* Of its file. */
    GTree *metrics;      /* Name -> struct baseline_metric *, for those compared everywhere. */
    GTree *environments; /* Environment -> a tree like `metrics`, for those that depend on it. */
    GPtrArray *groups;   /* Of struct group_summary. */
    GPtrArray *screens;  /* Of struct baseline_screen, by name. */
    GPtrArray *accepted; /* Of struct leak_cause: those behind the accepted metrics. */
    int cycles;          /* How many the program runs, up to the default number. 0: unknown. */
    int collected_from;  /* As in a result. Its figures are comparable only with the same help. */
    bool cycles_create_objects; /* A run whose cycles create none has lost its way. */
};

/* Format 2 has the causes of accepted leaks, the cycles, screens and mapped_bytes. */
enum { BASELINE_FORMAT = 3 };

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

struct baseline_entry {
    const struct baseline_metric *figures; /* NULL: there is none. */
    const char *environment;
    int distance; /* 0: the run's own. 1: it differs in one respect, such as the driver's version.
                     2: in more. */
};
/* The highest of the nearest, for a run whose own environment has no entry. */
struct baseline_entry baseline_find_nearest(const struct baseline *baseline, const char *metric,
                                            const char *environment);

/* An empty array that owns its struct baseline_screen elements. */
GPtrArray *baseline_screens_create(void);
/* Appends a copy of `original`. */
struct baseline_screen *baseline_screens_add(GPtrArray *screens,
                                             const struct baseline_screen *original);
/* Name -> struct baseline_screen *, borrowing both. `baseline` may be NULL. */
GHashTable *baseline_screens_by_name(const struct baseline *baseline);

/* An empty array that owns its struct leak_cause elements. */
GPtrArray *leak_causes_create(void);
/* Appends a copy of `original` or, for NULL, an empty one. */
struct leak_cause *leak_causes_add(GPtrArray *causes, const struct leak_cause *original);
