/* rebind.c: see rebind.h. */
#include "probe/rebind.h"

#include "probe/hooks.h"
#include "probe/modules.h"
#include "probe/next.h"

#include <sys/mman.h>

#if defined(__x86_64__)
enum { JUMP_SLOT = R_X86_64_JUMP_SLOT, GLOBAL_DATA = R_X86_64_GLOB_DAT };
#else
enum { JUMP_SLOT = R_AARCH64_JUMP_SLOT, GLOBAL_DATA = R_AARCH64_GLOB_DAT };
#endif

enum { MAX_EXPECTED = 64, EXPECTED = 1, DEEP = 2 };

static _Atomic unsigned expected[MAX_EXPECTED]; /* Hashes of file names, with those two bits. */
static _Atomic unsigned opened;

struct reference {
    const struct link_map *module;
    const ElfW(Sym) * symbol;
    const char *name;
    void *bound;
};

/* What the reference would be without the probe, if the wrapper is no stand-in for that. */
static void *without_probe(const struct reference *reference)
{
    const struct hook *hook = hook_find(reference->name);
    bool is_variable = ELF64_ST_TYPE(reference->symbol->st_info) == STT_OBJECT;
    if (!hook || reference->bound != hook->wrappers[0] ||
        (!is_variable && ELF64_ST_BIND(reference->symbol->st_info) != STB_WEAK))
        return reference->bound;
    void *real = real_dlsym(RTLD_NEXT, reference->name);
    if (!real)
        real = module_symbol(reference->module, reference->name);
    dlerror();
    return is_variable || !real ? real : reference->bound;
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

static void rebind_table(const struct link_map *module, void *deep_handle, ElfW(Sxword) table_tag,
                         ElfW(Sxword) size_tag, size_t first)
{
    const ElfW(Rela) *relocations = (const void *)module_dynamic(module, table_tag);
    const ElfW(Sym) *symbols = (const void *)module_dynamic(module, DT_SYMTAB);
    const char *names = (const char *)module_dynamic(module, DT_STRTAB);
    size_t count = module_dynamic(module, size_tag) / sizeof(*relocations);
    uintptr_t page = (uintptr_t)getpagesize();

    for (size_t i = first; i < count; i++) {
        uint64_t type = ELF64_R_TYPE(relocations[i].r_info);
        if (type != JUMP_SLOT && type != GLOBAL_DATA)
            continue;
        void **slot = (void **)(module->l_addr + relocations[i].r_offset);
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        struct reference reference = {module, symbol, names + symbol->st_name, *slot};
        void *target =
            deep_handle ? with_probe(&reference, deep_handle) : without_probe(&reference);
        if (target != reference.bound &&
            mprotect((void *)((uintptr_t)slot & -page), page, PROT_READ | PROT_WRITE) == 0)
            *slot = target;
    }
}

static void rebind_module(const struct link_map *module, void *deep_handle)
{
    if (module_role(module) != ROLE_PROGRAM)
        return;
    rebind_table(module, deep_handle, DT_RELA, DT_RELASZ, module_dynamic(module, DT_RELACOUNT));
    if (deep_handle)
        rebind_table(module, deep_handle, DT_JMPREL, DT_PLTRELSZ, 0);
}

/* The libraries that a module brought along follow it in the list. */
static void rebind_from(const struct link_map *module, void *deep_handle)
{
    for (; module; module = module->l_next)
        rebind_module(module, deep_handle);
}

void rebind_loaded(void)
{
    const struct link_map *first = module_at(hooks);
    while (first->l_prev)
        first = first->l_prev;
    rebind_from(first, NULL);
}

static unsigned hash_file_name(const char *path)
{
    const char *name = basename(path);
    return table_hash(name, strlen(name)) << 2 | EXPECTED;
}

void rebind_expect(const char *path, bool is_deep)
{

    expected[opened++ % MAX_EXPECTED] = hash_file_name(path) | (is_deep ? DEEP : 0);
}

void rebind_if_expected(void *handle)
{
    struct link_map *module;
    if (!opened || dlinfo(handle, RTLD_DI_LINKMAP, &module) != 0)
        return;
    unsigned hash = hash_file_name(module->l_name);
    for (int i = 0; i < MAX_EXPECTED; i++) {
        unsigned entry = expected[i];
        if ((entry & ~DEEP) != hash || !atomic_compare_exchange_strong(&expected[i], &entry, 0))
            continue;
        /* The list is walked without ld.so's lock, so only where nothing less will do. */
        if (entry & DEEP)
            rebind_from(module, handle);
        else
            rebind_module(module, NULL);
    }
}
