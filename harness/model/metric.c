/* metric.c: see metric.h. docs/baselines.md gives the terms in words. */
#include "model/metric.h"

#include "model/nearest.h"

#include <glib.h>

#define KIB 1024.0
#define MIB (1024.0 * KIB)

static const struct metric_terms exact = {.peak_share = 0.05};
static const struct metric_terms exact_bytes = {.peak_share = 0.05, .alarming = 256 * MIB};
/* A process may usually have 1024 descriptors, and a run may go on for as long again. */
static const struct metric_terms handles = {.alarming = 256, .threaded = {0.15, 0}};
static const struct metric_terms heap = {
    .allowance = 4 * KIB,
    .growth_share = 0.1,
    .jitter = 1 * KIB,
    .tightens = true,
    .level_share = 0.02,
    .peak_share = 0.02,
    .least = 64 * KIB,
    .threaded = {0.05, 1 * MIB},
    .foreign = {0.1, 4 * MIB},
    .alarming = 256 * MIB,
};
static const struct metric_terms reported_bytes = {
    .allowance = 32 * KIB,
    .alarming = 256 * MIB,
    .growth_share = 0.1,
    .jitter = 1 * KIB,
    .tightens = true,
    .level_share = 0.02,
    .peak_share = 0.02,
    .least = 64 * KIB,
};
/* How much garbage lies in a script's heap is up to its collector. */
static const struct metric_terms collected = {
    .allowance = 32 * KIB,
    .growth_share = 0.2,
    .jitter = 16 * KIB,
    .level_share = 0.25,
    .least = 16 * MIB,
    .alarming = 256 * MIB,
};
/* Script engines map their heaps in chunks, as their garbage demands. */
static const struct metric_terms mapped = {
    .allowance = 4 * KIB,
    .growth_share = 0.1,
    .jitter = 4 * KIB,
    .level_share = 0.1,
    .least = 16 * MIB,
    .foreign = {0.1, 16 * MIB},
    .alarming = 256 * MIB,
};
static const struct metric_terms resident = {
    .allowance = 256 * KIB,
    .allowance_share = 0.001,
    .growth_share = 0.2,
    .jitter = 16 * KIB,
    .level_share = 0.1,
    .peak_share = 0.1,
    .least = 16 * MIB,
    .foreign = {0.25, 64 * MIB},
    .alarming = 256 * MIB,
};

