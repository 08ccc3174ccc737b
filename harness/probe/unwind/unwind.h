/* unwind.h: steps through the calling thread's frames, and never reads where it may not.
 *
 * Hand-written assembly can have wrong unwind tables, as LuaJIT's exit from compiled code does.
 * Unwinders made for exceptions believe them, and crash. Here the stack just ends. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* By their numbers in DWARF. */
#if defined(__x86_64__)
enum { UNWIND_SP = 7, UNWIND_RETURN = 16, UNWIND_REGISTERS = 17 };
#else
enum { UNWIND_RETURN = 30, UNWIND_SP = 31, UNWIND_REGISTERS = 32 };
#endif

struct unwound {
    uintptr_t ip;
    uintptr_t registers[UNWIND_REGISTERS]; /* Only those that a call preserves mean anything. */
};

/* Visits the caller's frame, then its caller's, while `visit` returns true. Returns whether it came
 * to the thread's first function. */
bool unwind_each(bool (*visit)(const struct unwound *frame, void *data), void *data);

/* Call after unloading a library, whose addresses may be used again. */
void unwind_forget(void);

/* Whether an aligned word is there. It takes a system call. */
bool unwind_is_readable(uintptr_t address);
