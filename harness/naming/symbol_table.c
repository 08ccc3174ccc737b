/* symbol_table.c: see symbol_table.h. */
#include "naming/symbol_table.h"

#include <glib.h>

/* Sorting costs about as much as this many searches of them all. */
enum { SEARCHES_BEFORE_SORTING = 100 };

struct function {
    Dwarf_Addr start, end;
    const char *name;
    int rank; /* Among the names of one function, the exported one is best known. */
};

static int compare_functions(const void *first, const void *second)
{
    const struct function *a = first, *b = second;
    return a->start != b->start ? (a->start < b->start ? -1 : 1) : a->rank - b->rank;
}

struct symbol_table {
    GArray *functions;
    int searches;
};

struct symbol_table *symbol_table_create(Dwfl_Module *module)
{
    int count = MAX(dwfl_module_getsymtab(module), 0);
    struct symbol_table *table = g_new0(struct symbol_table, 1);
    table->functions = g_array_sized_new(FALSE, FALSE, sizeof(struct function), count);
    for (int i = count - 1; i > 0; i--) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);
        if (!name || symbol.st_size == 0 || GELF_ST_TYPE(symbol.st_info) == STT_OBJECT ||
            GELF_ST_TYPE(symbol.st_info) == STT_TLS)
            continue;
        int binding = GELF_ST_BIND(symbol.st_info);
        struct function function = {start, start + symbol.st_size, name,
                                    (binding != STB_LOCAL) + (binding == STB_GLOBAL)};
        g_array_append_val(table->functions, function);
    }
    return table;
}

void symbol_table_destroy(struct symbol_table *table)
{
    if (table)
        g_array_unref(table->functions);
    g_free(table);
}

const char *symbol_table_find(struct symbol_table *table, Dwarf_Addr address)
{
    if (++table->searches == SEARCHES_BEFORE_SORTING)
        g_array_sort(table->functions, compare_functions);
    const struct function *functions = (const void *)table->functions->data, *found = NULL;
    guint low = 0, high = table->functions->len;
    while (table->searches >= SEARCHES_BEFORE_SORTING && high - low > 1) {
        guint middle = low + (high - low) / 2;
        *(functions[middle].start <= address ? &low : &high) = middle;
    }
    for (guint i = low; i < high; i++)
        if (functions[i].start <= address &&
            (!found || compare_functions(&functions[i], found) >= 0))
            found = &functions[i];
    return found && address < found->end ? found->name : NULL;
}
