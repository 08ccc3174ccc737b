/* rebind.c: see rebind.h. */
#include "probe/rebind.h"

#include "probe/hooks.h"
#include "probe/modules.h"
#include "probe/next.h"
#include "probe/runtimes/scripts.h"

#include <sys/mman.h>

#if defined(__x86_64__)
enum { JUMP_SLOT = R_X86_64_JUMP_SLOT, GLOBAL_DATA = R_X86_64_GLOB_DAT, POINTER = R_X86_64_64 };
#else
enum {
    JUMP_SLOT = R_AARCH64_JUMP_SLOT,
    GLOBAL_DATA = R_AARCH64_GLOB_DAT,
    POINTER = R_AARCH64_ABS64
};
#endif

enum { MAX_EXPECTED = 64 };

static _Atomic unsigned expected[MAX_EXPECTED]; /* Hashes of file names, made odd. */
static _Atomic unsigned opened;
static const struct link_map *deep_root; /* If the latest dlopen was deep. Under ld.so's lock. */

struct reference {
    const ElfW(Sym) * symbol;
    const char *name;
    void *bound;
};

/* How to rebind: for a deeply bound library, or else for the modules that came with `first`. */
struct scope {
    void *deep_handle;
    const struct link_map *first;
};

/* dlsym cannot search a plug-in's scope yet: getting its handle would run its constructors. */
static struct definition find_from(const struct link_map *module, const char *name)
{
    struct definition found = {0};
    for (const struct link_map *own = module_at(hooks); module && !found.address;
         module = module->l_next)
        if (module != own)
            found = module_definition(module, name);
    return found;
}

/* What the reference would be without the probe, if the wrapper is no stand-in for that. */
static void *without_probe(const struct reference *reference, const struct link_map *first)
{
    const struct hook *hook = hook_find(reference->name);
    if (!hook || reference->bound != hook->wrappers[0])
        return reference->bound;
    unsigned char info = reference->symbol->st_info;
    bool is_weak = ELF64_ST_BIND(info) == STB_WEAK;
    if (ELF64_ST_TYPE(info) == STT_FUNC && !is_weak)
        return reference->bound;

    const struct link_map *global = module_at(real_dlsym(RTLD_NEXT, reference->name));
    struct definition real = find_from(global ? global : first, reference->name);
    if (!real.address)
        real = find_from(module_first(), reference->name);
    return real.is_variable || (is_weak && !real.address) ? real.address : reference->bound;
}

/* The probe's stand-in for what a deeply bound library has, if it needs one. */
static void *with_probe(const struct reference *reference, void *handle)
{
    void *ours = real_dlsym(RTLD_DEFAULT, reference->name);
    if (module_at(ours) != module_at(hooks))
        return reference->bound;
    void *theirs = real_dlsym(handle, reference->name);
    if (module_role(module_at(theirs)) == ROLE_DRIVER)
        return hook_wrap(reference->name, theirs);
    return !hook_find(reference->name) && theirs == real_dlsym(RTLD_NEXT, reference->name)
               ? ours
               : reference->bound;
}

static void rebind_table(const struct link_map *module, struct scope scope, ElfW(Sxword) table_tag,
                         ElfW(Sxword) size_tag, size_t first)
{
    const ElfW(Rela) *relocations = (const void *)module_dynamic(module, table_tag);
    const ElfW(Sym) *symbols = (const void *)module_dynamic(module, DT_SYMTAB);
    const char *names = (const char *)module_dynamic(module, DT_STRTAB);
    size_t count = module_dynamic(module, size_tag) / sizeof(*relocations);
    uintptr_t page = (uintptr_t)getpagesize();

    for (const ElfW(Rela) *at = relocations + first; at < relocations + count; at++) {
        uint64_t type = ELF64_R_TYPE(at->r_info);
        if (type != JUMP_SLOT && type != GLOBAL_DATA && type != POINTER)
            continue;
        char **slot = (char **)(module->l_addr + at->r_offset);
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(at->r_info)];
        struct reference reference = {symbol, names + symbol->st_name, *slot - at->r_addend};
        char *target = scope.deep_handle ? with_probe(&reference, scope.deep_handle)
                                         : without_probe(&reference, scope.first);
        if (target != reference.bound &&
            mprotect((void *)((uintptr_t)slot & -page), page, PROT_READ | PROT_WRITE) == 0)
            *slot = target + at->r_addend;
    }
}

static void rebind_module(const struct link_map *module, struct scope scope)
{
    if (module_role(module) != ROLE_PROGRAM)
        return;
    int saved_errno = errno;
    void *pending = dlerror_set_aside();
    rebind_table(module, scope, DT_RELA, DT_RELASZ, module_dynamic(module, DT_RELACOUNT));
    if (scope.deep_handle)
        rebind_table(module, scope, DT_JMPREL, DT_PLTRELSZ, 0);
    dlerror_put_back(pending);
    errno = saved_errno;
}

static unsigned hash_file_name(const char *path)
{
    const char *name = basename(path);
    return table_hash(name, strlen(name)) | 1;
}

void rebind_expect_deep(const char *path)
{
    expected[opened++ % MAX_EXPECTED] = hash_file_name(path);
}

static _Atomic unsigned *find_expected(const struct link_map *module)
{
    unsigned hash = opened ? hash_file_name(module->l_name) : 0;
    for (int i = 0; hash && i < MAX_EXPECTED; i++)
        if (expected[i] == hash)
            return &expected[i];
    return NULL;
}

/* The libraries that a module brought along follow it in the list. */
void rebind_if_expected(void *handle)
{
    struct link_map *module;
    _Atomic unsigned *entry =
        opened && dlinfo(handle, RTLD_DI_LINKMAP, &module) == 0 ? find_expected(module) : NULL;
    if (entry && atomic_exchange(entry, 0))
        for (; module; module = module->l_next)
            rebind_module(module, (struct scope){.deep_handle = handle});
}

void rebind_loaded(void)
{
    static unsigned long long seen;
    unsigned long long fresh = module_counts().loads - seen;
    if (fresh == 0)
        return;
    seen += fresh;
    const struct link_map *first = module_first();
    while (first->l_next)
        first = first->l_next;
    while (--fresh > 0 && first->l_prev)
        first = first->l_prev;

    deep_root = NULL;
    for (const struct link_map *module = first; module; module = module->l_next) {
        rebind_module(module, (struct scope){.first = first});
        scripts_adopt(module);
        deep_root = !deep_root && find_expected(module) ? module : deep_root;
    }
}

/* The profiler's hook. Each module's _init calls it if it exists (glibc's crti.S): after all that
 * is being loaded has been relocated, before the module's constructors, and under ld.so's lock. */
EXPORT void __gmon_start__(void); /* NOLINT(*-reserved-identifier,cert-dcl*) */
EXPORT void __gmon_start__(void)
{
    rebind_loaded();
    /* One at a time, since the driver that it is bound to has to be initialised by then. To glibc,
     * a handle is a link map. */
    const struct link_map *caller = module_at(__builtin_return_address(0));
    for (const struct link_map *module = caller; deep_root && module; module = module->l_prev)
        if (module == deep_root)
            rebind_module(caller, (struct scope){.deep_handle = (void *)module});
}
