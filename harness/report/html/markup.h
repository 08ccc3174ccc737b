/* markup.h: the one way that text enters the page. */
#pragma once

#include "model/result.h"

/* As printf, but every argument is escaped and has its control characters spelt out. */
void markup_append(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
void markup_append_png(GString *out, GBytes *png, const char *description);
void markup_append_badge(GString *out, enum verdict verdict);
