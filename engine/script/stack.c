/* Reads Duktape's call stack. */
#include "script/stack.h"

#include "script/vm.h"

#include <plateau.h>
#include <stdlib.h>
#include <string.h>

static struct script_stack reported;
static bool is_current;
static char *reported_path;

static duk_ret_t read_frames(duk_context *context, void *data)
{
    struct script_stack *stack = data;
    duk_require_stack(context, 4);
    /* Level -1 is the native function that is asking, and each look is dear. */
    for (int level = -2; stack->count < SCRIPT_STACK_DEPTH; level--) {
        duk_inspect_callstack_entry(context, level);
        if (duk_is_undefined(context, -1))
            break;
        duk_get_prop_literal(context, -1, "lineNumber");
        int line = duk_get_int(context, -1);
        duk_pop(context);
        if (line > 0) {
            duk_get_prop_literal(context, -1, "function");
            duk_get_prop_literal(context, -1, "name");
            struct script_frame *frame = &stack->frames[stack->count++];
            frame->line = line;
            *stpncpy(frame->function, duk_get_string_default(context, -1, ""),
                     sizeof(frame->function) - 1) = '\0';
            duk_pop_2(context);
        }
        duk_pop(context);
    }
    return 0;
}

void script_stack_read(struct script_stack *stack)
{
    stack->count = 0;
    if (vm)
        duk_safe_call(vm, read_frames, stack, 0, 0);
}

static int give_frames(struct plateau_frame *frames, int capacity, void *data)
{
    (void)data;
    int count = reported.count < capacity ? reported.count : capacity;
    for (int i = 0; i < count; i++) {
        const struct script_frame *frame = &reported.frames[i];
        frames[i] = (struct plateau_frame){frame->function[0] ? frame->function : NULL,
                                           reported_path, frame->line};
    }
    return count;
}

void script_stack_start_reports(const char *path)
{
    reported_path = realpath(path, NULL);
    plateau_script_stack(give_frames, NULL);
}

void script_stack_stop_reports(void)
{
    plateau_script_stack(NULL, NULL);
    free(reported_path);
    reported_path = NULL;
}

void script_stack_refresh(void)
{
    if (!is_current)
        script_stack_read(&reported);
    is_current = true;
}

void script_stack_expire(void)
{
    is_current = false;
}
