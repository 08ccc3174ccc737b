/* symbols.h: turns a module and an offset into functions, files and lines. One thread each. */
#pragma once

#include "model/recording.h"

struct symbols;

struct symbols *symbols_create(void);
void symbols_destroy(struct symbols *symbols);

/* The frames at a return address, inlined ones first: at least one. Files are absolute. They are
 * borrowed until symbols_destroy. */
const GPtrArray *symbols_resolve(struct symbols *symbols, const struct site_frame *frame);
/* The name from the symbol table alone, which is quick even in a large binary. NULL if there is
 * none. The caller frees it. */
char *symbols_function(struct symbols *symbols, const struct site_frame *frame);
