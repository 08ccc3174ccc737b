/* context.h: the state shadowed for each context, and the calls' handlers. Private to GL's rules.
 */
#pragma once

#include "ledger/gl/gl.h"
#include "ledger/object.h"

#include <GL/gl.h>
#include <GL/glext.h>

enum { MAX_DEBUG_GROUPS = 64 };

/* One level of one face. */
struct image {
    uint16_t width, height, depth, format;
    int64_t bytes;
};

struct storage {
    struct image first; /* Level 0 of face 0, which is all that most objects have. */
    struct image *more;
    struct object *sibling; /* A ring of those that share an EGLImage; one has the bytes. */
    uint16_t more_count;
    uint8_t base_level, max_level;
    bool immutable, generate_mipmap;
};

/* What GL keeps behind each of its objects. */
struct gl_object {
    uint16_t target;
    uint16_t stages; /* A shader's or a program's, as far as they are known. */
    const void *display;
    union {
        struct storage storage; /* Textures, renderbuffers and images. */
        struct context *context;
        struct listed_call *calls;
    };
};

static inline struct gl_object *gl_part(const struct object *object)
{
    return (struct gl_object *)object->own;
}

enum slot_space {
    SLOT_BINDING = 0, /* Plus the kind. */
    SLOT_INDEXED_BUFFER = KIND_COUNT,
    SLOT_UNIT,
    SLOT_VERTEX_BUFFER,
    SLOT_ATTACHMENT,
};

static inline uint64_t slot_of(unsigned space, uint32_t index, uint32_t target)
{
    return (uint64_t)space << 48 | (uint64_t)index << 16 | (target & 0xFFFF);
}

static inline unsigned slot_space(uint64_t slot)
{
    return (unsigned)(slot >> 48);
}

static inline uint32_t slot_target(uint64_t slot)
{
    return slot & 0xFFFF;
}

struct share_group {
    struct object *names[KIND_COUNT];
    unsigned contexts;
    uint32_t owner;
};

struct context {
    struct context_driver driver;
    struct object *object; /* Holds the bindings, and stands in for default containers. */
    struct share_group *share;
    struct object *names[KIND_COUNT];
    struct context *prev, *next;
    bool is_es, is_mesa, in_primitive;
    uint32_t active_unit, client_unit;

    uint32_t debug_groups[MAX_DEBUG_GROUPS]; /* Texts. */
    unsigned debug_depth;

    uint32_t list_name, list_mode, list_base; /* The name is 0 unless a list is being compiled. */
    unsigned list_depth;
    struct listed_call *list_calls;
    struct saved_state *saved[2]; /* The server's and the client's attribute stacks. */
};

struct context_list {
    struct context *first;
};

static inline struct context_list *contexts_of(const struct ledger *ledger)
{
    return ledger->rules[RULES_GL][KIND_CONTEXT].state;
}

/* names.c */

/* NULL if there is no object of that kind and name. */
struct object *context_find(struct context *context, enum kind kind, uint64_t name);
/* Makes the object if there is none, as binding a new name does. NULL for name 0. */
struct object *context_obtain(struct ledger *ledger, struct context *context, enum kind kind,
                              uint64_t name);
/* By glObjectLabel's identifier. */
struct object *context_identify(struct context *context, uint32_t identifier, uint64_t name);

/* bindings.c */

struct object *context_bound(struct ledger *ledger, struct context *context, enum kind kind,
                             uint32_t target);
/* The object of that kind that the call changes: the one named, or else the one bound. */
struct object *call_subject(struct ledger *ledger, struct context *context,
                            const struct gl_call *call, enum kind kind);
uint32_t texture_binding_target(uint32_t target);

/* Each handler serves the op of the same name. */
typedef void handler(struct ledger *ledger, struct context *context, const struct gl_call *call);

handler on_create, on_obtain, on_delete, on_delete_range, on_label, on_push_debug_group,
    on_pop_debug_group;
handler on_active_texture, on_bind_texture, on_bind_texture_units, on_bind_units, on_bind_buffer,
    on_bind_indexed_buffers, on_bind_framebuffer, on_bind, on_attach_image, on_attach_shader,
    on_detach_shader, on_use_stages, on_pointer, on_vertex_buffers, on_texture_buffer;
handler on_texture_image, on_texture_sub_image, on_texture_parameter, on_generate_mipmap,
    on_storage, on_buffer_storage, on_texture_view, on_use_image;
handler on_new_list, on_end_list, on_list_base, on_call_lists, on_begin, on_end;
handler on_push_attrib, on_pop_attrib;

/* Acts on a call at once, whether or not a list is being compiled. */
handler call_execute;
handler list_append;
/* Notes the objects that a delete may have been meant for. `context` may be NULL. */
void note_missed_delete(struct ledger *ledger, struct context *context, const struct gl_call *call,
                        uint64_t name);
void storage_share(struct ledger *ledger, struct object *object, struct object *source);
void storage_release(struct ledger *ledger, struct object *object);
void context_destroy(struct ledger *ledger, struct object *object);
void list_clear(struct ledger *ledger, struct listed_call **calls);
void attribs_clear(struct ledger *ledger, struct context *context);
