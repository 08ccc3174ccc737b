/* usage: window fixed|leaky busy|idle
 * A window in which the left button opens a screen and the right one closes it. A screen loads its
 * textures over several frames. A busy window draws all the time, an idle one only on demand. */
#include "glx_window.h"

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { TEXTURES = 4 };

static GLuint load_texture(void)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return texture;
}

int main(int argc, char **argv)
{
    Display *display = XOpenDisplay(NULL);
    if (argc != 3 || !display)
        return 2;
    bool leaky = strcmp(argv[1], "leaky") == 0, idle = strcmp(argv[2], "idle") == 0;
    Window window = open_window(display);

    GLuint textures[TEXTURES];
    int loaded = 0, clicks = 0;
    for (;;) {
        GLuint label = load_texture();
        glClear(GL_COLOR_BUFFER_BIT);
        usleep(5000);
        glDeleteTextures(1, &label);
        glXSwapBuffers(display, window);

        bool opening = clicks % 2 == 1;
        if (opening && loaded < TEXTURES) {
            textures[loaded++] = load_texture();
        } else if (!opening && loaded > 0) {
            if (--loaded > 0 || !leaky)
                glDeleteTextures(1, &textures[loaded]);
        } else if (idle || XPending(display)) {
            XEvent event;
            XNextEvent(display, &event);
            clicks +=
                event.type == ButtonPress && event.xbutton.button == (opening ? Button3 : Button1);
        }
    }
}
