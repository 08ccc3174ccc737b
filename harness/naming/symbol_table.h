/* symbol_table.h: a module's functions by address. libdw would search them all for each one. */
#pragma once

#include <elfutils/libdwfl.h>

/* It borrows the module. */
struct symbol_table *symbol_table_create(Dwfl_Module *module);
/* Accepts NULL. */
void symbol_table_destroy(struct symbol_table *table);
/* The mangled name, or NULL: in a stripped binary, the nearest symbol is often some other function.
 */
const char *symbol_table_find(struct symbol_table *table, Dwarf_Addr address);
