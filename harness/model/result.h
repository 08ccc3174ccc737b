/* result.h: all that is known about one workload's run. Reports and `update` need nothing else.
 *
 * Each struct owns its members. Arrays are never NULL. Strings are valid UTF-8, but most come from
 * the program under test and may hold markup or control characters. */
#pragma once

#include "model/baseline.h"
#include "model/metric.h"
#include "model/workload.h"

enum verdict { VERDICT_PASS, VERDICT_LEAK, VERDICT_REGRESSION, VERDICT_ERROR };

/* Why a result is VERDICT_ERROR. After the last two, its figures are sound and can be recorded. */
enum fault {
    FAULT_RUN,            /* The run cannot be judged. */
    FAULT_INPUT,          /* A bad file or option. */
    FAULT_NO_BASELINE,    /* It would have passed, but CI requires a baseline. */
    FAULT_STALE_BASELINE, /* The baseline has a metric or cycles that the run lacks. */
};

struct metric_result {
    char *name;
    const struct metric_info *info;
    bool has_garbage;     /* A script's heap, as its runtime tells it. */
    char *unmeasured;     /* Why there are no samples, or NULL. */
    GArray *samples;      /* Of int64_t: the value at the end of each cycle. */
    GArray *peaks;        /* Of int64_t: the highest value within each cycle. */
    GArray *freed;        /* Of int64_t: how much each cycle gave back. Empty in a judged result. */
    int teardown_samples; /* The last ones, taken after GL was torn down and not judged. */

    enum verdict verdict; /* VERDICT_ERROR: not judged, and only `peak` below is set. */
    double per_cycle;     /* The final rate at which the floor rises; 0 when flat. */
    double allowance;
    int64_t level;  /* The lowest settled sample. */
    int64_t spread; /* How far the settled samples rise above it. */
    int64_t peak;
    int64_t peak_leeway; /* How much of it may be down to the timing of threads. */

    bool has_baseline;
    struct baseline_metric baseline;
    int64_t net_level; /* With a baseline, what is compared with its level and peak. */
    int64_t net_peak;
    bool accepted;      /* It would be a leak, had the baseline not accepted it. */
    bool has_tolerance; /* The workload's own, in place of the default. */
    struct limit tolerance;
    bool has_budget;
    int64_t budget;
    char *reason; /* For a regression, what is above what. Otherwise NULL. */
};

struct frame {
    char *function; /* NULL: unknown. */
    char *file;     /* NULL: unknown. Relative to the current folder where it lies below it. */
    int line;
    char *module; /* The binary's file name. NULL in a script's frame. */
    uint64_t offset;
    char *source;    /* A few lines around `line`, or NULL. */
    int source_line; /* The number of the first of them. */
    bool library;    /* It is not the user's own code, but a library's or an interpreter's. */
};

struct holder {
    char *kind;             /* "Armature", "framebuffer". */
    char *label;            /* NULL: none. */
    char *state;            /* "never disposed", or NULL. */
    double per_cycle;       /* How many more of it each cycle leaves; 0 for a long-lived holder. */
    GPtrArray *stack;       /* Of struct frame: where it was created. */
    GPtrArray *retained_at; /* Of struct frame: where it took its reference. */
    /* `kind` is a whole way through a script's heap, as "pool[4] > Fighter > texture", and
     * `retained_at` is where its container is declared. Each such holder is enough by itself. */
    bool is_path;
};

/* One cause. Stacks list the innermost frame first, so a script's frames come after native ones. */
struct finding {
    enum verdict verdict; /* A leak, a regression, or a pass for growth within the allowance. */
    char *metric;
    char *what;       /* "1024x1024 RGBA8 texture". */
    char *label;      /* NULL: none. */
    char *screen;     /* The one that made them, or a list of several. NULL: unknown. */
    bool left_behind; /* They do not grow, but outlive it. The two changes then say how much. */

    double per_cycle; /* For a leak. */
    double bytes_per_cycle;
    int since_cycle;
    char *decided_by;     /* "24 of 24 cycles left one behind, and none was ever freed", or NULL. */
    int64_t count_change; /* For a regression, against the baseline. */
    int64_t bytes_change;
    char *change; /* "added", "resized from 256x256 RGBA8 texture", or NULL. */

    GPtrArray
        *inner; /* Of struct frame: those of the libraries that the first of `stack` called. */
    GPtrArray *stack;   /* Of struct frame. */
    char *no_script;    /* Why it lacks the frames of the program's script, or NULL. */
    GPtrArray *held_by; /* Of struct holder: the outermost, which is the one to fix, first. */
    GPtrArray *also;    /* Of strings: what else leaks with it, as "1 framebuffer per cycle". */
    char *hint;         /* NULL: none. */
    GPtrArray
        *hint_at;    /* Of struct frame: the call that the hint blames, if no other stack has it. */
    GBytes *picture; /* A PNG thumbnail, or NULL. */
};

