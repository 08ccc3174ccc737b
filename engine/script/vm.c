/* Creates the heap, counts its bytes, and turns exceptions into messages. */
#include "script/vm.h"

#include "core/memory.h"
#include "script/stack.h"

#include <stdarg.h>
#include <stddef.h>

duk_context *vm;

static struct {
    const char *path;
    size_t heap_bytes;
    struct script_stack thrown_at;
    bool failed;
    struct error failure;
} state;

/* Precedes each block. The size asked for, unlike malloc's own, is the same in every run. */
union block_header {
    size_t size;
    max_align_t alignment;
};

static void free_block(void *data, void *block)
{
    (void)data;
    if (!block)
        return;
    union block_header *header = (union block_header *)block - 1;
    state.heap_bytes -= header->size;
    free(header);
}

static void *resize_block(void *data, void *block, size_t size)
{
    if (size == 0) {
        free_block(data, block);
        return NULL;
    }
    union block_header *header = block ? (union block_header *)block - 1 : NULL;
    size_t old_size = header ? header->size : 0;
    header = realloc(header, sizeof(*header) + size);
    if (!header)
        return NULL;
    header->size = size;
    state.heap_bytes += size - old_size;
    return header + 1;
}

static void *allocate_block(void *data, size_t size)
{
    return resize_block(data, NULL, size);
}

static void die(void *data, const char *message)
{
    (void)data;
    fprintf(stderr, "plateau-engine: %s: %s\n", state.path, message);
    abort();
}

/* Any value can be thrown, and only an Error would carry its own line. */
static duk_ret_t note_throw(duk_context *context)
{
    (void)context;
    script_stack_read(&state.thrown_at);
    return 1;
}

void vm_init(const char *path)
{
    memset(&state, 0, sizeof(state));
    state.path = path;
    vm = memory_checked(duk_create_heap(allocate_block, resize_block, free_block, NULL, die));
    duk_push_global_object(vm);
    duk_get_prop_literal(vm, -1, "Duktape");
    duk_push_c_function(vm, note_throw, 1);
    duk_put_prop_literal(vm, -2, "errThrow");
    duk_pop(vm);
    /* Its coroutines and finalizers would undo what the bindings assume. */
    duk_del_prop_literal(vm, -1, "Duktape");
    duk_pop(vm);
}

void vm_finish(void)
{
    duk_context *context = vm;
    vm = NULL;
    duk_destroy_heap(context);
}

size_t vm_heap_bytes(void)
{
    return state.heap_bytes;
}

static duk_ret_t push_line_number(duk_context *context, void *data)
{
    (void)data;
    duk_get_prop_literal(context, -1, "lineNumber");
    return 1;
}

static void record_failure(void)
{
    const struct script_stack stack = state.thrown_at;
    int line = stack.count > 0 ? stack.frames[0].line : 0;
    bool in_compiler = stack.count == 0 && duk_is_syntax_error(vm, -1);
    if (in_compiler) {
        duk_dup_top(vm);
        duk_safe_call(vm, push_line_number, NULL, 1, 1);
        line = duk_get_int(vm, -1);
        duk_pop(vm);
    }
    struct error *failure = &state.failure;
    char place[16] = "";
    if (line > 0)
        snprintf(place, sizeof(place), ":%d", line);
    error_set(failure, "%s%s: %s%s", state.path, place, duk_safe_to_string(vm, -1),
              in_compiler ? "\n    Scripts are ECMAScript 5: no let, class, => or `templates`."
                          : "");
    for (int i = 0; i < stack.count && stack.count > 1; i++) {
        const struct script_frame *frame = &stack.frames[i];
        struct error head = *failure;
        error_set(failure, "%s\n    at %s (%s:%d)", head.message,
                  frame->function[0] ? frame->function : "<anonymous>", state.path, frame->line);
    }
    state.failed = true;
}

bool vm_protect(duk_safe_call_function function, void *data)
{
    if (state.failed)
        return false;
    duk_require_stack(vm, DUK_API_ENTRY_STACK);
    if (duk_safe_call(vm, function, data, 0, 1) != DUK_EXEC_SUCCESS && !state.failed)
        record_failure();
    duk_pop(vm);
    script_stack_expire();
    return !state.failed;
}

const struct error *vm_failure(void)
{
    return state.failed ? &state.failure : NULL;
}

void vm_throw(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    duk_push_error_object_va_raw(vm, DUK_ERR_ERROR, NULL, 0, format, arguments);
    va_end(arguments);
    duk_throw_raw(vm);
    abort();
}

void vm_check(bool succeeded, const struct error *error)
{
    if (!succeeded)
        vm_throw("%s", error->message);
}

void vm_put_hidden(duk_idx_t index, const char *key)
{
    index = duk_normalize_index(vm, index);
    duk_push_string(vm, key);
    duk_swap_top(vm, -2);
    duk_def_prop(vm, index, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_FORCE);
}
