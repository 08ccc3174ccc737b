/* rules.c: what the ledger's core has to know about GL's kinds. */
#include "ledger/gl/context.h"
#include "ledger/gl/formats.h"

static void finish_list(struct ledger *ledger, struct object *list)
{
    list_clear(ledger, &gl_part(list)->calls);
}

static const char *format_name(uint32_t format)
{
    return format_find(format)->name;
}

void ledger_init_gl(struct ledger *ledger)
{
    struct kind_rules *rules = ledger->rules[RULES_GL];
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (kind_is_gpu(kind))
            rules[kind] = (struct kind_rules){
                .own_bytes = sizeof(struct gl_object),
                .finish = storage_release,
                .format_name = format_name,
            };
    /* These keep their names for as long as they live (GL 4.6 §7.1, §7.3). */
    rules[KIND_SHADER].keeps_name = rules[KIND_PROGRAM].keeps_name = true;
    rules[KIND_LIST].finish = finish_list;
    rules[KIND_CONTEXT].finish = context_destroy;
    rules[KIND_CONTEXT].binds = true;
    rules[KIND_CONTEXT].state = ledger->params.allocator.take(sizeof(struct context_list));
}

void ledger_finish_gl(struct ledger *ledger)
{
    struct context_list *contexts = contexts_of(ledger);
    object_delete_all(ledger, &ledger->handles[KIND_CONTEXT]);
    /* What is left is current on some thread. */
    while (contexts->first)
        object_unpin(ledger, contexts->first->object);
    ledger->params.allocator.give_back(contexts, sizeof(*contexts));
}
