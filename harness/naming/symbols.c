/* symbols.c: reads symbols and DWARF with libdw, from the binaries as they lie on disk. */
#include "naming/symbols.h"

#include "model/each.h"
#include "naming/debuginfo.h"
#include "naming/symbol_table.h"

#include <dwarf.h>
#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

struct module {
    Dwfl *session;
    Dwfl_Module *handle; /* NULL: the file cannot be read. */
    char *name;
    struct symbol_table *table;     /* NULL until it is needed. */
    GHashTable *frames, *functions; /* By offset. */
};

struct symbols {
    GHashTable *modules; /* By path. */
    const GPtrArray *saved;
    bool fetches;
};

static void destroy_module(void *data)
{
    struct module *module = data;
    symbol_table_destroy(module->table);
    dwfl_end(module->session);
    g_free(module->name);
    g_hash_table_unref(module->frames);
    g_hash_table_unref(module->functions);
    g_free(module);
}

struct symbols *symbols_create(const GPtrArray *saved, bool fetches)
{
    struct symbols *symbols = g_new(struct symbols, 1);
    symbols->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, destroy_module);
    symbols->saved = saved;
    symbols->fetches = fetches;
    return symbols;
}

void symbols_destroy(struct symbols *symbols)
{
    if (symbols)
        g_hash_table_unref(symbols->modules);
    g_free(symbols);
}

static void recall_saved(struct module *module, const GPtrArray *saved)
{
    FOR_EACH (struct frame, frame, saved) {
        if (g_strcmp0(frame->module, module->name) != 0)
            continue;
        void *key = GSIZE_TO_POINTER(frame->offset);
        if (!g_hash_table_contains(module->frames, key))
            g_hash_table_insert(module->frames, key, stack_create());
        stack_add_copy(g_hash_table_lookup(module->frames, key), frame);
        /* The last is the function that the others were inlined into. */
        g_hash_table_insert(module->functions, key, g_strdup(frame->function));
    }
}

static struct module *open_module(struct symbols *symbols, const char *file)
{
    const char *path = file ? file : "unknown";
    struct module *module = g_hash_table_lookup(symbols->modules, path);
    if (module)
        return module;

    module = g_new0(struct module, 1);
    module->name = g_filename_display_basename(path);
    module->frames = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    module->functions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    module->session = dwfl_begin(symbols->fetches ? &debuginfo_anywhere : &debuginfo_on_disk);
    /* The path is the program's word, and opening a FIFO would never return. */
    if (symbols->saved->len == 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        module->handle = dwfl_report_elf(module->session, module->name, path, -1, 0, true);
    dwfl_report_end(module->session, NULL, NULL);
    recall_saved(module, symbols->saved);
    g_hash_table_insert(symbols->modules, g_strdup(path), module);
    return module;
}

/* Without parameters, and without the compiler's or the linker's suffix, as in "load.isra.0". */
static char *readable(const char *name)
{
    g_autofree char *bare = g_strndup(name, strcspn(name, "@"));
    char *demangled = cplus_demangle(bare, DMGL_AUTO | DMGL_ANSI);
    char *suffix = strchr(bare, '.');
    if (suffix &&
        g_regex_match_simple("^\\.(isra|constprop|part|cold|lto_priv|llvm)\\b", suffix, 0, 0))
        *suffix = '\0';
    char *text = g_utf8_make_valid(demangled ? demangled : bare, -1);
    free(demangled);
    return text;
}

/* A return address lies after the call, and may belong to the next line or function. */
static Dwarf_Addr call_address(const struct site_frame *frame)
{
    return frame->position - 1;
}

char *symbols_function(struct symbols *symbols, const struct site_frame *frame)
{
    struct module *module = open_module(symbols, frame->file);
    void *key = GSIZE_TO_POINTER(frame->position), *function = NULL;
    if (!g_hash_table_lookup_extended(module->functions, key, NULL, &function) && module->handle) {
        if (!module->table)
            module->table = symbol_table_create(module->handle);
        const char *name = symbol_table_find(module->table, call_address(frame));
        function = name ? readable(name) : NULL;
        g_hash_table_insert(module->functions, key, function);
    }
    return g_strdup(function);
}

/* Clang leaves out the index of addresses that libdw would use. */
static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit)
{
    if (dwarf_addrdie(dwarf, address, unit))
        return true;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, address) > 0)
            return true;
    return false;
}

