/* kind.h: what a group can consist of. The probe shares this table, so it needs no library. */
#pragma once

#include "model/metric.h"

enum kind {
    KIND_TEXTURE,
    KIND_BUFFER,
    KIND_RENDERBUFFER,
    KIND_FRAMEBUFFER,
    KIND_VERTEX_ARRAY,
    KIND_SHADER,
    KIND_PROGRAM,
    KIND_SAMPLER,
    KIND_QUERY,
    KIND_SYNC,
    KIND_CONTEXT,
    KIND_SURFACE,
    KIND_IMAGE,
    KIND_PROGRAM_PIPELINE,
    KIND_FEEDBACK,
    KIND_LIST,
    KIND_MEMORY,
    KIND_DEVICE_MEMORY,
    KIND_VIEW,
    KIND_PIPELINE,
    KIND_DESCRIPTOR_SET,
    KIND_COMMAND_BUFFER,
    KIND_INSTANCE,
    KIND_RENDER_PASS,
    KIND_SET_LAYOUT,
    KIND_PIPELINE_LAYOUT,
    KIND_DESCRIPTOR_POOL,
    KIND_COMMAND_POOL,
    KIND_PIPELINE_CACHE,
    KIND_UPDATE_TEMPLATE,
    KIND_YCBCR_CONVERSION,
    KIND_PRIVATE_DATA_SLOT,
    KIND_ACCELERATION_STRUCTURE,
    KIND_DEFERRED_OPERATION,
    KIND_VIDEO_SESSION,
    KIND_DEBUG_MESSENGER,
    KIND_EXTENSION, /* Any other that only an extension has, such as a path. */

    KIND_TRACKED,
    KIND_HOLD,     /* References from the objects of one group to those of another. */
    KIND_MISTAKE,  /* Delete calls that missed the objects of a group. */
    KIND_CLUE,     /* Calls that a program may have taken for the end of something. */
    KIND_RETAINER, /* A way through a script's heap to the objects of a group. */
    KIND_HEAP,
    KIND_MAPPING,
    KIND_STACK,  /* Of a thread that has ended, until it is joined. */
    KIND_SHARED, /* Shared memory that nothing maps, until it is removed. */
    KIND_DESCRIPTOR,
    KIND_THREAD,
    KIND_ZOMBIE,
    KIND_COUNT,
};

enum kind_family {
    FAMILY_GPU,      /* A graphics API's. It may have a shape. */
    FAMILY_TRACKED,  /* Reported through plateau.h. */
    FAMILY_EVIDENCE, /* No object, but a link that explains why others live. */
    FAMILY_PROCESS,  /* What the C library and the kernel hand out. */
};

struct kind_info {
    const char *noun, *plural;
    enum kind_family family;
    enum metric_id count_metric, bytes_metric; /* What its objects add to. */
};
extern const struct kind_info kind_infos[KIND_COUNT];

static inline bool kind_is_gpu(enum kind kind)
{
    return kind_infos[kind].family == FAMILY_GPU;
}

/* Device memory is where the others lie, so their bytes are not added to its. */
static inline bool kind_is_in_gpu_bytes(enum kind kind)
{
    return kind_is_gpu(kind) && kind != KIND_DEVICE_MEMORY;
}

static inline bool kind_is_pooled(enum kind kind)
{
    return kind == KIND_DESCRIPTOR_SET || kind == KIND_COMMAND_BUFFER;
}

enum measure { MEASURE_NONE, MEASURE_COUNT, MEASURE_BYTES };

/* What objects of the kind add to the metric. */
enum measure kind_feeds(enum kind kind, enum metric_id metric);
/* The metric that a finding about the kind is filed under. */
enum metric_id kind_metric(enum kind kind);

/* False if no kind has that noun, which may be NULL. */
bool kind_from_noun(const char *noun, enum kind *kind);

/* As the line of a script's only frame: its function says why there is no stack. */
enum { FRAME_EXCUSE = 0x7FFFFFFF };

/* One such heap block is enough for a regression, so it always gets its whole stack. */
enum { HEAP_LARGE_BYTES = 64 << 10 };

enum group_flag {
    GROUP_DELETED = 1 << 0, /* But still held. */
    GROUP_MIPMAPPED = 1 << 1,
    GROUP_VARIOUS = 1 << 2,  /* The site has too many sizes and labels to keep apart. */
    GROUP_IMPORTED = 1 << 3, /* The storage lies in another API's memory. */

    /* Why a delete missed. */
    GROUP_NO_CONTEXT = 1 << 4,
    GROUP_WRONG_CONTEXT = 1 << 5,
    GROUP_WRONG_KIND = 1 << 6,

    GROUP_DROPPED = 1 << 7,     /* A script has let go of it without deleting it. */
    GROUP_ORPHANED = 1 << 8,    /* Its device or instance has been destroyed. */
    GROUP_RETIRED = 1 << 9,     /* A swapchain that another has replaced. */
    GROUP_RESET_ONLY = 1 << 10, /* A descriptor pool whose sets cannot be freed one by one. */

    /* What a clue is about. */
    GROUP_VACATED =
        1 << 11, /* A destroyed resource's place in memory, where nothing has been since. */
    GROUP_POOL_RESET = 1 << 12,
};
