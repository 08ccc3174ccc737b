/* doctor_subject.c: a planted leak. GL is loaded by hand, so that plateau starts without it. */
#include "cli/doctor_subject.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <plateau.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {

    GL_TEXTURE_2D = 0x0DE1,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_RGBA = 0x1908,
    GL_RENDERER = 0x1F01,
    GL_VERSION = 0x1F02,
    GLX_PBUFFER_BIT = 4,
    GLX_DRAWABLE_TYPE = 0x8010,
    GLX_RGBA_TYPE = 0x8014,
    GLX_PBUFFER_HEIGHT = 0x8040,
    GLX_PBUFFER_WIDTH = 0x8041,
};

typedef void *(*find_fn)(const char *name);

static find_fn fail(const char *cause)
{
    puts(cause);
    return NULL;
}

static find_fn start_egl(void)
{
    void *egl = dlopen("libEGL.so.1", RTLD_NOW);
    if (!egl)
        return fail(dlerror());
    PFNEGLGETPLATFORMDISPLAYPROC get_display = dlsym(egl, "eglGetPlatformDisplay");
    PFNEGLINITIALIZEPROC initialize = dlsym(egl, "eglInitialize");
    PFNEGLCREATECONTEXTPROC create_context = dlsym(egl, "eglCreateContext");
    PFNEGLMAKECURRENTPROC make_current = dlsym(egl, "eglMakeCurrent");
    EGLDisplay display =
        get_display ? get_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL) : NULL;
    if (!display || !initialize(display, NULL, NULL))
        return fail("EGL has no surfaceless display");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
    EGLContext context = create_context(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return fail("EGL cannot create an OpenGL ES context");
    return dlsym(egl, "eglGetProcAddress");
}

static find_fn start_glx(void)
{
    void *gl = dlopen("libGL.so.1", RTLD_NOW);
    void *x11 = gl ? dlopen("libX11.so.6", RTLD_NOW) : NULL;
    if (!x11)
        return fail(dlerror());
    void *(*open_display)(const char *) = dlsym(x11, "XOpenDisplay");
    void **(*choose)(void *, int, const int *, int *) = dlsym(gl, "glXChooseFBConfig");
    unsigned long (*create_pbuffer)(void *, void *, const int *) = dlsym(gl, "glXCreatePbuffer");
    void *(*create_context)(void *, void *, int, void *, int) = dlsym(gl, "glXCreateNewContext");
    int (*make_current)(void *, unsigned long, void *) = dlsym(gl, "glXMakeCurrent");

    void *display = open_display(NULL);
    if (!display)
        return fail("the X server does not answer");
    int count = 0;
    void **configs = choose(display, 0, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, 0}, &count);
    if (count == 0)
        return fail("the X server offers no GLX");
    const int size[] = {GLX_PBUFFER_WIDTH, 16, GLX_PBUFFER_HEIGHT, 16, 0};
    void *context = create_context(display, configs[0], GLX_RGBA_TYPE, NULL, true);
    if (!context || !make_current(display, create_pbuffer(display, configs[0], size), context))
        return fail("GLX cannot create a context");
    return dlsym(gl, "glXGetProcAddress");
}

int doctor_subject_run(const char *api)
{
    if (strcmp(api, "vulkan") == 0)
        return doctor_subject_run_vulkan();
    find_fn find = strcmp(api, "glx") == 0 ? start_glx() : start_egl();
    if (!find)
        return 1;
    const char *(*get_string)(unsigned) = find("glGetString");
    void (*generate)(int, unsigned *) = find("glGenTextures");
    void (*bind)(unsigned, unsigned) = find("glBindTexture");
    void (*upload)(unsigned, int, int, int, int, int, unsigned, unsigned, const void *) =
        find("glTexImage2D");

    printf("%s, %s\n", get_string(GL_RENDERER), get_string(GL_VERSION));
    for (int cycle = 0; cycle < DOCTOR_SUBJECT_CYCLES; cycle++) {
        unsigned texture;
        generate(1, &texture);
        bind(GL_TEXTURE_2D, texture);
        upload(GL_TEXTURE_2D, 0, GL_RGBA, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        plateau_cycle();
    }
    return 0;
}
