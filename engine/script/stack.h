/* stack.h: the script's call stack, for error messages and for plateau. */
#pragma once

enum { SCRIPT_STACK_DEPTH = 12 };

struct script_frame {
    char function[64]; /* Empty: anonymous. */
    int line;
};

/* Innermost first, without native functions. */
struct script_stack {
    struct script_frame frames[SCRIPT_STACK_DEPTH];
    int count;
};

void script_stack_read(struct script_stack *stack);

/* Starts to give plateau script frames in that file. */
void script_stack_start_reports(const char *path);
void script_stack_stop_reports(void);
/* Takes the stack that plateau gets from now on. plateau may ask from within any GL call or malloc,
 * where Duktape must not be entered, so the engine takes it just before each report instead. */
void script_stack_refresh(void);
/* Call it whenever the script may have moved on. Until then, one look at its stack serves. */
void script_stack_expire(void);
