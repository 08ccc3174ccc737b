/* A hand-written loader: variables under GL's own names, filled in through a table by a
 * constructor. With -DUSER, a plug-in that depends on it and plays for loading_host.c. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>

#ifndef USER
void (*glGenTextures)(int, unsigned *), (*glBindTexture)(unsigned, unsigned);

const struct entry {
    const char *name;
    void *variable;
} entries[] = {{"glGenTextures", &glGenTextures}, {"glBindTexture", &glBindTexture}, {0}};

__attribute__((constructor)) static void load(void)
{
    for (const struct entry *volatile entry = entries; entry->name; entry++)
        *(void (**)(void))entry->variable = eglGetProcAddress(entry->name);
}
#else
extern void (*glGenTextures)(int, unsigned *);
int play(void);

int play(void)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, NULL));
    for (int cycle = 0; cycle < 8; cycle++) {
        glGenTextures(1, &(unsigned){0});
        puts("cycle done");
    }
    return 0;
}
#endif
