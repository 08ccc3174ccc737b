/* qml.c: the JavaScript engine of Qt 5 and 6, whose garbage keeps much of a closed page's heap.
 *
 * Qt tells a tool of each QObject as it is made, before its own class's constructor has run. So an
 * engine shows by its table of virtual functions when the next one is made. */
#include "probe/runtimes/runtime.h"

enum { HOOK_ADD = 3, HOOK_REMOVE = 4, VTABLE_HEADER = 2 }; /* As in qhooks_p.h. */

typedef void hook_fn(void *object);

static void (*collect_garbage)(void *engine);
static const void *qml_table, *js_table, *object_table;
static hook_fn *next_add, *next_remove;

static void *main_thread;
static void *_Atomic newest, *_Atomic engine;

static const void *table_of(const void *object)
{
    return *(void *const *const *)object - VTABLE_HEADER;
}

static void on_add(void *object)
{
    if (__builtin_thread_pointer() == main_thread) {
        void *previous = atomic_exchange(&newest, object);
        if (previous && !engine &&
            (table_of(previous) == qml_table || table_of(previous) == js_table))
            engine = previous;
    }
    if (next_add)
        next_add(object);
}

static void on_remove(void *object)
{
    if (newest == object)
        newest = NULL;
    if (engine == object)
        engine = NULL;
    if (next_remove)
        next_remove(object);
}

static bool adopt(const struct link_map *module)
{
    collect_garbage = module_definition(module, "_ZN9QJSEngine14collectGarbageEv").address;
    const struct link_map *core = collect_garbage ? module_first() : NULL;
    hook_fn **hooks = NULL;
    while (core && !(hooks = module_definition(core, "qtHookData").address))
        core = core->l_next;
    if (!hooks)
        return false;
    qml_table = module_definition(module, "_ZTV10QQmlEngine").address;
    js_table = module_definition(module, "_ZTV9QJSEngine").address;
    object_table = module_definition(core, "_ZTV7QObject").address;
    main_thread = __builtin_thread_pointer();
    if (hooks[HOOK_ADD] != on_add) {
        next_add = hooks[HOOK_ADD];
        next_remove = hooks[HOOK_REMOVE];
    }
    hooks[HOOK_ADD] = on_add;
    hooks[HOOK_REMOVE] = on_remove;
    return true;
}

static bool collect(struct occasion occasion)
{
    /* An engine that is being destroyed has a base class's table by the time its heap goes. */
    if (occasion.kind != OCCASION_PAUSE || __builtin_thread_pointer() != main_thread || !engine ||
        table_of(engine) == js_table || table_of(engine) == object_table)
        return false;
    collect_garbage(engine);
    runtime_note_collection(&qml_runtime);
    return true;
}

const struct runtime qml_runtime = {"QML", adopt, NULL, collect, NULL};
