/* debuginfo.c: see debuginfo.h. */
#include "naming/debuginfo.h"

#include <dlfcn.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool debuginfo_has_servers(void)
{
    const char *urls = g_getenv("DEBUGINFOD_URLS");
    return urls && *urls;
}

static bool is_linked_file_on_disk(const char *binary, const char *link)
{
    g_autofree char *folder = g_path_get_dirname(binary);
    g_autofree char *usual = g_strconcat(basename(binary), ".debug", NULL);
    g_autofree char *beside = g_canonicalize_filename(link ? link : usual, folder);
    g_autofree char *hidden = g_build_filename(folder, ".debug", link ? link : usual, NULL);
    g_autofree char *central =
        g_build_filename("/usr/lib/debug", folder, link ? link : usual, NULL);
    return access(beside, R_OK) == 0 || access(hidden, R_OK) == 0 || access(central, R_OK) == 0;
}

/* libdw's usual search ends at the servers, and cannot be told not to. Even without any, it loads
 * their client, which takes longer than a small program's run. */
static int find_on_disk(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                        const char *binary, const char *link, GElf_Word checksum, char **found)
{
    bool stays_here = binary && g_path_is_absolute(binary) && is_linked_file_on_disk(binary, link);
    return (stays_here ? dwfl_standard_find_debuginfo : dwfl_build_id_find_debuginfo)(
        module, data, name, base, binary, link, checksum, found);
}

const Dwfl_Callbacks debuginfo_on_disk = {.find_debuginfo = find_on_disk};
const Dwfl_Callbacks debuginfo_anywhere = {.find_debuginfo = dwfl_standard_find_debuginfo};

/* Opened only when needed, as libdw does: it brings an HTTP and a TLS library along. */
char *debuginfo_fetch_source(Dwfl_Module *module, const char *file)
{
    const unsigned char *id;
    int id_bytes = dwfl_module_build_id(module, &id, &(GElf_Addr){0});
    void *library = id_bytes > 0 ? dlopen("libdebuginfod.so.1", RTLD_LAZY | RTLD_NODELETE) : NULL;
    if (!library)
        return NULL;
    void *(*begin)(void) = dlsym(library, "debuginfod_begin");
    int (*find)(void *client, const unsigned char *id, int size, const char *file, char **path) =
        dlsym(library, "debuginfod_find_source");
    void (*end)(void *client) = dlsym(library, "debuginfod_end");
    void *client = begin();
    char *path = NULL;
    int fd = client ? find(client, id, id_bytes, file, &path) : -1;
    if (fd >= 0)
        close(fd);
    if (client)
        end(client);
    dlclose(library);
    return path;
}
