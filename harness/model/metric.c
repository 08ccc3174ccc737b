/* metric.c: see metric.h. docs/baselines.md gives the terms in words. */
#include "model/metric.h"

#include "model/nearest.h"

#include <glib.h>

#define KIB 1024.0
#define MIB (1024.0 * KIB)

static const struct metric_terms exact = {.peak_share = 0.05};
static const struct metric_terms exact_bytes = {.peak_share = 0.05, .alarming = 256 * MIB};
/* An allocator takes device memory in blocks, commonly of up to 256 MiB. */
static const struct metric_terms device_blocks = {.peak_share = 0.05, .foreign = {0.5, 8}};
static const struct metric_terms device_bytes = {
    .peak_share = 0.05, .alarming = 1024 * MIB, .foreign = {0.5, 256 * MIB}};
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
    [METRIC_NONE] = {NULL, &exact, SOURCE_GAUGE, 0, 1},
    [METRIC_TEXTURES] = {"textures", &exact, SOURCE_GPU, 0, 1},
    [METRIC_BUFFERS] = {"buffers", &exact, SOURCE_GPU, 0, 1},
    [METRIC_RENDERBUFFERS] = {"renderbuffers", &exact, SOURCE_GPU, 0, 1},
    [METRIC_FRAMEBUFFERS] = {"framebuffers", &exact, SOURCE_GPU, 0, 1},
    [METRIC_VERTEX_ARRAYS] = {"vertex_arrays", &exact, SOURCE_GPU, 0, 1},
    [METRIC_SHADERS] = {"shaders", &exact, SOURCE_GPU, 0, 1},
    [METRIC_PROGRAMS] = {"programs", &exact, SOURCE_GPU, 0, 1},
    [METRIC_SAMPLERS] = {"samplers", &exact, SOURCE_GPU, 0, 1},
    [METRIC_QUERIES] = {"queries", &exact, SOURCE_GPU, METRIC_IN_FLIGHT, 1},
    [METRIC_SYNCS] = {"syncs", &exact, SOURCE_GPU, METRIC_IN_FLIGHT, 1},
    [METRIC_CONTEXTS] = {"contexts", &exact, SOURCE_GPU, 0, 1},
    [METRIC_SURFACES] = {"surfaces", &exact, SOURCE_GPU, 0, 1},
    [METRIC_IMAGES] = {"images", &exact, SOURCE_GPU, 0, 1},
    [METRIC_TEXTURE_BYTES] = {"texture_bytes", &exact_bytes, SOURCE_GPU, METRIC_IN_BYTES, 1},
    [METRIC_BUFFER_BYTES] = {"buffer_bytes", &exact_bytes, SOURCE_GPU, METRIC_IN_BYTES, 1},
    [METRIC_RENDERBUFFER_BYTES] = {"renderbuffer_bytes", &exact_bytes, SOURCE_GPU, METRIC_IN_BYTES, 1},
    [METRIC_GPU_BYTES] = {"gpu_bytes", &exact_bytes, SOURCE_GPU, METRIC_IN_BYTES | METRIC_HEADLINE, 1},
    [METRIC_RSS_BYTES] = {"rss_bytes", &resident, SOURCE_RESIDENT, METRIC_IN_BYTES | METRIC_HEADLINE, 1},
    [METRIC_HEAP_BYTES] = {"heap_bytes", &heap, SOURCE_PROCESS, METRIC_IN_BYTES, 1},
    [METRIC_MAPPED_BYTES] = {"mapped_bytes", &mapped, SOURCE_PROCESS, METRIC_IN_BYTES | METRIC_NO_PEAK | METRIC_BY_PROCESSORS, 2},
    [METRIC_FDS] = {"fds", &handles, SOURCE_PROCESS, METRIC_NO_PEAK, 1},
    [METRIC_THREADS] = {"threads", &handles, SOURCE_PROCESS, METRIC_NO_PEAK | METRIC_BY_PROCESSORS, 1},
    [METRIC_PROGRAM_PIPELINES] = {"program_pipelines", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 1},
    [METRIC_TRANSFORM_FEEDBACKS] = {"transform_feedbacks", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 1},
    [METRIC_DISPLAY_LISTS] = {"display_lists", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 1},
    [METRIC_MEMORY_OBJECTS] = {"memory_objects", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 2},
    [METRIC_DEVICE_MEMORY_BYTES] = {"device_memory_bytes", &device_bytes, SOURCE_GPU, METRIC_OCCASIONAL | METRIC_IN_BYTES | METRIC_BY_DRIVER | METRIC_HEADLINE, 3},
    [METRIC_MEMORY_ALLOCATIONS] = {"memory_allocations", &device_blocks, SOURCE_GPU, METRIC_OCCASIONAL | METRIC_BY_DRIVER, 3},
    [METRIC_VIEWS] = {"views", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_PIPELINES] = {"pipelines", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_DESCRIPTOR_SETS] = {"descriptor_sets", &exact, SOURCE_GPU, METRIC_OCCASIONAL | METRIC_IN_FLIGHT, 3},
    [METRIC_COMMAND_BUFFERS] = {"command_buffers", &exact, SOURCE_GPU, METRIC_OCCASIONAL | METRIC_IN_FLIGHT, 3},
    [METRIC_VULKAN_INSTANCES] = {"vulkan_instances", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_RENDER_PASSES] = {"render_passes", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_DESCRIPTOR_SET_LAYOUTS] = {"descriptor_set_layouts", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_PIPELINE_LAYOUTS] = {"pipeline_layouts", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_DESCRIPTOR_POOLS] = {"descriptor_pools", &exact, SOURCE_GPU, METRIC_OCCASIONAL | METRIC_IN_FLIGHT, 3},
    [METRIC_COMMAND_POOLS] = {"command_pools", &exact, SOURCE_GPU, METRIC_OCCASIONAL | METRIC_IN_FLIGHT, 3},
    [METRIC_PIPELINE_CACHES] = {"pipeline_caches", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_UPDATE_TEMPLATES] = {"update_templates", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_YCBCR_CONVERSIONS] = {"ycbcr_conversions", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_PRIVATE_DATA_SLOTS] = {"private_data_slots", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_ACCELERATION_STRUCTURES] = {"acceleration_structures", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_DEFERRED_OPERATIONS] = {"deferred_operations", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_VIDEO_SESSIONS] = {"video_sessions", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_DEBUG_MESSENGERS] = {"debug_messengers", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 3},
    [METRIC_EXTENSION_OBJECTS] = {"extension_objects", &exact, SOURCE_GPU, METRIC_OCCASIONAL, 2},
    [METRIC_TRACKED_OBJECTS] = {"tracked_objects", &exact, SOURCE_TRACKED, METRIC_OCCASIONAL, 1},
    [METRIC_ZOMBIE_PROCESSES] = {"zombie_processes", &handles, SOURCE_PROCESS, METRIC_OCCASIONAL | METRIC_NO_PEAK, 2},
};
/* clang-format on */

static const struct metric_info gauge_of_bytes = {NULL, &reported_bytes, SOURCE_GAUGE,
                                                  METRIC_IN_BYTES, 1};

const struct metric_info metric_of_garbage = {NULL, &collected, SOURCE_GAUGE,
                                              METRIC_IN_BYTES | METRIC_NO_PEAK, 1};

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
    const struct metric_info *info = metric_info(name);
    return info->source == SOURCE_PROCESS || info->source == SOURCE_RESIDENT ||
           info->flags & METRIC_BY_DRIVER;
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

/* Until it became a built-in one, the name was free for a program's gauge. */
char *metric_migrate_name(const char *name, int baseline_format)
{
    return metric_info(name)->since > baseline_format ? metric_name_gauge(name) : g_strdup(name);
}

char *metric_suggestion(const char *name)
{
    const char *names[METRIC_COUNT] = {0};
    for (int id = METRIC_NONE + 1; id < METRIC_COUNT; id++)
        names[id - 1] = metric_infos[id].name;
    return metric_id(name) ? g_strdup("") : nearest_suggestion(name, names);
}
