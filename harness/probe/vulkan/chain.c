/* chain.c: see chain.h. Chains are used again but never freed, since any thread may be passing one.
 */
#include "probe/vulkan/chain.h"

#include "probe/arena.h"

#include <stdlib.h>

struct chain *_Atomic chains[CHAIN_BUCKETS];

struct chain *chain_create(const void *dispatchable)
{
    const void *key = chain_key(dispatchable);
    struct chain *_Atomic *bucket = chain_bucket(key);
    lock_take(&probe.table_lock);
    /* A device that its instance has taken down with it leaves its key behind. */
    struct chain *chain = chain_of(dispatchable);
    for (struct chain *at = *bucket; at && !chain; at = at->following)
        chain = at->key ? NULL : at;
    if (!chain) {
        chain = table_allocator.take(sizeof(*chain));
        chain->following = *bucket;
        *bucket = chain;
    }
    memset(&chain->scope, 0, sizeof(*chain) - offsetof(struct chain, scope));
    chain->key = key;
    lock_release(&probe.table_lock);
    return chain;
}

void chain_destroy(struct chain *chain)
{
    chain->key = NULL;
}

static int compare_name(const void *name, const void *command)
{
    return strcmp(name, ((const struct command *)command)->name);
}

const struct command *command_find(const char *name)
{
    return bsearch(name, vulkan_commands, COMMAND_COUNT, sizeof(*vulkan_commands), compare_name);
}
