/* objects.h: what to call a group's objects. */
#pragma once

#include "model/recording.h"

/* "256x128 RGBA8 texture", "Armature". The caller frees it. */
char *naming_group(const struct group *group);
