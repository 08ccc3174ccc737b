/* objects.h: what to call a group's objects. */
#pragma once

#include "model/recording.h"

/* "256x128 RGBA8 texture", "Armature". The caller frees it. */
char *naming_group(const struct group *group);

/* These take an array of groups, which is not empty. */
bool naming_sizes_vary(const GPtrArray *groups);
/* The label that they share, or NULL. Borrowed. */
const char *naming_label(const GPtrArray *groups);
