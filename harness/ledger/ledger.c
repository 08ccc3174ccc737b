/* ledger.c: the ledger's lifetime. */
#include "ledger/object.h"

struct ledger *ledger_create(const struct ledger_params *params)
{
    struct ledger *ledger = params->allocator.take(sizeof(*ledger));
    ledger->params = *params;
    ledger->book = params->book;
    ledger->by_hand.kind = KIND_TRACKED;
    /* What plateau.h reports only explains why an object lives; it does not decide it. */
    ledger->rules[0][KIND_TRACKED].holds_loosely = ledger->by_hand.holds_loosely = true;
    return ledger;
}

void ledger_destroy(struct ledger *ledger)
{
    if (!ledger)
        return;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        object_delete_all(ledger, &ledger->handles[kind]);
    groups_finish(ledger);
    ledger->params.allocator.give_back(ledger, sizeof(*ledger));
}

void ledger_enter_visit(struct ledger *ledger, uint32_t number, const char *screen, size_t size)
{
    struct book *book = ledger->book;
    /* Nothing happened here in those that were passed over. */
    for (uint32_t at = number; at > book->visit && number - at < BOOK_VISITS; at--)
        book->visits[at % BOOK_VISITS] = (struct book_visit){at, book->gpu_bytes.value, 0, 0};
    book->visit = number;
    ledger->screen = ledger_text(ledger, screen, (int64_t)size);
    ledger->visit = ledger->screen ? &book->visits[number % BOOK_VISITS] : NULL;
}

void ledger_destroy_handle(struct ledger *ledger, enum kind kind, uint64_t handle)
{
    struct object *object = object_find(ledger->handles[kind], handle);
    if (object)
        object_delete(ledger, object);
}
