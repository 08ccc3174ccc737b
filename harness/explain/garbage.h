/* garbage.h: what a runtime's collector did when it was asked. */
#pragma once

#include "model/result.h"

/* Adds a notice if anything had piled up, or if a leak may be garbage after all. */
void garbage_add_notice(struct result *result);
