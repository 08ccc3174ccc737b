/* sites.c: see sites.h. */
#include "probe/sites.h"

#include "ledger/intern.h"
#include "probe/arena.h"
#include "probe/modules.h"
#include "probe/stack.h"

#include <errno.h>
#include <stdlib.h>

enum { GUESSES = 256 };

struct module_path {
    UT_hash_handle hh;
    uint32_t given, absolute; /* Texts. */
};

struct block_group {
    UT_hash_handle hh;
    uint64_t key;
    uint32_t id;
};

static struct interner texts, sites;
static struct module_path *module_paths;
static struct block_group *block_groups;

void sites_init(void)
{
    struct book *book = probe.book;
    texts =
        (struct interner){&table_allocator, book->texts, BOOK_TEXT_BYTES, &book->text_bytes, NULL};
    sites =
        (struct interner){&table_allocator, book->sites, BOOK_SITE_BYTES, &book->site_bytes, NULL};
    /* Group 0 is "not counted". The next take each kind's blocks that there is no room to tell
     * apart. */
    for (int kind = 0; kind < KIND_COUNT; kind++)
        book->block_kinds[1 + kind] = kind;
    book->block_group_count = 1 + KIND_COUNT;
}

/* What is stored never changes, so a guess can be checked without the lock. */
static uint32_t store(struct interner *interner, const void *bytes, size_t size,
                      _Atomic uint32_t *guess)
{
    uint32_t id = atomic_load_explicit(guess, memory_order_acquire);
    if (id && id + size < interner->capacity && !interner->area[id + size] &&
        memcmp(interner->area + id, bytes, size) == 0)
        return id;
    lock_take(&probe.table_lock);
    id = intern(interner, bytes, size);
    lock_release(&probe.table_lock);
    if (!id)
        probe.book->overflowed = true;
    atomic_store_explicit(guess, id, memory_order_release);
    return id;
}

/* The same text mostly comes from the same place. */
uint32_t text_intern(const char *text, size_t size)
{
    static _Atomic uint32_t guesses[GUESSES];
    return store(&texts, text, size, &guesses[table_hash(&text, sizeof(text)) % GUESSES]);
}

uint32_t string_intern(const char *text)
{
    return text ? text_intern(text, strnlen(text, PATH_MAX)) : text_intern("", 0);
}

/* ld.so has no name for the executable, and keeps a relative one as it was given. Call this with
 * the table lock held, which also guards the buffer: a fibre's stack may be too small for it. */
static uint32_t absolute_path(const char *name)
{
    static char path[PATH_MAX];
    int saved_errno = errno;
    ssize_t length =
        readlink(*name ? "/proc/thread-self/cwd" : "/proc/thread-self/exe", path, sizeof(path));
    errno = saved_errno;
    size_t rest = strlen(name);
    if (length <= 0 || length + 1 + rest >= sizeof(path))
        return 0;
    if (rest) {
        path[length++] = '/';
        memcpy(path + length, name, rest + 1);
    }
    return intern(&texts, path, length + rest);
}

static uint32_t module_text(const struct link_map *module)
{
    const struct allocator *allocator = &table_allocator;
    uint32_t given = string_intern(module->l_name);
    if (module->l_name[0] == '/')
        return given;

    lock_take(&probe.table_lock);
    struct module_path *known;
    HASH_FIND(hh, module_paths, &given, sizeof(given), known);
    if (!known) {
        known = allocator->take(sizeof(*known));
        known->given = given;
        known->absolute = absolute_path(module->l_name);
        HASH_ADD(hh, module_paths, given, sizeof(given), known);
    }
    lock_release(&probe.table_lock);
    return known->absolute;
}

uint32_t site_store(const struct book_site *site)
{
    static _Atomic uint32_t guesses[GUESSES];
    uint64_t position = site->count ? site->frames[0].position : 0;
    return store(&sites, site, sizeof(site->count) + site->count * sizeof(site->frames[0]),
                 &guesses[position % GUESSES]);
}

uint32_t site_intern(const uintptr_t *return_addresses, int count)
{
    struct book_site site = {0};
    const struct link_map *previous = NULL;
    uint32_t file = 0;
    for (int i = 0; i < count; i++) {
        const struct link_map *module = module_at((const void *)(return_addresses[i] - 1));
        if (!module)
            continue;
        if (module != previous)
            file = module_text(module);
        previous = module;
        site.frames[site.count++] =
            (struct book_frame){.file = file, .position = return_addresses[i] - module->l_addr};
    }
    return site_store(&site);
}

struct ledger *site_lock_ledger(void)
{
    probe_lock();
    if (!stack_recognise(self.caller, &self.site)) {
        probe_unlock();
        self.site = stack_walk(WALK_SITE, self.caller);
        probe_lock();
    }
    self.site_state = SITE_KNOWN;
    return probe.ledger;
}

void site_unlock_ledger(void)
{
    probe_unlock();
    /* So that it is known the next time. */
    if (self.site_state == SITE_MISSED)
        stack_walk(WALK_SITE, self.caller);
}

/* A bind that makes an object, or a delete that misses, shows only in the middle of an edit. Where
 * other threads would wait, the first such call from each stack makes do with one frame. */
uint32_t site_of_call(void)
{
    if (self.site_state == SITE_UNKNOWN && !stack_recognise(self.caller, &self.site)) {
        bool has_threads = probe.book->has_threads;
        self.site =
            has_threads ? site_intern(&self.caller.ip, 1) : stack_walk(WALK_SITE, self.caller);
        self.site_state = has_threads ? SITE_MISSED : SITE_KNOWN;
    }
    return self.site;
}

void sites_prepare_for_sandbox(void)
{
    module_text(module_first());
}

uint64_t site_position_in(uint32_t id, const struct link_map *module)
{
    const struct book_site *site = (const void *)(probe.book->sites + id);
    uint32_t file = module_text(module);
    for (uint64_t i = 0; id && i < site->count; i++)
        if (site->frames[i].file == file)
            return site->frames[i].position;
    return 0;
}

uint32_t block_group_of(enum kind kind, uint32_t site, uint32_t script)
{
    _Static_assert(BOOK_SITE_BYTES <= 1 << 28, "two sites and a kind fit the key");
    uint64_t key = (uint64_t)kind << 56 | (uint64_t)script << 28 | site;
    const struct allocator *allocator = &table_allocator;
    struct book *book = probe.book;
    lock_take(&probe.table_lock);
    struct block_group *group;
    HASH_FIND(hh, block_groups, &key, sizeof(key), group);
    if (!group && book->block_group_count < BOOK_BLOCK_GROUPS) {
        group = allocator->take(sizeof(*group));
        group->key = key;
        group->id = book->block_group_count;
        HASH_ADD(hh, block_groups, key, sizeof(key), group);
        book->block_sites[group->id] = site;
        book->block_scripts[group->id] = script;
        book->block_kinds[group->id] = kind;
        book->block_group_count++;
    }
    lock_release(&probe.table_lock);
    return group ? group->id : 1 + kind;
}
