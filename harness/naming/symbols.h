/* symbols.h: turns a module and an offset into functions, files and lines. One thread each. */
#pragma once

#include "model/recording.h"

struct symbols;

/* `saved` is a recording's, and is borrowed. Unless it is empty, no binary is read. With `fetches`,
 * debug information that is not on this machine is asked of the servers. */
struct symbols *symbols_create(const GPtrArray *saved, bool fetches);
void symbols_destroy(struct symbols *symbols);

/* The frames at a return address, inlined ones first: at least one. Files are absolute. They are
 * borrowed until symbols_destroy. */
const GPtrArray *symbols_resolve(struct symbols *symbols, const struct site_frame *frame);
/* The path of the servers' copy of one of the module's sources, or NULL. The caller frees it. */
char *symbols_fetch_source(struct symbols *symbols, const struct site_frame *frame,
                           const char *file);
/* The frames of all of the recording's native sites, to be saved with it. The caller owns them. */
GPtrArray *symbols_of_recording(struct symbols *symbols, const struct recording *recording);
/* The name from the symbol table alone, which is quick even in a large binary. NULL if there is
 * none. The caller frees it. */
char *symbols_function(struct symbols *symbols, const struct site_frame *frame);
