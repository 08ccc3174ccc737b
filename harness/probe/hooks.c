/* hooks.c: hands out wrappers, whichever way the program looks a function up. */
#include "probe/hooks.h"

#include "probe/modules.h"
#include "probe/next.h"
#include "probe/rebind.h"
#include "probe/runtimes/scripts.h"
#include "probe/stack.h"
#include "probe/vulkan/drivers.h"

#include <errno.h>
#include <stdlib.h>

static int compare_name(const void *name, const void *hook)
{
    return strcmp(name, ((const struct hook *)hook)->name);
}

const struct hook *hook_find(const char *name)
{
    /* Sanitizers look symbols up before their own strcmp works. */
    bool may_be_ours = (name[0] == 'g' && name[1] == 'l') || (name[0] == 'e' && name[1] == 'g') ||
                       (name[0] == 'O' && name[1] == 'S');
    return may_be_ours ? bsearch(name, hooks, hook_count, sizeof(*hooks), compare_name) : NULL;
}

/* A plug-in that was opened with RTLD_LOCAL keeps its GL library out of RTLD_NEXT's sight. */
static void *find_in_local_libraries(const char *name)
{
    static const char *const libraries[] = {
        "libOSMesa.so.8", "libGL.so.1",  "libOpenGL.so.0", "libGLESv2.so.2", "libGLESv1_CM.so.1",
        "libEGL.so.1",    "libGLX.so.0", "libGLESv2.so",   "libEGL.so",
    };
    /* OSMesa has GL functions of its own, which serve only its contexts. */
    bool wants_osmesa = name[0] == 'O' || (self.context && self.api == API_OSMESA);
    void *function = NULL;
    for (size_t i = !wants_osmesa; !function && i < sizeof(libraries) / sizeof(*libraries); i++) {
        void *library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
        if (library) {
            function = real_dlsym(library, name);
            dlclose(library);
        }
    }
    return function;
}

static void describe_route(struct route *route, void *function)
{
    const struct link_map *module = module_at(function);
    module_pin(module);
    route->foreign = module && module_role(module) == ROLE_PROGRAM;
}

void *hook_resolve(const struct hook *hook)
{
    struct route *route = &routes[hook - hooks][0];
    if (route->real)
        return route->real;
    int saved_errno = errno;
    void *pending = dlerror_set_aside();
    void *function = real_dlsym(RTLD_NEXT, hook->name);
    if (!function)
        function = find_in_local_libraries(hook->name);
    /* A program can hold the address of a wrapper that no library has a function for. */
    if (!function && self.context && context_driver(self.context)->find)
        function = context_driver(self.context)->find(hook->name);
    if (function == hook->wrappers[0])
        function = NULL;
    describe_route(route, function);
    route->passive = module_role(module_at(function)) == ROLE_TRANSLATOR;
    route->real = function;
    dlerror_put_back(pending);

    errno = saved_errno;
    return function;
}

void *hook_wrap(const char *name, void *function)
{
    const struct hook *hook = function ? hook_find(name) : NULL;
    if (!hook || module_role(module_at(function)) == ROLE_LOADER)
        return function;
    for (int i = 1; i < ROUTES; i++) {
        void *known = NULL;
        struct route *route = &routes[hook - hooks][i];
        if (atomic_compare_exchange_strong(&route->real, &known, function))
            describe_route(route, function);
        if (!known || known == function)
            return hook->wrappers[i];
    }
    if (probe.book)
        probe_report(TROUBLE_TOO_MANY_LIBRARIES);
    return function;
}

/* What RTLD_NEXT would give a library, if that is the driver's. The real dlsym cannot be asked,
 * since it would search from the probe. */
__attribute__((noinline)) static void *look_past(const struct hook *hook, void *caller)
{
    const struct link_map *start = module_at(caller);
    void *symbol = NULL;
    for (const struct link_map *module = start ? start->l_next : NULL; module && !symbol;
         module = module->l_next) {
        symbol = module_symbol(module, hook->name);
        symbol = module_at(symbol) == module ? symbol : NULL;
    }
    if (!symbol)
        symbol = module_symbol(start, hook->name);
    return module_role(module_at(symbol)) == ROLE_DRIVER ? hook_wrap(hook->name, symbol) : NULL;
}

__attribute__((noinline)) static void *look_up(void *handle, const struct hook *hook, void *caller)
{
    void *symbol = real_dlsym(handle, hook->name);
    /* Some programs test for GL this way, so the exported wrapper must not answer for it. */
    if (symbol == hook->wrappers[0] && !real_dlsym(RTLD_NEXT, hook->name)) {
        symbol = handle == RTLD_DEFAULT ? module_symbol(module_at(caller), hook->name) : NULL;
        if (!symbol)
            return real_dlsym(RTLD_NEXT, hook->name); /* Fails again, to set dlerror. */
    }
    return module_role(module_at(symbol)) == ROLE_DRIVER ? hook_wrap(hook->name, symbol) : symbol;
}

/* This and dlopen must end in tail calls: ld.so searches from whoever called it. */
EXPORT void *dlsym(void *handle, const char *name)
{
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT)
        rebind_if_expected(handle);
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT && drivers_watch_name(name))
        return drivers_watch(real_dlsym(handle, name));
    const struct hook *hook = hook_find(name);
    if (hook && handle != RTLD_NEXT)
        return look_up(handle, hook, __builtin_return_address(0));
    void *wrapper = hook ? look_past(hook, __builtin_return_address(0)) : NULL;
    if (wrapper)
        return wrapper;
    return next_dlsym()(handle, name);
}

EXPORT void *dlopen(const char *path, int flags)
{
    if (path && flags & RTLD_DEEPBIND && !(flags & RTLD_NOLOAD))
        rebind_expect_deep(path);
    return NEXT(dlopen)(path, flags);
}

EXPORT int dlclose(void *handle)
{
    static _Atomic unsigned long long seen;
    int result = NEXT(dlclose)(handle);
    unsigned long long unloads = module_counts().unloads;
    if (atomic_exchange(&seen, unloads) != unloads) {
        stack_forget();
        scripts_forget_unloaded();
    }
    return result;
}