static const char *text_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static void set_place(struct frame *frame, Dwarf_Die *unit, const char *file, int line)
{
    if (!file || line <= 0)
        return;
    /* A reproducible build has a relative folder, which then means nothing here. */
    const char *folder = text_attribute(unit, DW_AT_comp_dir);
    frame->file = g_path_is_absolute(file) || (folder && g_path_is_absolute(folder))
                      ? g_canonicalize_filename(file, g_path_is_absolute(file) ? NULL : folder)
                      : g_strdup(file);
    frame->line = line;
}

/* Fills in the last frame, and adds one for each function that it was inlined into. */
static void read_dwarf(Dwarf *dwarf, Dwarf_Addr address, GPtrArray *frames)
{
    Dwarf_Die unit, *innermost = NULL, *scopes = NULL;
    if (!dwarf || !find_unit(dwarf, address, &unit))
        return;
    struct frame *frame = frames->pdata[0];
    Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
    int line;
    if (row && dwarf_lineno(row, &line) == 0)
        set_place(frame, &unit, dwarf_linesrc(row, NULL, NULL), line);

    /* dwarf_getscopes goes on into the inlined function's own definition, not into its callers. */
    int count = dwarf_getscopes(&unit, address, &innermost) > 0
                    ? dwarf_getscopes_die(innermost, &scopes)
                    : 0;
    for (int i = 0; i < count && dwarf_tag(&scopes[i]) != DW_TAG_subprogram; i++) {
        if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
            continue;
        const char *name = text_attribute(&scopes[i], DW_AT_linkage_name);
        name = name ? name : text_attribute(&scopes[i], DW_AT_name);
        frame->function = name ? readable(name) : NULL;

        frame = stack_add_frame(frames);
        Dwarf_Files *files;
        if (dwarf_getsrcfiles(&unit, &files, NULL) == 0)
            set_place(
                frame, &unit,
                dwarf_filesrc(files, number_attribute(&scopes[i], DW_AT_call_file), NULL, NULL),
                (int)number_attribute(&scopes[i], DW_AT_call_line));
    }
    free(innermost);
    free(scopes);
}

const GPtrArray *symbols_resolve(struct symbols *symbols, const struct site_frame *site_frame)
{
    struct module *module = open_module(symbols, site_frame->file);
    void *key = GSIZE_TO_POINTER(site_frame->position);
    GPtrArray *frames = g_hash_table_lookup(module->frames, key);
    if (frames)
        return frames;

    frames = stack_create();
    stack_add_frame(frames);
    Dwarf_Addr bias = 0;
    Dwarf *dwarf = module->handle ? dwfl_module_getdwarf(module->handle, &bias) : NULL;
    read_dwarf(dwarf, call_address(site_frame) - bias, frames);
    for (guint i = 0; i < frames->len; i++) {
        struct frame *frame = frames->pdata[i];
        frame->module = g_strdup(module->name);
        frame->offset = site_frame->position;
        if (i == frames->len - 1)
            frame->function = symbols_function(symbols, site_frame);
    }
    g_hash_table_insert(module->frames, key, frames);
    return frames;
}

char *symbols_fetch_source(struct symbols *symbols, const struct site_frame *frame,
                           const char *file)
{
    struct module *module = open_module(symbols, frame->file);
    return module->handle ? debuginfo_fetch_source(module->handle, file) : NULL;
}

GPtrArray *symbols_of_recording(struct symbols *symbols, const struct recording *recording)
{
    GPtrArray *all = stack_create();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct group, group, recording->groups) {
        for (int i = 0; group->site && i < group->site->count; i++) {
            const GPtrArray *frames = symbols_resolve(symbols, &group->site->frames[i]);
            if (g_hash_table_add(seen, (void *)frames))
                FOR_EACH (struct frame, frame, frames)
                    stack_add_copy(all, frame);
        }
    }
    return all;
}
