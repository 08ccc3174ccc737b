/* debuginfo.h: where libdw looks for debug information, and the servers in DEBUGINFOD_URLS. */
#pragma once

#include <elfutils/libdwfl.h>
#include <stdbool.h>

extern const Dwfl_Callbacks debuginfo_on_disk, debuginfo_anywhere;

bool debuginfo_has_servers(void);
/* The path of their copy of one of the module's sources, or NULL. The caller frees it. */
char *debuginfo_fetch_source(Dwfl_Module *module, const char *file);
