/* usage: menu HABIT busy|idle
 * A window in which the left button opens a screen and the right one closes it. A counter is drawn
 * into a fresh texture in each frame, and a clock into another once a second. */
#include "glx_window.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char *habit;
static GLuint picture;
static bool is_open, is_past_title;
static int visits;

static bool has(const char *wanted)
{
    return strcmp(habit, wanted) == 0;
}

static GLuint load(int width, int height)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return texture;
}

static __attribute__((noinline)) void open_dialog(void)
{
    picture = load(100, 50);
}

static __attribute__((noinline)) void open_shop(void)
{
    picture = load(256, 256);
}

static void open_screen(void)
{
    visits++;
    if ((has("tires") && visits > 4) || (has("title") && !is_past_title))
        return;
    is_open = true;
    if (has("other") || (has("strays") && visits > 4))
        open_dialog();
    else if (!has("draws") && !picture)
        open_shop();
}

static void close_screen(void)
{
    if (!is_open)
        return;
    is_open = false;
    if (!has("caches")) {
        glDeleteTextures(1, &picture);
        picture = 0;
    }
    puts("closed");
}

static void draw(int frame, bool has_clock)
{
    static time_t shown;
    GLuint counter = load(40 + frame % 3 * 8, 16);
    if (has_clock && time(NULL) != shown) {
        shown = time(NULL);
        glDeleteTextures(1, (GLuint[]){load(64, 16)});
    }
    glBindTexture(GL_TEXTURE_2D, is_open ? picture : 0);
    glClearColor(is_open && has("draws") ? 1 : 0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3f((float)(frame % 2), 1, 1);
    glRectf(0.7F, 0.8F, 1, 1);
    glDeleteTextures(1, &counter);
}

int main(int argc, char **argv)
{
    Display *display = XOpenDisplay(NULL);
    if (argc != 3 || !display)
        return 2;
    habit = argv[1];
    bool idles = strcmp(argv[2], "idle") == 0;
    Window window = open_window(display);
    puts("closed the splash");

    for (int frame = 0;; frame++) {
        draw(frame, !idles);
        glXSwapBuffers(display, window);
        usleep(10000);
        if (!idles && !XPending(display))
            continue;
        XEvent event;
        XNextEvent(display, &event);
        is_past_title |= event.xbutton.button == Button2;
        if (event.xbutton.button == Button1 && event.xbutton.x < 100 && !is_open)
            open_screen();
        if (event.xbutton.button == Button3)
            close_screen();
    }
}
