/* environment.h: the conditions that a program is given, and those that it turned out to have. */
#pragma once

#include "model/result.h"

/* plateau's own variables, then those that steady the driver, then the workload's. */
char **environment_create(const struct workload *workload, const char *shader_cache);
/* Has the Vulkan loader find the layer's manifest under `folder`, whose path has no colon. */
char **environment_add_layer(char **env, const char *folder);
/* Sets the result's renderer and environment from the driver's strings, which may be NULL. */
void environment_describe(struct result *result, const struct workload *workload,
                          const char *renderer, const char *version);
