/* kind.c: the table of kinds. */
#include "model/kind.h"

#include <string.h>

/* clang-format off */
const struct kind_info kind_infos[KIND_COUNT] = {
    [KIND_TEXTURE] = {"texture", "textures", FAMILY_GPU, METRIC_TEXTURES, METRIC_TEXTURE_BYTES},
    [KIND_BUFFER] = {"buffer", "buffers", FAMILY_GPU, METRIC_BUFFERS, METRIC_BUFFER_BYTES},
    [KIND_RENDERBUFFER] = {"renderbuffer", "renderbuffers", FAMILY_GPU, METRIC_RENDERBUFFERS, METRIC_RENDERBUFFER_BYTES},
    [KIND_FRAMEBUFFER] = {"framebuffer", "framebuffers", FAMILY_GPU, METRIC_FRAMEBUFFERS, METRIC_NONE},
    [KIND_VERTEX_ARRAY] = {"vertex array", "vertex arrays", FAMILY_GPU, METRIC_VERTEX_ARRAYS, METRIC_NONE},
    [KIND_SHADER] = {"shader", "shaders", FAMILY_GPU, METRIC_SHADERS, METRIC_NONE},
    [KIND_PROGRAM] = {"program", "programs", FAMILY_GPU, METRIC_PROGRAMS, METRIC_NONE},
    [KIND_SAMPLER] = {"sampler", "samplers", FAMILY_GPU, METRIC_SAMPLERS, METRIC_NONE},
    [KIND_QUERY] = {"query", "queries", FAMILY_GPU, METRIC_QUERIES, METRIC_NONE},
    [KIND_SYNC] = {"sync", "syncs", FAMILY_GPU, METRIC_SYNCS, METRIC_NONE},
    [KIND_CONTEXT] = {"context", "contexts", FAMILY_GPU, METRIC_CONTEXTS, METRIC_NONE},
    [KIND_SURFACE] = {"surface", "surfaces", FAMILY_GPU, METRIC_SURFACES, METRIC_NONE},
    [KIND_IMAGE] = {"EGL image", "EGL images", FAMILY_GPU, METRIC_IMAGES, METRIC_NONE},
    [KIND_PROGRAM_PIPELINE] = {"program pipeline", "program pipelines", FAMILY_GPU, METRIC_PROGRAM_PIPELINES, METRIC_NONE},
    [KIND_FEEDBACK] = {"transform feedback", "transform feedbacks", FAMILY_GPU, METRIC_TRANSFORM_FEEDBACKS, METRIC_NONE},
    [KIND_LIST] = {"display list", "display lists", FAMILY_GPU, METRIC_DISPLAY_LISTS, METRIC_NONE},
    [KIND_MEMORY] = {"memory object", "memory objects", FAMILY_GPU, METRIC_MEMORY_OBJECTS, METRIC_NONE},
    [KIND_DEVICE_MEMORY] = {"memory allocation", "memory allocations", FAMILY_GPU, METRIC_MEMORY_ALLOCATIONS, METRIC_DEVICE_MEMORY_BYTES},
    [KIND_VIEW] = {"view", "views", FAMILY_GPU, METRIC_VIEWS, METRIC_NONE},
    [KIND_PIPELINE] = {"pipeline", "pipelines", FAMILY_GPU, METRIC_PIPELINES, METRIC_NONE},
    [KIND_DESCRIPTOR_SET] = {"descriptor set", "descriptor sets", FAMILY_GPU, METRIC_DESCRIPTOR_SETS, METRIC_NONE},
    [KIND_COMMAND_BUFFER] = {"command buffer", "command buffers", FAMILY_GPU, METRIC_COMMAND_BUFFERS, METRIC_NONE},
    [KIND_INSTANCE] = {"Vulkan instance", "Vulkan instances", FAMILY_GPU, METRIC_VULKAN_INSTANCES, METRIC_NONE},
    [KIND_RENDER_PASS] = {"render pass", "render passes", FAMILY_GPU, METRIC_RENDER_PASSES, METRIC_NONE},
    [KIND_SET_LAYOUT] = {"descriptor set layout", "descriptor set layouts", FAMILY_GPU, METRIC_DESCRIPTOR_SET_LAYOUTS, METRIC_NONE},
    [KIND_PIPELINE_LAYOUT] = {"pipeline layout", "pipeline layouts", FAMILY_GPU, METRIC_PIPELINE_LAYOUTS, METRIC_NONE},
    [KIND_DESCRIPTOR_POOL] = {"descriptor pool", "descriptor pools", FAMILY_GPU, METRIC_DESCRIPTOR_POOLS, METRIC_NONE},
    [KIND_COMMAND_POOL] = {"command pool", "command pools", FAMILY_GPU, METRIC_COMMAND_POOLS, METRIC_NONE},
    [KIND_PIPELINE_CACHE] = {"pipeline cache", "pipeline caches", FAMILY_GPU, METRIC_PIPELINE_CACHES, METRIC_NONE},
    [KIND_UPDATE_TEMPLATE] = {"update template", "update templates", FAMILY_GPU, METRIC_UPDATE_TEMPLATES, METRIC_NONE},
    [KIND_YCBCR_CONVERSION] = {"YCbCr conversion", "YCbCr conversions", FAMILY_GPU, METRIC_YCBCR_CONVERSIONS, METRIC_NONE},
    [KIND_PRIVATE_DATA_SLOT] = {"private data slot", "private data slots", FAMILY_GPU, METRIC_PRIVATE_DATA_SLOTS, METRIC_NONE},
    [KIND_ACCELERATION_STRUCTURE] = {"acceleration structure", "acceleration structures", FAMILY_GPU, METRIC_ACCELERATION_STRUCTURES, METRIC_NONE},
    [KIND_DEFERRED_OPERATION] = {"deferred operation", "deferred operations", FAMILY_GPU, METRIC_DEFERRED_OPERATIONS, METRIC_NONE},
    [KIND_VIDEO_SESSION] = {"video session", "video sessions", FAMILY_GPU, METRIC_VIDEO_SESSIONS, METRIC_NONE},
    [KIND_DEBUG_MESSENGER] = {"debug messenger", "debug messengers", FAMILY_GPU, METRIC_DEBUG_MESSENGERS, METRIC_NONE},
    [KIND_EXTENSION] = {"extension object", "extension objects", FAMILY_GPU, METRIC_EXTENSION_OBJECTS, METRIC_NONE},
    [KIND_TRACKED] = {"object", "objects", FAMILY_TRACKED, METRIC_TRACKED_OBJECTS, METRIC_NONE},
    [KIND_HOLD] = {"hold", "holds", FAMILY_EVIDENCE, METRIC_NONE, METRIC_NONE},
    [KIND_MISTAKE] = {"missed delete", "missed deletes", FAMILY_EVIDENCE, METRIC_NONE, METRIC_NONE},
    [KIND_CLUE] = {"clue", "clues", FAMILY_EVIDENCE, METRIC_NONE, METRIC_NONE},
    [KIND_RETAINER] = {"retainer", "retainers", FAMILY_EVIDENCE, METRIC_NONE, METRIC_NONE},
    [KIND_HEAP] = {"heap block", "heap blocks", FAMILY_PROCESS, METRIC_NONE, METRIC_HEAP_BYTES},
    [KIND_MAPPING] = {"mapping", "mappings", FAMILY_PROCESS, METRIC_NONE, METRIC_MAPPED_BYTES},
    [KIND_STACK] = {"thread stack", "thread stacks", FAMILY_PROCESS, METRIC_NONE, METRIC_MAPPED_BYTES},
    [KIND_SHARED] = {"shared memory object", "shared memory objects", FAMILY_PROCESS, METRIC_NONE, METRIC_MAPPED_BYTES},
    [KIND_DESCRIPTOR] = {"descriptor", "descriptors", FAMILY_PROCESS, METRIC_FDS, METRIC_NONE},
    [KIND_THREAD] = {"thread", "threads", FAMILY_PROCESS, METRIC_THREADS, METRIC_NONE},
    [KIND_ZOMBIE] = {"zombie process", "zombie processes", FAMILY_PROCESS, METRIC_ZOMBIE_PROCESSES, METRIC_NONE},
};
/* clang-format on */

enum measure kind_feeds(enum kind kind, enum metric_id metric)
{
    const struct kind_info *info = &kind_infos[kind];
    if (metric == METRIC_NONE)
        return MEASURE_NONE;
    if (metric == info->count_metric)
        return MEASURE_COUNT;
    return metric == info->bytes_metric ||
                   (metric == METRIC_GPU_BYTES && kind_is_in_gpu_bytes(kind))
               ? MEASURE_BYTES
               : MEASURE_NONE;
}

enum metric_id kind_metric(enum kind kind)
{
    const struct kind_info *info = &kind_infos[kind];
    return info->count_metric ? info->count_metric : info->bytes_metric;
}

bool kind_from_noun(const char *noun, enum kind *kind)
{
    for (int each = 0; noun && each < KIND_COUNT; each++) {
        if (strcmp(noun, kind_infos[each].noun) == 0) {
            *kind = each;
            return true;
        }
    }
    return false;
}
