/* owners.h: which frames are the user's own, and which a library's or an interpreter's. */
#pragma once

#include "model/recording.h"

/* The C and C++ libraries, and the probe. */
bool owner_is_runtime(const struct site_frame *frame);
/* Whether a module or a source file is the system's, or an installed package's. Accepts NULL. */
bool owner_is_library(const char *path);
/* The same for a frame of the script's stack. */
bool owner_is_script_library(const struct site *script, const struct site_frame *frame);
/* The program's own innermost native frame, or NULL. */
const struct site_frame *owner_first_frame(const struct site *site);

/* The group's script, or NULL if it has none or only an excuse. */
const struct site *group_script(const struct group *group);
/* Why its script's stack could not be read, or NULL. */
const char *group_excuse(const struct group *group);
/* Whether they are blocks that the JVM keeps for itself, as its compiler does for each method. */
bool owner_is_jvm_itself(const struct group *group);
