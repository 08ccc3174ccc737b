/* output.h: reads what a command prints, finds its marks, and keeps its last lines. */
#pragma once

#include "run/pipe.h"

/* Told of matching lines in their order. A line that is both ends a cycle first. */
struct output_listener {
    const char *mark, *open; /* Patterns. Either may be NULL. */
    void (*on_mark)(void *data);
    void (*on_open)(const char *name, void *data);
    void *data;
};

struct output {
    struct pipe pipe;
    struct output_listener listener;
    GRegex *mark, *open;
    GString *line;
    GQueue last_lines;
    GHashTable *repeats; /* Until the first mark. */
    bool has_marked;
};

bool output_init(struct output *output, struct output_listener listener, GError **error);
void output_finish(struct output *output);

/* Reads once. False if there was nothing to read. */
bool output_read(struct output *output);
/* For output that comes by another way than the pipe. */
void output_take(struct output *output, const char *bytes, size_t size);
/* Takes a last line that has no newline. */
void output_flush(struct output *output);

/* The caller frees it. NULL if there is nothing to show. */
char *output_last_lines(struct output *output);
/* Says that no mark came, with the lines that could serve as one. The caller frees it. */
char *output_missing_marks(const struct output *output, const char *subject, const char *when,
                           const char *advice);
