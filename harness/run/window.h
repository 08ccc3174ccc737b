/* window.h: watches how much of the private X server's screen changes. */
#pragma once

#include "model/result.h"

/* More than two mouse pointers cover. */
enum { WINDOW_TELLING_SQUARES = 20 };

struct window {
    const uint32_t *screen;         /* Set by the caller. NULL: there is nothing to see. */
    uint8_t *moments[MOMENT_COUNT]; /* RGB. The one during a period differs most from its start. */
    int most_changed;
    bool has_best;
    gint64 looked_us;
};

void window_finish(struct window *window);

void window_begin(struct window *window);
/* Call it every few milliseconds. */
void window_watch(struct window *window);
/* What follows is likely a transition, so it is pictured only if nothing has been seen yet. */
void window_note_closing(struct window *window);
/* The most squares, of 16 pixels each way, that have differed from the beginning at once. */
int window_end(struct window *window);
/* Gives the result the period that has just ended. */
void window_save(const struct window *window, struct result *result);