/* clang-format off */
const struct metric_info metric_infos[METRIC_COUNT] = {
    [METRIC_NONE] = {NULL, &exact, SOURCE_GAUGE, 0},
    [METRIC_TEXTURES] = {"textures", &exact, SOURCE_GPU, 0},
    [METRIC_BUFFERS] = {"buffers", &exact, SOURCE_GPU, 0},
    [METRIC_RENDERBUFFERS] = {"renderbuffers", &exact, SOURCE_GPU, 0},
    [METRIC_FRAMEBUFFERS] = {"framebuffers", &exact, SOURCE_GPU, 0},
    [METRIC_VERTEX_ARRAYS] = {"vertex_arrays", &exact, SOURCE_GPU, 0},
    [METRIC_SHADERS] = {"shaders", &exact, SOURCE_GPU, 0},
    [METRIC_PROGRAMS] = {"programs", &exact, SOURCE_GPU, 0},
    [METRIC_SAMPLERS] = {"samplers", &exact, SOURCE_GPU, 0},
    [METRIC_QUERIES] = {"queries", &exact, SOURCE_GPU, 0},
    [METRIC_SYNCS] = {"syncs", &exact, SOURCE_GPU, 0},
    [METRIC_CONTEXTS] = {"contexts", &exact, SOURCE_GPU, 0},
    [METRIC_SURFACES] = {"surfaces", &exact, SOURCE_GPU, 0},
    [METRIC_IMAGES] = {"images", &exact, SOURCE_GPU, 0},
    [METRIC_TEXTURE_BYTES] = {"texture_bytes", &exact_bytes, SOURCE_GPU, METRIC_IN_BYTES},
    [METRIC_BUFFER_BYTES] = {"buffer_bytes", &exact_bytes, SOURCE_GPU, METRIC_IN_BYTES},
    [METRIC_RENDERBUFFER_BYTES] = {"renderbuffer_bytes", &exact_bytes, SOURCE_GPU, METRIC_IN_BYTES},
    [METRIC_GPU_BYTES] = {"gpu_bytes", &exact_bytes, SOURCE_GPU, METRIC_IN_BYTES | METRIC_HEADLINE},
    [METRIC_RSS_BYTES] = {"rss_bytes", &resident, SOURCE_RESIDENT, METRIC_IN_BYTES | METRIC_HEADLINE},
    [METRIC_HEAP_BYTES] = {"heap_bytes", &heap, SOURCE_PROCESS, METRIC_IN_BYTES},
    [METRIC_MAPPED_BYTES] = {"mapped_bytes", &mapped, SOURCE_PROCESS, METRIC_IN_BYTES | METRIC_NO_PEAK | METRIC_BY_PROCESSORS | METRIC_SINCE_2},
    [METRIC_FDS] = {"fds", &handles, SOURCE_PROCESS, METRIC_NO_PEAK},
    [METRIC_THREADS] = {"threads", &handles, SOURCE_PROCESS, METRIC_NO_PEAK | METRIC_BY_PROCESSORS},
    [METRIC_PROGRAM_PIPELINES] = {"program_pipelines", &exact, SOURCE_GPU, METRIC_OCCASIONAL},
    [METRIC_TRANSFORM_FEEDBACKS] = {"transform_feedbacks", &exact, SOURCE_GPU, METRIC_OCCASIONAL},
    [METRIC_DISPLAY_LISTS] = {"display_lists", &exact, SOURCE_GPU, METRIC_OCCASIONAL},
        [METRIC_MEMORY_OBJECTS] = {"memory_objects", &exact, SOURCE_GPU, METRIC_OCCASIONAL | METRIC_SINCE_2},
    [METRIC_EXTENSION_OBJECTS] = {"extension_objects", &exact, SOURCE_GPU, METRIC_OCCASIONAL | METRIC_SINCE_2},
    [METRIC_TRACKED_OBJECTS] = {"tracked_objects", &exact, SOURCE_TRACKED, METRIC_OCCASIONAL},
    [METRIC_ZOMBIE_PROCESSES] = {"zombie_processes", &handles, SOURCE_PROCESS, METRIC_OCCASIONAL | METRIC_NO_PEAK | METRIC_SINCE_2},
};
/* clang-format on */

static const struct metric_info gauge_of_bytes = {NULL, &reported_bytes, SOURCE_GAUGE,
                                                  METRIC_IN_BYTES};

const struct metric_info metric_of_garbage = {NULL, &collected, SOURCE_GAUGE,
                                              METRIC_IN_BYTES | METRIC_NO_PEAK};

enum metric_id metric_id(const char *name)
{
    for (int id = METRIC_NONE + 1; id < METRIC_COUNT; id++)
        if (g_str_equal(name, metric_infos[id].name))
            return id;
    return METRIC_NONE;
}

const struct metric_info *metric_info(const char *name)
{
    enum metric_id id = metric_id(name);
    return !id && g_str_has_suffix(name, "_bytes") ? &gauge_of_bytes : &metric_infos[id];
}

bool metric_is_bytes(const char *name)
{
    return metric_info(name)->flags & METRIC_IN_BYTES;
}

bool metric_depends_on_environment(const char *name)
{
    enum metric_source source = metric_info(name)->source;
    return source == SOURCE_PROCESS || source == SOURCE_RESIDENT;
}

static int rank(const char *name)
{
    enum metric_id id = metric_id(name);
    return id && !(metric_infos[id].flags & METRIC_OCCASIONAL) ? (int)id : METRIC_COUNT;
}

int metric_compare_names(const char *a, const char *b)
{
    int order = rank(a) - rank(b);
    return order ? order : strcmp(a, b);
}

char *metric_name_gauge(const char *name)
{
    return g_strconcat(metric_id(name) ? "gauge_" : "", name, NULL);
}

char *metric_suggestion(const char *name)
{
    const char *names[METRIC_COUNT] = {0};
    for (int id = METRIC_NONE + 1; id < METRIC_COUNT; id++)
        names[id - 1] = metric_infos[id].name;
    return metric_id(name) ? g_strdup("") : nearest_suggestion(name, names);
}
