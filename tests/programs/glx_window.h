/* glx_window.h: the window of the programs that tests click on. */
#pragma once

#include <GL/glx.h>

/* It lies in the top left corner, hears of button presses, and has a current context. */
static inline Window open_window(Display *display)
{
    XVisualInfo *visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone),
        .event_mask = ButtonPressMask,
    };
    Window window = XCreateWindow(display, root, 0, 0, 200, 200, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWEventMask, &attributes);
    XMapWindow(display, window);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    return window;
}
