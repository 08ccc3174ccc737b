/* runtime.h: what the probe may ask of a script's runtime. Private to this folder.
 *
 * None is linked with, or has its headers here: each is found among the program's own modules. */
#pragma once

#include "probe/modules.h"
#include "probe/runtimes/scripts.h"
#include "probe/sites.h"
#include "probe/stack.h"

struct runtime {
    const char *name;
    /* Given each module as it is loaded, until it returns true for the one that has the runtime. */
    bool (*adopt)(const struct link_map *module);

    /* Any of these may be NULL. None may wait for a lock that the program could hold. */

    /* Adds the running script's frames. Returns why that is not safe, or NULL. */
    const char *(*read_stack)(struct book_site *stack, struct occasion occasion);
    /* Collects garbage now or soon, and calls runtime_note_collection. False: ask again later. */
    bool (*collect)(struct occasion occasion);
    /* 0 if it cannot tell now. */
    int64_t (*heap_bytes)(struct occasion occasion);
};

extern const struct runtime reported_runtime, lua_runtime, python_runtime, java_runtime,
    qml_runtime;

/* `function` and `file` are texts. Returns whether there is room for another. */
bool runtime_add_frame(struct book_site *stack, uint32_t function, uint32_t file, int line);
void runtime_note_collection(const struct runtime *runtime);

/* Where the native stack first passes through the module, or 0 if it does not. */
static inline uint64_t occasion_position_in(struct occasion occasion, const struct link_map *module)
{
    return site_position_in(stack_walk(WALK_SITE, occasion.caller), module);
}

/* Sets the pointer to the module's export of the same name, and gives whether there is one. */
#define RUNTIME_FIND(module, api, name) \
    (((api).name = module_definition(module, #name).address) != NULL)
