/* pixels.h: pictures as results keep them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A PNG of 8-bit RGB or RGBA rows, or NULL. */
GBytes *pixels_to_png(const void *rows, unsigned width, unsigned height, bool has_alpha);
