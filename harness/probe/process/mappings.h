/* mappings.h: counts the program's own mappings. */
#pragma once

#include "probe/probe.h"

/* For one that has just been made. */
void mappings_add(const void *address, size_t size, struct caller caller);
/* For the one at that address, before it goes. */
void mappings_remove(const void *address);
/* For the child of a fork: what it inherited stays the parent's. */
void mappings_forget(void);
