/* windowing.c: records what EGL, GLX and OSMesa create, destroy and make current. */
#include "probe/gl/calls.h"
#include "probe/hooks.h"
#include "probe/modules.h"
#include "probe/runtimes/scripts.h"
#include "probe/sites.h"

#include <EGL/egl.h>
#include <GL/gl.h>

void record_context(const void *display, uintptr_t handle, uintptr_t shared_with)
{
    if (!handle)
        return;
    uint32_t script = script_of_call();
    ledger_create_context(site_lock_ledger(), display, handle, shared_with, script);
    probe_unlock();
}

void record_handle(enum kind kind, const void *display, uintptr_t handle)
{
    if (!handle)
        return;
    uint32_t script = script_of_call();
    ledger_create_handle(site_lock_ledger(), kind, display, handle, script);
    probe_unlock();
}

void record_image(const void *display, uintptr_t handle, uintptr_t context, unsigned target,
                  uintptr_t buffer)
{
    if (!handle)
        return;
    enum kind source = KIND_IMAGE;
    if (target == EGL_GL_RENDERBUFFER)
        source = KIND_RENDERBUFFER;
    else if (target >= EGL_GL_TEXTURE_2D && target <= EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        source = KIND_TEXTURE;
    uint32_t script = script_of_call();
    ledger_create_image(site_lock_ledger(), display, handle, context, source, (uint32_t)buffer,
                        script);
    probe_unlock();
}

void record_destroy(enum kind kind, uintptr_t handle)
{
    ledger_destroy_handle(probe_lock(), kind, handle);
    probe_unlock();
}

/* Unlike the others, OSMesa does not wait for a context to stop being current. */
void record_osmesa_destroy(uintptr_t handle)
{
    if (self.context && context_handle(self.context) == handle)
        record_current(API_OSMESA, NULL, 0, 0, 0);
    record_destroy(KIND_CONTEXT, handle);
}

void record_terminate(const void *display)
{
    ledger_terminate(probe_lock(), display);
    probe_unlock();
}

static void meet_driver(enum window_api api, void *make_current)
{
    static const char *const finders[] = {
        [API_EGL] = "eglGetProcAddress",
        [API_GLX] = "glXGetProcAddressARB",
        [API_OSMESA] = "OSMesaGetProcAddress",
    };
    void *(*find)(const char *) = module_symbol(module_at(make_current), finders[api]);
    if (!find)
        find = hook_resolve(hook_find(finders[api]));
    const char *(*get_string)(unsigned) = find ? find("glGetString") : NULL;
    const char *version = get_string ? get_string(GL_VERSION) : NULL;
    if (!version)
        return;

    static const char es[] = "OpenGL ES";
    bool is_es = strncmp(version, es, strlen(es)) == 0;
    context_describe(self.context, is_es, strstr(version, "Mesa"));
    *context_driver(self.context) = (struct context_driver){
        .find = find,
        .get_error = find("glGetError"),
        .get_integer = find("glGetIntegerv"),
        .has_unpack_rows = !is_es || strstr(version, "ES 3."),
    };
    probe_name_driver(get_string(GL_RENDERER), version);
}

void record_current(enum window_api api, void *real, uintptr_t handle, uintptr_t draw,
                    uintptr_t read)
{
    /* One window system cannot release another's context. */
    if (!handle && api != self.api)
        return;
    self.api = api;
    self.context = ledger_make_current(probe_lock(), self.context, handle, draw, read);
    probe_unlock();
    if (self.context && !context_driver(self.context)->get_error)
        meet_driver(api, real);
}

void record_surface_texture(uintptr_t surface, bool bound)
{
    ledger_bind_surface(site_lock_ledger(), bound ? self.context : NULL, surface);
    probe_unlock();
}
