/* calls.c: the way from a GL call to its handler. */
#include "ledger/gl/context.h"

static handler *const handlers[OP_COUNT] = {
    [OP_CREATE] = on_create,
    [OP_OBTAIN] = on_obtain,
    [OP_DELETE] = on_delete,
    [OP_DELETE_RANGE] = on_delete_range,
    [OP_LABEL] = on_label,
    [OP_PUSH_DEBUG_GROUP] = on_push_debug_group,
    [OP_POP_DEBUG_GROUP] = on_pop_debug_group,
    [OP_ACTIVE_TEXTURE] = on_active_texture,
    [OP_BIND_TEXTURE] = on_bind_texture,
    [OP_BIND_TEXTURE_UNITS] = on_bind_texture_units,
    [OP_BIND_UNITS] = on_bind_units,
    [OP_BIND_BUFFER] = on_bind_buffer,
    [OP_BIND_INDEXED_BUFFERS] = on_bind_indexed_buffers,
    [OP_BIND_FRAMEBUFFER] = on_bind_framebuffer,
    [OP_BIND] = on_bind,
    [OP_ATTACH_IMAGE] = on_attach_image,
    [OP_ATTACH_SHADER] = on_attach_shader,
    [OP_DETACH_SHADER] = on_detach_shader,
    [OP_USE_STAGES] = on_use_stages,
    [OP_POINTER] = on_pointer,
    [OP_VERTEX_BUFFERS] = on_vertex_buffers,
    [OP_TEXTURE_BUFFER] = on_texture_buffer,
    [OP_TEXTURE_IMAGE] = on_texture_image,
    [OP_TEXTURE_SUB_IMAGE] = on_texture_sub_image,
    [OP_TEXTURE_PARAMETER] = on_texture_parameter,
    [OP_GENERATE_MIPMAP] = on_generate_mipmap,
    [OP_STORAGE] = on_storage,
    [OP_BUFFER_STORAGE] = on_buffer_storage,
    [OP_TEXTURE_VIEW] = on_texture_view,
    [OP_USE_IMAGE] = on_use_image,
    [OP_NEW_LIST] = on_new_list,
    [OP_END_LIST] = on_end_list,

    [OP_LIST_BASE] = on_list_base,
    [OP_CALL_LISTS] = on_call_lists,
    [OP_PUSH_ATTRIB] = on_push_attrib,
    [OP_POP_ATTRIB] = on_pop_attrib,
    [OP_BEGIN] = on_begin,
    [OP_END] = on_end,
};

void call_execute(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    const struct entry_point *entry = call->entry;
    bool is_legal = !context->in_primitive || entry->op == OP_END || entry->op == OP_CALL_LISTS;
    if (!is_legal)
        return;
    /* A call that fails changes nothing, but for these (§2.3.1). */
    if (!call->failed || entry->flags & ENTRY_MULTI || entry->op == OP_DELETE)
        handlers[entry->op](ledger, context, call);
    else if (entry->flags & ENTRY_CREATES && !context->is_es && call->subject)
        call_subject(ledger, context, call, entry->kind);
}

void ledger_apply(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    if (!context) {
        for (int i = 0; call->entry->op == OP_DELETE && i < call->count; i++)
            note_missed_delete(ledger, NULL, call, call_name(call, i));
        return;
    }
    if (context->list_name && call->entry->flags & ENTRY_LISTABLE) {
        if (!call->failed)
            list_append(ledger, context, call);
        if (context->list_mode == GL_COMPILE)
            return;
    }
    call_execute(ledger, context, call);
}