/* Memory between the marks. */
struct timeline_point {
    double seconds;
    int cycle; /* How many had ended. */
    int64_t rss_bytes;
    int64_t gpu_bytes;
};

enum moment { MOMENT_BEFORE, MOMENT_DURING, MOMENT_AFTER, MOMENT_COUNT };

struct result {
    char *workload; /* Its name or, for a bare command, the program's. */
    enum verdict verdict;
    char *error; /* With VERDICT_ERROR, the cause. May have several lines. */
    enum fault fault;
    char *output; /* The program's last lines when it failed, or NULL. */
    int cycles;
    bool chose_its_cycles; /* The program ended the run, at a number that it was not given. */
    bool one_pass; /* Each screen was visited once, as by a test suite. No metric is judged. */
    bool driven;
    double seconds;
    char *renderer;           /* "llvmpipe". NULL: no context was seen. */
    char *environment;        /* What RSS and heap levels depend on. NULL with `renderer`. */
    bool threaded;            /* A process that uses GL has started threads of its own. */
    char *collector;          /* The runtime that collected its garbage on request, or NULL. */
    int collected_from;       /* The cycle after which it was first asked to. 0: it never was. */
    GArray *collections;      /* Of int64_t: the cycles, from 0, in which it did. */
    int64_t script_heap_room; /* The most that a runtime has set aside since it collected. */
    int processors;           /* How many the program could use. */
    int64_t objects_created;  /* GL objects created in the cycles after the first. */
    char *baseline_path;      /* The workload's. */

    GPtrArray *metrics;  /* Of struct metric_result: every built-in one, then gauges by name. */
    GPtrArray *findings; /* Of struct finding, the costliest first. */
    GPtrArray *screens;  /* Of struct screen. */
    GPtrArray *groups;   /* Of struct group_summary. */
    GPtrArray
        *inventory; /* Of struct group_summary: the largest at the last mark, the largest first. */
    GPtrArray *changes; /* Of strings: after a regression, those that no finding is about. */
    GPtrArray *causes;  /* Of struct leak_cause: those behind leaking or accepted metrics. */
    GPtrArray *ignored; /* Of strings: what --ignore left out. */
    GPtrArray *notices; /* Of strings: one sentence each. */
    GArray *timeline;   /* Of struct timeline_point. */
    GBytes *window[MOMENT_COUNT]; /* PNGs of the last driven cycle, or NULL. */
};

struct result *result_create(const char *workload);
/* All but the findings, groups, inventory and changes, which only the last stage adds. */
struct result *result_copy(const struct result *result);
void result_destroy(struct result *result);
/* Sets the verdict to VERDICT_ERROR, with the cause, and the fault to FAULT_RUN. */
void result_fail(struct result *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
void result_add_notice(struct result *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* NULL if there is none. */
struct metric_result *result_find_metric(const struct result *result, const char *name);

/* The same for a built-in one. */
struct metric_result *result_metric(const struct result *result, enum metric_id id);

static inline bool metric_is_judged(const struct metric_result *metric)
{
    return !metric->unmeasured && metric->verdict != VERDICT_ERROR;
}

/* Sets `has_garbage`, and the terms that go with it. */
void metric_set_garbage(struct metric_result *metric);

/* Whether its figures are whole, although it may have lacked only a fitting baseline. */
static inline bool result_was_measured(const struct result *result)
{
    return result->verdict != VERDICT_ERROR || result->fault == FAULT_NO_BASELINE ||
           result->fault == FAULT_STALE_BASELINE;
}

/* The name of the first metric that is above its budget, or NULL. */
const char *result_over_budget(const struct result *result);

/* An empty array that owns its struct finding elements. */
GPtrArray *findings_create(void);

/* Each appends an empty element to its first argument, which owns it. */
struct metric_result *result_add_metric(struct result *result, const char *name);
struct finding *findings_append(GPtrArray *findings);
struct holder *finding_add_holder(struct finding *finding);
struct frame *stack_add_frame(GPtrArray *stack);

/* Gives the frame the lines around its own, out of those of its file, which may be NULL. */
void frame_set_source(struct frame *frame, char **lines);
/* Appends a copy of `frame`, and returns it. */
struct frame *stack_add_copy(GPtrArray *stack, const struct frame *frame);
/* An empty array that owns its struct frame elements. */
GPtrArray *stack_create(void);

/* The frame that a user would open first: their script's, else their own code's, else any with a
 * file. NULL if there is none. */
const struct frame *stack_blamed_frame(const GPtrArray *stack);

/* "pass", "leak", "regression" or "error". */
const char *verdict_name(enum verdict verdict);
