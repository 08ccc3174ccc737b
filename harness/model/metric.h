/* metric.h: the table of metrics. Any name that is not in it is one of the program's gauges. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* In the order that reports list them. */
enum metric_id {
    METRIC_NONE, /* Also that of every gauge. */
    METRIC_TEXTURES,
    METRIC_BUFFERS,
    METRIC_RENDERBUFFERS,
    METRIC_FRAMEBUFFERS,
    METRIC_VERTEX_ARRAYS,
    METRIC_SHADERS,
    METRIC_PROGRAMS,
    METRIC_SAMPLERS,
    METRIC_QUERIES,
    METRIC_SYNCS,
    METRIC_CONTEXTS,
    METRIC_SURFACES,
    METRIC_IMAGES,
    METRIC_TEXTURE_BYTES,
    METRIC_BUFFER_BYTES,
    METRIC_RENDERBUFFER_BYTES,
    METRIC_GPU_BYTES,
    METRIC_RSS_BYTES,
    METRIC_HEAP_BYTES,
    METRIC_MAPPED_BYTES,
    METRIC_FDS,
    METRIC_THREADS,
    METRIC_PROGRAM_PIPELINES,
    METRIC_TRANSFORM_FEEDBACKS,
    METRIC_DISPLAY_LISTS,
    METRIC_MEMORY_OBJECTS,
    METRIC_DEVICE_MEMORY_BYTES,
    METRIC_MEMORY_ALLOCATIONS,
    METRIC_VIEWS,
    METRIC_PIPELINES,
    METRIC_DESCRIPTOR_SETS,
    METRIC_COMMAND_BUFFERS,
    METRIC_VULKAN_INSTANCES,
    METRIC_RENDER_PASSES,
    METRIC_DESCRIPTOR_SET_LAYOUTS,
    METRIC_PIPELINE_LAYOUTS,
    METRIC_DESCRIPTOR_POOLS,
    METRIC_COMMAND_POOLS,
    METRIC_PIPELINE_CACHES,
    METRIC_UPDATE_TEMPLATES,
    METRIC_YCBCR_CONVERSIONS,
    METRIC_PRIVATE_DATA_SLOTS,
    METRIC_ACCELERATION_STRUCTURES,
    METRIC_DEFERRED_OPERATIONS,
    METRIC_VIDEO_SESSIONS,
    METRIC_DEBUG_MESSENGERS,
    METRIC_EXTENSION_OBJECTS,
    METRIC_TRACKED_OBJECTS,
    METRIC_ZOMBIE_PROCESSES,
    METRIC_COUNT,
};

enum metric_source {
    SOURCE_GPU,      /* Objects, as the table of kinds says. Exact, and the same everywhere. */
    SOURCE_TRACKED,  /* Objects that the program reports. */
    SOURCE_PROCESS,  /* Objects whose number belongs to libc and the driver too. */
    SOURCE_RESIDENT, /* The kernel's figure, with no objects behind it. */
    SOURCE_GAUGE,    /* The program's word, likewise. */
};

enum metric_flag {
    METRIC_IN_BYTES = 1 << 0,
    METRIC_OCCASIONAL = 1 << 1,    /* A result lists it only if it is not zero. */
    METRIC_HEADLINE = 1 << 2,      /* Shown after a pass too. */
    METRIC_NO_PEAK = 1 << 3,       /* What is there at a mark is a matter of timing. */
    METRIC_BY_PROCESSORS = 1 << 4, /* Programs size their pools by the machine. */
    METRIC_BY_DRIVER = 1 << 5,     /* Each driver asks for other sizes, and so for other blocks. */
    METRIC_IN_FLIGHT = 1 << 6,     /* On Vulkan, engines make more while the queue lags. */
};

/* The default terms. */
struct metric_terms {
    double allowance;       /* Per cycle, */
    double allowance_share; /* or this share of the level if that is more. */
    double growth_share;    /* How much faster than a stored rate is still the same. */
    double jitter;          /* Added to that for an irregular series. */
    bool tightens;          /* A baseline lowers the allowance to just above its own rate. */
    double level_share;
    double peak_share;
    double
        alarming; /* A leak that has grown by this much is harmful whatever its cause. 0: never. */
    double least; /* The smallest tolerance on level and peak. */
    /* The least tolerances in a program with threads, and against another environment's figures. A
     * share of 0 there: they are not compared. */
    struct metric_slack {
        double share, least;
    } threaded, foreign;
};

struct metric_info {
    const char *name; /* NULL for a gauge. */
    const struct metric_terms *terms;
    enum metric_source source;
    unsigned flags;
    int since; /* The first format of baselines that knows it. */
};
extern const struct metric_info metric_infos[METRIC_COUNT];

/* A runtime feeds this gauge, unless the program sets it itself. It then has terms of its own. */
#define METRIC_SCRIPT_HEAP "script_heap_bytes"
extern const struct metric_info metric_of_garbage;

/* Never NULL. */
const struct metric_info *metric_info(const char *name);
enum metric_id metric_id(const char *name);

bool metric_is_bytes(const char *name);
/* Whether its level belongs to the driver and libc as much as to the program. */
bool metric_depends_on_environment(const char *name);
/* The order of reports and files: those that are always there, then the rest by name. */
int metric_compare_names(const char *a, const char *b);
/* A program's word must not be mixed into what was measured, so a built-in name gets a prefix. The
 * caller frees it. */
char *metric_name_gauge(const char *name);
/* Today's name for what was called so when baselines had that format. The caller frees it. */
char *metric_migrate_name(const char *name, int baseline_format);
/* `; did you mean "NAME"?` for a misspelt built-in metric, or "". The caller frees it. */
char *metric_suggestion(const char *name);
