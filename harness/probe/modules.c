/* modules.c: see modules.h. */
#include "probe/modules.h"

#include "probe/next.h"

#include <string.h>

/* By how the library's name starts. A '$' stands for its end. */
static const struct {
    const char *prefix;
    enum module_role role;
} roles[] = {
    {"libEGL.so$", ROLE_TRANSLATOR}, {"libGLESv2.so$", ROLE_TRANSLATOR},

    {"libEGL.", ROLE_DRIVER},        {"libEGL_", ROLE_DRIVER},
    {"libGL.", ROLE_DRIVER},         {"libGLX.", ROLE_DRIVER},
    {"libGLX_", ROLE_DRIVER},        {"libGLESv1_CM", ROLE_DRIVER},
    {"libGLESv2", ROLE_DRIVER},      {"libOpenGL.", ROLE_DRIVER},
    {"libGLdispatch.", ROLE_DRIVER}, {"libOSMesa", ROLE_DRIVER},
    {"libglapi.", ROLE_DRIVER},      {"libgallium", ROLE_DRIVER},
    {"libdril_", ROLE_DRIVER},       {"libLLVM", ROLE_DRIVER},
    {"libz3.", ROLE_DRIVER},         {"libdrm.", ROLE_DRIVER},
    {"libdrm_", ROLE_DRIVER},        {"libgbm.", ROLE_DRIVER},
    {"libnvidia-", ROLE_DRIVER},     {"libmali.", ROLE_DRIVER},
    {"libvulkan_", ROLE_DRIVER},     {"libvulkan.", ROLE_DRIVER},
    {"libVkLayer_", ROLE_DRIVER},    {"libvk_swiftshader.", ROLE_DRIVER},

    {"libc.so", ROLE_RUNTIME},       {"libstdc++.", ROLE_RUNTIME},
    {"libc++", ROLE_RUNTIME},        {"libgcc_s.", ROLE_RUNTIME},
    {"libxcb", ROLE_RUNTIME},        {"libX11", ROLE_RUNTIME},
    {"libXext.", ROLE_RUNTIME},      {"libwayland-", ROLE_RUNTIME},
    {"libz.", ROLE_RUNTIME},         {"libzstd.", ROLE_RUNTIME},
    {"libexpat.", ROLE_RUNTIME},     {"libelf.", ROLE_RUNTIME},

    {"ld-linux", ROLE_LOADER},       {"libplateau-probe.", ROLE_LOADER},
};

const struct link_map *module_at(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

const struct link_map *module_first(void)
{
    const struct link_map *module = module_at(roles);
    while (module->l_prev)
        module = module->l_prev;
    return module;
}

static const ElfW(Dyn) * find_entry(const struct link_map *module, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = module->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry;
    return NULL;
}

ElfW(Addr) module_dynamic(const struct link_map *module, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = find_entry(module, tag);
    if (!entry)
        return 0;
    /* ld.so relocates the addresses in place unless the section is read-only, as the vDSO's is. */
    bool is_address = tag == DT_STRTAB || tag == DT_SYMTAB || tag == DT_RELA || tag == DT_JMPREL ||
                      tag == DT_GNU_HASH || tag == DT_HASH;
    return entry->d_un.d_ptr +
           (is_address && entry->d_un.d_ptr < module->l_addr ? module->l_addr : 0);
}

enum module_role module_role(const struct link_map *module)
{
    if (!module)
        return ROLE_PROGRAM;
    if (strstr(module->l_name, "_dri.so"))
        return ROLE_DRIVER;
    /* The soname, because a system library may be opened through its unversioned link. */
    ElfW(Addr) soname = module_dynamic(module, DT_SONAME);
    const char *strings = (const char *)module_dynamic(module, DT_STRTAB);
    if (!soname || !strings)
        return ROLE_PROGRAM;
    const char *name = strings + soname;
    for (size_t i = 0; i < sizeof(roles) / sizeof(roles[0]); i++) {
        const char *wanted = roles[i].prefix, *given = name;
        while (*wanted && *wanted == *given)
            wanted++, given++;
        if (!*wanted || (*wanted == '$' && !*given))
            return roles[i].role;
    }
    return ROLE_PROGRAM;
}

struct span {
    uint32_t first, end;
};

/* The symbols that may have that name: one chain of GNU's hash table, or all of System V's. */
static struct span candidates(const struct link_map *module, const char *name)
{
    const uint32_t *table = (const void *)module_dynamic(module, DT_GNU_HASH);
    if (!table) {
        table = (const void *)module_dynamic(module, DT_HASH);
        return (struct span){0, table ? table[1] : 0};
    }
    uint32_t hash = 5381, bucket_count = table[0], first_hashed = table[1], filter_words = table[2];
    for (const char *at = name; *at; at++)
        hash = hash * 33 + (unsigned char)*at;
    const uint32_t *buckets = (const void *)((const ElfW(Addr) *)&table[4] + filter_words);
    uint32_t first = bucket_count ? buckets[hash % bucket_count] : 0, end = first;
    /* The lowest bit of a hash ends its chain. */
    while (first && !(buckets[bucket_count + end++ - first_hashed] & 1))
        continue;
    return (struct span){first, end};
}

struct definition module_definition(const struct link_map *module, const char *name)
{
    const ElfW(Sym) *symbols = (const void *)module_dynamic(module, DT_SYMTAB);
    const char *names = (const char *)module_dynamic(module, DT_STRTAB);
    struct span span = candidates(module, name);
    for (const ElfW(Sym) *at = symbols + span.first; names && at < symbols + span.end; at++)
        if (at->st_shndx != SHN_UNDEF && strcmp(names + at->st_name, name) == 0)
            return (struct definition){(void *)(module->l_addr + at->st_value),
                                       ELF64_ST_TYPE(at->st_info) == STT_OBJECT};
    return (struct definition){0};
}

void *module_symbol(const struct link_map *module, const char *name)
{
    void *pending = dlerror_set_aside();
    void *handle =
        module && *module->l_name ? dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *symbol = handle ? real_dlsym(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    dlerror_put_back(pending);
    return symbol;
}

void module_pin(const struct link_map *module)
{
    void *pending = dlerror_set_aside();
    if (module && *module->l_name)
        dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    dlerror_put_back(pending);
}

static int read_counts(struct dl_phdr_info *info, size_t size, void *counts)
{
    *(struct module_counts *)counts = (struct module_counts){info->dlpi_adds, info->dlpi_subs};
    return true;
}

struct module_counts module_counts(void)
{
    struct module_counts counts = {0};
    dl_iterate_phdr(read_counts, &counts);
    return counts;
}
