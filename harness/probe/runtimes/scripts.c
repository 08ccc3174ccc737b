/* scripts.c: see scripts.h. */
#include "probe/runtimes/runtime.h"

#include <errno.h>

/* Where one is embedded in another, the inner one comes first. */
static struct slot {
    const struct runtime *runtime;
    atomic_bool is_loaded;
    const void *dynamic_section; /* Its module's. */
    _Atomic uint32_t served;     /* The last request for a collection that it took. */
} slots[] = {
    {.runtime = &reported_runtime, .is_loaded = true},
    {.runtime = &lua_runtime},
    {.runtime = &python_runtime},
    {.runtime = &java_runtime},
    {.runtime = &qml_runtime},
};

static struct slot *const slots_end = slots + sizeof(slots) / sizeof(*slots);

atomic_bool scripts_have_runtime;

void scripts_adopt(const struct link_map *module)
{
    for (struct slot *slot = slots; slot < slots_end; slot++)
        if (!slot->is_loaded && slot->runtime->adopt(module)) {
            slot->dynamic_section = module->l_ld;
            slot->is_loaded = true;
            scripts_have_runtime = true;
        }
}

void scripts_forget_unloaded(void)
{
    for (struct slot *slot = slots; slot < slots_end; slot++)
        if (slot->dynamic_section && !module_at(slot->dynamic_section))
            slot->is_loaded = false;
}

bool runtime_add_frame(struct book_site *stack, uint32_t function, uint32_t file, int line)
{
    stack->frames[stack->count++] = (struct book_frame){file, function, line > 0 ? line : 0};
    return stack->count < BOOK_SITE_FRAMES;
}

void runtime_note_collection(const struct runtime *runtime)
{
    if (!probe.book)
        return;
    bool was_inside = self.inside;
    self.inside = true;
    probe.book->collector = string_intern(runtime->name);
    self.inside = was_inside;
    probe.book->collections++;
}

static void measure(struct occasion occasion)
{
    for (struct slot *slot = slots; slot < slots_end; slot++) {
        int64_t bytes =
            slot->is_loaded && slot->runtime->heap_bytes ? slot->runtime->heap_bytes(occasion) : 0;
        if (bytes > 0) {
            probe.book->script_heap_bytes = bytes;
            return;
        }
    }
}

/* Finalizers are the program's code, so this thread is not inside the probe meanwhile. */
static void collect(struct occasion occasion)
{
    uint32_t request = probe.control->collection;
    bool was_inside = self.inside;
    for (struct slot *slot = slots; slot < slots_end; slot++) {
        uint32_t served = slot->served;
        if (served == request || !slot->is_loaded || !slot->runtime->collect)
            continue;
        slot->served = request;
        self.inside = was_inside && occasion.kind != OCCASION_PAUSE;
        if (!slot->runtime->collect(occasion))
            slot->served = served;
    }
    self.inside = was_inside;
}

uint32_t scripts_site(struct occasion occasion)
{
    int saved_errno = errno;
    bool was_inside = self.inside;
    self.inside = true;
    struct book_site stack;
    stack.count = 0;
    const char *excuse = NULL;
    for (struct slot *slot = slots; slot < slots_end; slot++) {
        if (stack.count > 0 || !slot->is_loaded || !slot->runtime->read_stack)
            continue;
        const char *own = slot->runtime->read_stack(&stack, occasion);
        excuse = excuse ? excuse : own;
    }
    bool is_read = stack.count > 0;
    if (!is_read && excuse)
        runtime_add_frame(&stack, string_intern(excuse), 0, FRAME_EXCUSE);
    uint32_t site = stack.count ? site_store(&stack) : 0;

    /* A host that pauses outside its script is served here, once in each cycle. */
    static _Atomic uint32_t measured_cycles;
    if (is_read && occasion.kind == OCCASION_CALL && scripts_have_runtime) {
        if (atomic_exchange(&measured_cycles, book_cycle(probe.book) + 1) <= book_cycle(probe.book))
            measure(occasion);
        collect(occasion);
    }
    self.inside = was_inside;
    errno = saved_errno;
    return site;
}

/* A native stack that has no script's never gets one, and most allocations have such a stack. */
uint32_t scripts_refine(uint32_t group, struct caller caller)
{
    static _Atomic uint16_t settled[BOOK_BLOCK_GROUPS];
    if (!scripts_have_runtime || !probe.active)
        return group;
    if (settled[group])
        return settled[group];
    uint32_t script = scripts_site((struct occasion){
        OCCASION_ALLOCATION, caller, probe.book->block_kinds[group] == KIND_MAPPING});
    self.inside = true;
    uint32_t finer =
        block_group_of(probe.book->block_kinds[group], probe.book->block_sites[group], script);
    self.inside = false;
    const struct book_site *stack = (const void *)(probe.book->sites + script);
    if (book_cycle(probe.book) > 0 && (!script || stack->frames[0].position == FRAME_EXCUSE))
        settled[group] = finer;
    return finer;
}

void scripts_measure(struct caller caller)
{
    if (!scripts_have_runtime || !probe.active)
        return;
    int saved_errno = errno;
    bool was_inside = self.inside;
    self.inside = true;
    probe.book->has_runtime = true;
    measure((struct occasion){OCCASION_PAUSE, caller, false});
    self.inside = was_inside;
    errno = saved_errno;
}

void scripts_collect(struct caller caller)
{
    if (!scripts_have_runtime || !probe.active)
        return;
    int saved_errno = errno;
    collect((struct occasion){OCCASION_PAUSE, caller, false});
    errno = saved_errno;
}
