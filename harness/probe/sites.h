/* sites.h: stores texts and stacks in the book, and gives their ids. Thread-safe. */
#pragma once

#include "probe/probe.h"

#include <link.h>

void sites_init(void);
uint32_t text_intern(const char *text, size_t size);
/* NULL counts as empty. */
uint32_t string_intern(const char *text);
uint32_t site_store(const struct book_site *site);
/* Frames are stored as module and offset, so that they outlast an unloaded library. */
uint32_t site_intern(const uintptr_t *return_addresses, int count);

/* Does now what would later take a system call. */
void sites_prepare_for_sandbox(void);

/* As probe_lock, for a call that makes something: any unwinding is done outside the lock. */
struct ledger *site_lock_ledger(void);
/* As probe_unlock, for a call that may have needed its site unexpectedly. */
void site_unlock_ledger(void);
/* Of the call that this thread is recording, for the locked ledger. */
uint32_t site_of_call(void);
/* That of its first frame in the module, or 0 if it has none. */
uint64_t site_position_in(uint32_t site, const struct link_map *module);

/* The group for the blocks of that kind that are made at a site. */
uint32_t block_group_of(enum kind kind, uint32_t site, uint32_t script);
