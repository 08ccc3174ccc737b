/* ledger.h: which objects live, their bytes, and who holds them.
 *
 * It knows no graphics API: each has its rules in a folder of its own. It makes no system call, and
 * keeps its totals and groups in a book. One thread at a time may use it. */
#pragma once

#include "channel/book.h"
#include "ledger/table.h"

struct ledger;

struct ledger_params {
    struct book *book; /* Zeroed. */
    struct allocator allocator;
    uint32_t (*site)(void); /* The stack of the call being recorded. */
    uint32_t (*text)(const char *text, size_t size);
};

struct ledger *ledger_create(const struct ledger_params *params);
void ledger_destroy(struct ledger *ledger);
/* Writes all counts into the book again, which must have none. */
void ledger_republish(struct ledger *ledger);

/* What is made from now on belongs to this visit. `screen` is empty for none. */
void ledger_enter_visit(struct ledger *ledger, uint32_t number, const char *screen, size_t size);

/* For an object whose name holds in the whole process. An unknown one is ignored. */
void ledger_destroy_handle(struct ledger *ledger, enum kind kind, uint64_t handle);

/* The objects of plateau.h. Unknown addresses are ignored. */

void ledger_track(struct ledger *ledger, const void *address, const char *kind, const char *label,
                  uint32_t script);
void ledger_untrack(struct ledger *ledger, const void *address);
void ledger_retain(struct ledger *ledger, const void *holder, const void *address, uint32_t script);
void ledger_release(struct ledger *ledger, const void *holder, const void *address);
void ledger_set_state(struct ledger *ledger, const void *address, const char *state);
void ledger_mark_dropped(struct ledger *ledger, const void *holder, const char *skipped_call);
