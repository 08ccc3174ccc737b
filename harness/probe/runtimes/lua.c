/* lua.c: Lua 5.1 to 5.4, and LuaJIT.
 *
 * Nothing says which coroutine is running, and one that was seen earlier may have been collected.
 * But the interpreter needs it again when a C function returns, so it is in a saved register. */
#include "probe/runtimes/runtime.h"
#include "probe/unwind/unwind.h"

enum { GC_COLLECT = 2, GC_KIB = 3, GC_REST = 4, GC_IS_RUNNING = 9, MASK_COUNT = 8, CALL_SITES = 4 };

/* How a lua_Debug starts. */
struct debug {
    int event;
    const char *name, *name_kind, *what, *source;
    int line, unused, line_54; /* Lua 5.4 has the source's length first. */
    char rest[256];
};

typedef void hook_fn(void *state, struct debug *debug);

static struct {
    int (*lua_getstack)(void *state, int level, struct debug *debug);
    int (*lua_getinfo)(void *state, const char *what, struct debug *debug);
    int (*lua_gc)(void *state, int what, ...);
    void (*lua_sethook)(void *state, hook_fn *hook, int mask, int count);
    hook_fn *(*lua_gethook)(void *state);
} api;

static const struct link_map *lua;
static bool is_54, is_jit;
/* Where the interpreter has been seen to call a C function. From anywhere else, it is allocating
 * for itself, and its stack may be on the move. */
static _Atomic uint64_t call_sites[CALL_SITES];

static bool adopt(const struct link_map *module)
{
    if (!RUNTIME_FIND(module, api, lua_getstack))
        return false;
    lua = module;
    is_54 = module_definition(module, "lua_newuserdatauv").address;
    is_jit = module_definition(module, "luaJIT_setmode").address;
    /* Lua 5.5 has given the collector's commands other numbers. */
    return !module_definition(module, "lua_pushexternalstring").address &&
           RUNTIME_FIND(module, api, lua_getinfo) && RUNTIME_FIND(module, api, lua_gc) &&
           RUNTIME_FIND(module, api, lua_sethook) && RUNTIME_FIND(module, api, lua_gethook);
}

static bool is_readable(const char *address)
{
    return unwind_is_readable((uintptr_t)address);
}

static bool has_tag_of_thread(const char *object)
{
    return is_jit ? object[9] == 6 : object[8] == 8;
}

/* Every state points to the global one, just before which lies the main state, which does too. */
static bool is_state(const char *object)
{
    enum { FIRST_FIELD = 16, LAST_FIELD = 32, STATE_BYTES = 256 };
    if (!is_readable(object) || !is_readable(object + LAST_FIELD) || !has_tag_of_thread(object))
        return false;
    for (int field = FIRST_FIELD; field <= LAST_FIELD; field += sizeof(void *)) {
        const char *global = *(char *const *)(object + field);
        for (int before = 2 * LAST_FIELD; before <= STATE_BYTES; before += sizeof(void *)) {
            const char *main = global - before;
            bool is_new_page = before == 2 * LAST_FIELD || (uintptr_t)main % 4096 == 4096 - 8;
            if (is_new_page && !(is_readable(main) && is_readable(main + LAST_FIELD)))
                break;
            if (has_tag_of_thread(main) && *(char *const *)(main + field) == global)
                return true;
        }
    }
    return false;
}

static bool search_frame(const struct unwound *frame, void *found)
{
#if defined(__x86_64__)
    static const int saved_registers[] = {6, 3, 12, 13, 14, 15};
#else
    static const int saved_registers[] = {23, 19, 20, 21, 22, 24, 25, 26, 27, 28};
#endif
    if (module_at((const void *)(frame->ip - 1)) != lua)
        return true;
    for (size_t i = 0; i < sizeof(saved_registers) / sizeof(*saved_registers); i++) {
        char *value = (char *)frame->registers[saved_registers[i]];
        if (is_state(value)) {
            *(void **)found = value;
            return false;
        }
    }
    return true;
}

static bool is_call_site(uint64_t position, struct occasion occasion)
{
    bool is_known = occasion.kind != OCCASION_ALLOCATION;
    for (int i = 0; i < CALL_SITES; i++) {
        if (is_known)
            atomic_compare_exchange_strong(&call_sites[i], &(uint64_t){0}, position);
        if (call_sites[i] == position)
            return true;
    }
    return is_known;
}

/* NULL unless this thread is in a C function that Lua has called. */
static void *find_state(struct occasion occasion, const char **excuse)
{
    uint64_t position = occasion_position_in(occasion, lua);
    if (!position)
        return NULL;
    *excuse = "Lua was allocating for itself, when its stack cannot be read";
    if (!is_call_site(position, occasion))
        return NULL;
    *excuse = "the running Lua state was not found";
    void *state = NULL;
    unwind_each(search_frame, &state);
    return state;
}

static uint32_t intern_source(const char *source)
{
    /* Any other is the very text of the chunk. */
    return string_intern(*source == '@' || *source == '=' ? source + 1 : "[string]");
}

static const char *read_stack(struct book_site *stack, struct occasion occasion)
{
    const char *excuse = NULL;
    void *state = find_state(occasion, &excuse);
    if (!state && !excuse && is_jit && !module_at((const void *)occasion.caller.ip))
        return "the call came from code that LuaJIT has compiled; jit.off() shows it";
    if (!state)
        return excuse;
    struct debug debug;
    for (int level = 0; api.lua_getstack(state, level, &debug); level++) {
        api.lua_getinfo(state, "Sln", &debug);
        int line = is_54 ? debug.line_54 : debug.line;
        const char *name = debug.name ? debug.name : *debug.what == 'm' ? "main chunk" : NULL;
        if ((line > 0 || name) &&
            !runtime_add_frame(stack, string_intern(name), intern_source(debug.source), line))
            break;
    }
    return NULL;
}

static void collect_now(void *state, struct debug *unused)
{
    api.lua_sethook(state, NULL, 0, 0);
    api.lua_gc(state, GC_COLLECT, 0);
    runtime_note_collection(&lua_runtime);
}

/* At the next instruction, since the C function may hold pointers into the stack. A collector that
 * the script has stopped is left so, as is a debugger's hook. */
static bool collect(struct occasion occasion)
{
    void *state = find_state(occasion, &(const char *){NULL});
    if (state && !api.lua_gethook(state) && api.lua_gc(state, GC_IS_RUNNING, 0) != 0)
        api.lua_sethook(state, collect_now, MASK_COUNT, 1);
    return state;
}

static int64_t heap_bytes(struct occasion occasion)
{
    void *state = find_state(occasion, &(const char *){NULL});
    return state ? api.lua_gc(state, GC_KIB, 0) * 1024L + api.lua_gc(state, GC_REST, 0) : 0;
}

const struct runtime lua_runtime = {"Lua", adopt, read_stack, collect, heap_bytes};
