/* usage: displays
 * Opens an X display in each cycle, and closes it with its context and that one's texture alive. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    /* As SDL finds it. */
    __typeof__(XCloseDisplay) *close_display =
        dlsym(dlopen("libX11.so.6", RTLD_NOW), "XCloseDisplay");
    for (int cycle = 0; cycle < 8; cycle++) {
        Display *display = XOpenDisplay(NULL);
        GLXFBConfig *configs = glXChooseFBConfig(
            display, 0, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &(int){0});
        GLXPbuffer surface = glXCreatePbuffer(
            display, *configs, (int[]){GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, None});
        glXMakeContextCurrent(display, surface, surface,
                              glXCreateNewContext(display, *configs, GLX_RGBA_TYPE, NULL, True));
        XFree(configs);
        glGenTextures(1, &(GLuint){0});
        puts("cycle done");
        close_display(display);
    }
}
