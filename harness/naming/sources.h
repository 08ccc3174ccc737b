/* sources.h: the lines of source that frames show. */
#pragma once

#include "model/result.h"

/* An empty cache of files, for the two below. */
GHashTable *sources_create(void);
/* Whether there is a file to show at that path. */
bool sources_exist(GHashTable *sources, const char *path);
/* Gives the frame the lines around its own, if the file has them. */
void sources_add(GHashTable *sources, struct frame *frame, const char *path);
