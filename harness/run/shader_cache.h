/* shader_cache.h: sees to it that Mesa has a shader cache.
 *
 * A shader that has to be compiled leaves half a megabyte more in RSS than one from the cache. With
 * a cache, a second run is the same as on any machine that has run the program before. */
#pragma once

#include <stdbool.h>

struct shader_cache {
    char *folder; /* NULL: none could be made. */
    bool is_temporary;
};

/* Takes the user's own, or a temporary one where that is switched off or cannot be written. */
void shader_cache_init(struct shader_cache *cache);
void shader_cache_finish(struct shader_cache *cache);
