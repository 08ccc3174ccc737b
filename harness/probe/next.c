/* next.c: see next.h. */
#include "probe/next.h"

#include <stddef.h>

void *_Atomic next_functions[NEXT_COUNT];

/* From the thread pointer to glibc's own variable for the message. 0: this glibc has none. */
static ptrdiff_t message_offset;

/* All at once, before the program can have a dlerror message: each look-up would free that. */
void next_resolve(void)
{
#define RESOLVE(name) next_functions[NEXT_##name] = real_dlsym(RTLD_NEXT, #name);
    HIDDEN_FUNCTIONS(RESOLVE)
}

dlsym_fn *next_dlsym(void)
{
    static dlsym_fn *_Atomic found;
    if (!found) {
        found = (dlsym_fn *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
        next_resolve();
    }
    return found;
}

void dlerror_init(void)
{
    char *message = dlvsym(RTLD_NEXT, "__libc_dlerror_result", "GLIBC_PRIVATE");
    message_offset = message ? message - (char *)__builtin_thread_pointer() : 0;
    dlerror();
}

static void *swap_message(void *message)
{
    void **place = (void **)((char *)__builtin_thread_pointer() + message_offset);
    void *before = message_offset ? *place : NULL;
    if (message_offset)
        *place = message;
    return before;
}

void *dlerror_set_aside(void)
{
    return swap_message(NULL);
}

void dlerror_put_back(void *message)
{
    /* The call after the one that returns a message frees it. */
    while (dlerror())
        continue;
    swap_message(message);
}

void *real_dlsym(void *handle, const char *name)
{
    /* Not a tail call, so that the probe is the caller. */
    void *volatile symbol = next_dlsym()(handle, name);
    return symbol;
}
