/* window.c: see window.h. Pictures have half the screen's width and height. */
#include "run/window.h"

#include "model/pixels.h"
#include "run/xvfb.h"

#include <string.h>

enum {
    WIDTH = XVFB_WIDTH / 2,
    HEIGHT = XVFB_HEIGHT / 2,
    PICTURE_BYTES = WIDTH * HEIGHT * 3,
    SQUARE = 8,
    FAINT = 4, /* A mean difference of no more than this, out of 255, is dithering. */
    LOOK_MS = 25,
};

void window_finish(struct window *window)
{
    for (int moment = 0; moment < MOMENT_COUNT; moment++)
        g_clear_pointer(&window->moments[moment], g_free);
}

static void take(struct window *window, enum moment moment)
{
    uint8_t *out = window->moments[moment];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++, out += 3) {
            uint32_t pixel = window->screen[2 * (y * XVFB_WIDTH + x)];
            out[0] = (uint8_t)(pixel >> 16);
            out[1] = (uint8_t)(pixel >> 8);
            out[2] = (uint8_t)pixel;
        }
    window->looked_us = g_get_monotonic_time();
}

static int count_changed(const uint8_t *before, const uint8_t *after)
{
    int changed = 0;
    for (int top = 0; top < HEIGHT; top += SQUARE)
        for (int left = 0; left < WIDTH; left += SQUARE) {
            int difference = 0;
            for (int y = top; y < top + SQUARE; y++)
                for (int i = 3 * (y * WIDTH + left), end = i + 3 * SQUARE; i < end; i++)
                    difference += ABS(before[i] - after[i]);
            changed += difference > FAINT * 3 * SQUARE * SQUARE;
        }
    return changed;
}

static void look(struct window *window)
{
    take(window, MOMENT_AFTER);
    int changed = count_changed(window->moments[MOMENT_BEFORE], window->moments[MOMENT_AFTER]);
    if (changed > window->most_changed && !window->has_best)
        memcpy(window->moments[MOMENT_DURING], window->moments[MOMENT_AFTER], PICTURE_BYTES);
    window->most_changed = MAX(window->most_changed, changed);
}

void window_begin(struct window *window)
{
    if (!window->screen)
        return;
    for (int moment = 0; moment < MOMENT_COUNT; moment++)
        window->moments[moment] = g_realloc(window->moments[moment], PICTURE_BYTES);
    take(window, MOMENT_BEFORE);
    window->most_changed = -1;
    window->has_best = false;
}

void window_watch(struct window *window)
{
    if (window->moments[MOMENT_BEFORE] &&
        g_get_monotonic_time() - window->looked_us >= LOOK_MS * G_TIME_SPAN_MILLISECOND)
        look(window);
}

void window_note_closing(struct window *window)
{
    window->has_best = window->most_changed > WINDOW_TELLING_SQUARES;
}

int window_end(struct window *window)
{
    if (window->moments[MOMENT_BEFORE])
        look(window);
    return window->most_changed;
}

void window_save(const struct window *window, struct result *result)
{
    for (int moment = 0; moment < MOMENT_COUNT && window->moments[moment]; moment++) {
        g_bytes_unref(result->window[moment]);
        result->window[moment] = pixels_to_png(window->moments[moment], WIDTH, HEIGHT, false);
    }
}
