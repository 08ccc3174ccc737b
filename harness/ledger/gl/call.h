/* call.h: a GL call as the ledger takes it, the same for all of its aliases. */
#pragma once

#include "model/kind.h"

#include <stdbool.h>
#include <stdint.h>

enum op {
    OP_CREATE,
    OP_OBTAIN, /* Using a name makes its object. */
    OP_DELETE,
    OP_DELETE_RANGE,

    OP_LABEL,
    OP_PUSH_DEBUG_GROUP,
    OP_POP_DEBUG_GROUP,

    OP_ACTIVE_TEXTURE,
    OP_BIND_TEXTURE,
    OP_BIND_TEXTURE_UNITS,
    OP_BIND_UNITS, /* Samplers and image units. */
    OP_BIND_BUFFER,
    OP_BIND_INDEXED_BUFFERS,
    OP_BIND_FRAMEBUFFER,
    OP_BIND, /* A kind with one binding point for each target and index. */
    OP_ATTACH_IMAGE,
    OP_ATTACH_SHADER,
    OP_DETACH_SHADER,
    OP_USE_STAGES,
    OP_POINTER,
    OP_VERTEX_BUFFERS,
    OP_TEXTURE_BUFFER,

    OP_TEXTURE_IMAGE,
    OP_TEXTURE_SUB_IMAGE,
    OP_TEXTURE_PARAMETER,
    OP_GENERATE_MIPMAP,
    OP_STORAGE, /* All levels of a texture at once, or a renderbuffer. */
    OP_BUFFER_STORAGE,
    OP_TEXTURE_VIEW,
    OP_USE_IMAGE,

    OP_NEW_LIST,
    OP_END_LIST,

    OP_LIST_BASE,
    OP_CALL_LISTS,
    OP_PUSH_ATTRIB,
    OP_POP_ATTRIB,
    OP_BEGIN,
    OP_END,
    OP_COUNT,
};

enum entry_flag {
    ENTRY_NAMED = 1 << 0,      /* Direct state access: acts on `subject`, not on a binding. */
    ENTRY_CREATES = 1 << 1,    /* EXT_direct_state_access: makes the subject if need be. */
    ENTRY_UNIT = 1 << 2,       /* `unit` is given, as GL_TEXTUREi. */
    ENTRY_MULTI = 1 << 3,      /* A multi-bind: its valid entries apply even when it fails. */
    ENTRY_LISTABLE = 1 << 4,   /* Goes into a display list that is being compiled. */
    ENTRY_INFALLIBLE = 1 << 5, /* The ledger can tell its effect without GL's error flag. */
    ENTRY_IMMUTABLE = 1 << 6,
    ENTRY_IMPORTED = 1 << 7,
    ENTRY_CLIENT = 1 << 8, /* Acts on the client's state, not the server's. */
    ENTRY_EITHER = 1 << 9, /* Takes a shader or a program. */
    ENTRY_RANGE = 1 << 10, /* Its `count` names run on from `name`. */

};

/* A space goes into the top of its names. With this bit, they belong to one context. */
enum { SPACE_SHIFT = 56, SPACE_UNSHARED = 0x80 };

struct entry_point {
    const char *name;
    uint8_t op;
    uint8_t kind;
    uint16_t flags;
    uint8_t space; /* Not 0 for an extension's objects, whose names are apart from their kind's. */
};

struct gl_call {
    const struct entry_point *entry;
    uint64_t name;         /* The object that is created, bound, attached or deleted. */
    const uint32_t *names; /* Or `count` of them, where this is not NULL. */
    const void *data;      /* Pixels, a label or lists. */
    int64_t size;          /* In bytes. Of a label, negative where it ends in a NUL. */
    uint32_t subject;      /* The object that is changed. */
    uint32_t target, unit, index;
    uint32_t internal_format, format, type;
    int32_t count, level, levels, samples, value;
    int32_t x, y, width, height, depth;
    uint32_t script; /* The script's site. */
    bool failed;
};

static inline uint64_t call_name(const struct gl_call *call, int i)
{
    uint64_t name =
        call->names ? call->names[i] : call->name + (call->entry->flags & ENTRY_RANGE ? i : 0);
    return name ? (uint64_t)call->entry->space << SPACE_SHIFT | name : 0;
}
