/* displays.c: ends what GLX has made on an X display when that is closed.
 *
 * Xlib tells its extensions, however the program came by XCloseDisplay. */
#include "probe/arena.h"
#include "probe/gate.h"
#include "probe/gl/calls.h"
#include "probe/modules.h"

struct display {
    UT_hash_handle hh;
    const void *address;
};

/* Xlib's XAddExtension and XESetCloseDisplay. The extension's number comes first in its codes. */
typedef int *add_extension_fn(const void *display);
typedef void set_close_fn(const void *display, int extension, int (*on_close)(const void *display));

static struct display *watched; /* Under the table lock. */

/* Returns whether it was watched before. */
static bool set_watched(const void *address, bool is_watched)
{
    const struct allocator *allocator = &table_allocator;
    lock_take(&probe.table_lock);
    struct display *known;
    HASH_FIND_PTR(watched, &address, known);
    if (is_watched && !known) {
        struct display *added = allocator->take(sizeof(*added));
        added->address = address;
        HASH_ADD_PTR(watched, address, added);
    } else if (!is_watched && known) {
        HASH_DEL(watched, known);
        allocator->give_back(known, sizeof(*known));
    }
    lock_release(&probe.table_lock);
    return known;
}

static int on_close(const void *display)
{
    if (!probe_enter(CALLER))
        return 0;
    set_watched(display, false);
    if (self.context && context_display(self.context) == display)
        record_current(API_GLX, NULL, 0, 0, 0);
    record_terminate(display);
    probe_leave();
    return 0;
}

void display_watch(const void *display, void *glx_function)
{
    if (set_watched(display, true))
        return;
    const struct link_map *glx = module_at(glx_function);
    add_extension_fn *add_extension = module_symbol(glx, "XAddExtension");
    set_close_fn *set_close = module_symbol(glx, "XESetCloseDisplay");
    int *codes = add_extension && set_close ? add_extension(display) : NULL;
    if (codes)
        set_close(display, *codes, on_close);
}
