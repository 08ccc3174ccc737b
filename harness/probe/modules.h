/* modules.h: whose code lies at an address. */
#pragma once

#include <link.h>
#include <stdbool.h>

enum module_role {
    ROLE_PROGRAM,
    ROLE_RUNTIME,    /* Works for whoever called it, like libc. */
    ROLE_DRIVER,     /* The system's GL and Vulkan, and what lies behind them. */
    ROLE_TRANSLATOR, /* A bundled GL, such as ANGLE. What it asks of the driver is what counts. */
    ROLE_LOADER,     /* ld.so and the probe. */
};

/* NULL for generated code. Takes no lock. */
const struct link_map *module_at(const void *address);
/* The executable, which the others follow in the order of their loading. */
const struct link_map *module_first(void);
enum module_role module_role(const struct link_map *module);
/* The address in the module's dynamic entry with that tag, or 0. */
ElfW(Addr) module_dynamic(const struct link_map *module, ElfW(Sxword) tag);

struct definition {
    void *address; /* NULL: there is none. */
    bool is_variable;
};
/* What the module itself exports under that name. It asks nothing of ld.so. */
struct definition module_definition(const struct link_map *module, const char *name);

/* A symbol as the module and its dependencies see it, or NULL. */
void *module_symbol(const struct link_map *module, const char *name);
/* Keeps the module loaded, so that pointers into it stay good. */
void module_pin(const struct link_map *module);

/* Since the process began. */
struct module_counts {
    unsigned long long loads, unloads;
};
struct module_counts module_counts(void);
