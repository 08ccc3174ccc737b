/* lists.c: display lists, whose calls act at each glCallList, where no wrapper runs (§21.4). */
#include "ledger/gl/context.h"

enum { MAX_LIST_NESTING = 64 }; /* The least that GL allows, and Mesa's limit. */

struct listed_call {
    struct gl_call call;
    struct listed_call *prev, *next;
};

void list_clear(struct ledger *ledger, struct listed_call **calls)
{
    struct listed_call *listed, *following;
    DL_FOREACH_SAFE (*calls, listed, following)
        ledger->params.allocator.give_back(listed, sizeof(*listed));
    *calls = NULL;
}

/* glCallList has its list in `name`. glCallLists has offsets of `type` in `data`. */
static uint32_t list_offset(const struct gl_call *call, int i)
{
    const uint8_t *bytes = call->data;
    if (!bytes)
        return (uint32_t)call->name;
    switch (call->type) {
    case GL_BYTE:
        return (uint32_t)(int32_t)((const int8_t *)call->data)[i];
    case GL_UNSIGNED_BYTE:
        return bytes[i];
    case GL_SHORT:
        return (uint32_t)((const int16_t *)call->data)[i];
    case GL_UNSIGNED_SHORT:
        return ((const uint16_t *)call->data)[i];
    case GL_INT:
    case GL_UNSIGNED_INT:
        return ((const uint32_t *)call->data)[i];
    case GL_FLOAT:
        return (uint32_t)(int64_t)((const float *)call->data)[i];
    case GL_2_BYTES:
    case GL_3_BYTES:
    case GL_4_BYTES: {
        size_t width = call->type - GL_2_BYTES + 2;
        uint32_t offset = 0;
        for (size_t byte = 0; byte < width; byte++)
            offset = offset << 8 | bytes[i * width + byte];
        return offset;
    }
    default:
        return 0;
    }
}

void list_append(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    /* The caller's arrays do not last, so glCallLists is stored a list at a time. */
    bool calls_lists = call->entry->op == OP_CALL_LISTS;
    for (int i = 0; i < (calls_lists ? call->count : 1); i++) {
        struct listed_call *listed = ledger->params.allocator.take(sizeof(*listed));
        listed->call = *call;
        listed->call.data = NULL;
        if (calls_lists) {
            listed->call.name = list_offset(call, i);
            listed->call.count = 1;
        }
        DL_APPEND(context->list_calls, listed);
    }
}

void on_new_list(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    context->list_name = (uint32_t)call->name;
    context->list_mode = call->type;
}

void on_end_list(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    struct object *list = context_obtain(ledger, context, KIND_LIST, context->list_name);
    if (!list)
        return;
    list_clear(ledger, &gl_part(list)->calls);
    gl_part(list)->calls = context->list_calls;
    context->list_calls = NULL;
    context->list_name = 0;
}

void on_list_base(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    context->list_base = (uint32_t)call->name;
}

void on_call_lists(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    if (context->list_depth == MAX_LIST_NESTING)
        return;
    context->list_depth++;
    for (int i = 0; i < call->count; i++) {
        uint32_t name = list_offset(call, i) + (call->type ? context->list_base : 0);
        struct object *list = context_find(context, KIND_LIST, name);
        struct listed_call *listed;
        if (list)
            DL_FOREACH (gl_part(list)->calls, listed)
                call_execute(ledger, context, &listed->call);
    }
    context->list_depth--;
}

void on_begin(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    context->in_primitive = !context->is_es;
}

void on_end(struct ledger *ledger, struct context *context, const struct gl_call *call)
{
    context->in_primitive = false;
}
