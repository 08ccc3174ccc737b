/* retainer_text.h: puts a way through the heap as the page's author would write it. */
#pragma once

#include "run/page/retainers.h"
#include "run/page/scripts.h"

/* Its members belong to the recording. */
struct retainer_text {
    const char *path;            /* "pool[4] > Fighter > texture". NULL: it would say nothing. */
    bool is_own;                 /* The user's code has made the container. */
    const struct site *declared; /* Where, if that is known. */
    guint distance;              /* From the container to the object. */
};

/* `noun` stands for the object at its end. */
struct retainer_text retainer_describe(const struct snapshot *snapshot,
                                       const struct retainer *retainer, struct scripts *scripts,
                                       const char *session, const char *noun);
