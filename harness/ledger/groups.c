/* groups.c: files objects and holds under groups, and keeps the book's figures up to date. */
#include "ledger/object.h"

enum {
    /* Streamed buffers and numbered labels would otherwise make a group for each object. */
    MAX_VARIANTS_PER_SITE = 512,
    MAX_TEXT_BYTES = 200,
};

uint32_t ledger_text(struct ledger *ledger, const char *text, int64_t size)
{
    if (!text)
        return 0;
    size_t length = strnlen(text, size < 0 || size > MAX_TEXT_BYTES ? MAX_TEXT_BYTES : size);
    return length ? ledger->params.text(text, length) : 0;
}

static struct ledger_group *find_group(struct ledger *ledger, const struct group_key *key)
{
    struct ledger_group *group;
    HASH_FIND(hh, ledger->groups, key, sizeof(*key), group);
    return group;
}

static struct ledger_group *obtain_group(struct ledger *ledger, const struct group_key *key)
{
    const struct allocator *allocator = &ledger->params.allocator;
    struct book *book = ledger->book;
    /* The last few are saved for one catch-all of each kind, so that totals stay exact. */
    struct group_key catch_all = {.kind = key->kind, .rules = key->rules, .flags = GROUP_VARIOUS};
    struct ledger_group *group = find_group(ledger, key);
    if (!group && book->group_count >= BOOK_GROUPS - RULE_SETS * KIND_COUNT) {
        book->overflowed = true;
        key = &catch_all;
        group = find_group(ledger, key);
    }
    if (group)
        return group;

    group = allocator->take(sizeof(*group));
    group->key = *key;
    group->id = HASH_COUNT(ledger->groups) + 1;
    HASH_ADD(hh, ledger->groups, key, sizeof(*key), group);
    book->groups[group->id].key = *key;
    const struct kind_rules *rules = &ledger->rules[key->rules][key->kind];
    if (rules->format_name && key->shape.format)
        book->groups[group->id].format_name =
            ledger_text(ledger, rules->format_name(key->shape.format), -1);
    book->group_count = group->id + 1;
    return group;
}

struct ledger_group *group_for(struct ledger *ledger, const struct group_key *key)
{
    struct ledger_group *group = find_group(ledger, key);
    if (group)
        return group;
    if (kind_infos[key->kind].family == FAMILY_EVIDENCE)
        return obtain_group(ledger, key);

    struct group_key various = *key;
    various.flags |= GROUP_VARIOUS;
    various.label = 0;
    if (kind_is_gpu(key->kind))
        memset(&various.shape, 0, sizeof(various.shape));
    group = obtain_group(ledger, &various);
    if (group->variants >= MAX_VARIANTS_PER_SITE)
        return group;
    group->variants++;
    return obtain_group(ledger, key);
}

static void publish(struct ledger *ledger, const struct ledger_group *group)
{
    struct book_tally *tally = &ledger->book->tallies[group->id];
    tally->count = group->count;
    tally->bytes = group->bytes;
    if (group->bytes > tally->peak_bytes)
        tally->peak_bytes = group->bytes;
}

void group_add(struct ledger *ledger, struct ledger_group *group, int64_t count, int64_t bytes)
{
    group->count += count;
    group->bytes += bytes;
    publish(ledger, group);
}

static void add_to_totals(struct book *book, enum kind kind, int64_t count, int64_t bytes)
{
    if (count)
        book_level_set(&book->counts[kind], book->counts[kind].value + count);
    if (bytes)
        book_level_set(&book->bytes[kind], book->bytes[kind].value + bytes);
    if (bytes && kind_is_in_gpu_bytes(kind))
        book_level_set(&book->gpu_bytes, book->gpu_bytes.value + bytes);
}

/* Call it after the totals have changed, and before the object has. */
static void add_to_visit(struct ledger *ledger, struct object *object, int64_t bytes, bool is_new)
{
    struct book_visit *visit = ledger->visit;
    if (!visit || object->kind == KIND_DEVICE_MEMORY)
        return;
    if (object->visit == visit->number)
        visit->own_bytes -= object->bytes;
    else if (!is_new)
        return;
    object->visit = (uint32_t)visit->number;
    visit->own_bytes += bytes;
    if (visit->own_bytes > visit->own_peak_bytes)
        visit->own_peak_bytes = visit->own_bytes;
    if (ledger->book->gpu_bytes.value > visit->peak_bytes)
        visit->peak_bytes = ledger->book->gpu_bytes.value;
}

void hold_regroup(struct ledger *ledger, struct hold *hold)
{
    const struct object *holder = hold->key.holder;
    if (hold->group)
        group_add(ledger, hold->group, -1, 0);
    hold->group = NULL;
    if (!hold->held || (rules_of(ledger, holder)->binds && !hold->held->deleted))
        return;

    struct group_key key = {
        .kind = KIND_HOLD,
        .site = hold->site,
        .script = hold->script,
        .link = {.holder = holder->group ? holder->group->id : 0, .held = hold->held->group->id},
    };
    hold->group = group_for(ledger, &key);
    group_add(ledger, hold->group, 1, 0);
}

static bool has_key(const struct ledger_group *group, const struct group_key *key)
{
    return group && memcmp(&group->key, key, sizeof(*key)) == 0;
}

/* Objects tend to take the same way as the one before, and comparing is cheaper than hashing. */
static struct ledger_group *group_at_guess(struct ledger *ledger, const struct group_key *key,
                                           struct ledger_group **guess)
{
    if (!has_key(*guess, key))
        *guess = group_for(ledger, key);
    return *guess;
}

/* A loop makes more of the same, and a cycle makes things in the same order as the last. */
static struct ledger_group *group_of_birth(struct ledger *ledger, const struct group_key *key)
{
    struct ledger_group **last = &ledger->last_births[key->kind];
    if (!has_key(*last, key))
        *last = group_at_guess(ledger, key, *last ? &(*last)->next_birth : last);
    return *last;
}

void object_regroup(struct ledger *ledger, struct object *object, const struct group_key *key,
                    int64_t bytes)
{
    struct ledger_group *previous = object->group;
    bool is_new = !previous || bytes > object->bytes;
    struct group_key in_screen;
    if (is_new && key->screen != ledger->screen) {
        in_screen = *key;
        in_screen.screen = ledger->screen;
        key = &in_screen;
    }
    object->group = previous ? group_at_guess(ledger, key, &previous->last_successor)
                             : group_of_birth(ledger, key);
    if (previous && object->group == previous && bytes == object->bytes)
        return;
    if (previous) {
        group_add(ledger, previous, -1, -object->bytes);
        book_note_death(ledger->book, previous->id, object->born, object->bytes);
    }
    object->born = book_cycle(ledger->book);
    group_add(ledger, object->group, 1, bytes);
    add_to_totals(ledger->book, object->kind, previous ? 0 : 1, bytes - object->bytes);
    add_to_visit(ledger, object, bytes, is_new);
    object->bytes = bytes;
    ledger->book->tallies[object->group->id].arrivals++;
    if (object->group == previous)
        return;

    struct hold *hold;
    DL_FOREACH2 (object->held_by, hold, after)
        hold_regroup(ledger, hold);
    DL_FOREACH (object->holds, hold)
        hold_regroup(ledger, hold);
}

void object_add_flag(struct ledger *ledger, struct object *object, enum group_flag flag)
{
    struct group_key key = object->group->key;
    key.flags |= flag;
    object_regroup(ledger, object, &key, object->bytes);
}

void object_leave_group(struct ledger *ledger, struct object *object)
{
    group_add(ledger, object->group, -1, -object->bytes);
    book_note_death(ledger->book, object->group->id, object->born, object->bytes);
    add_to_totals(ledger->book, object->kind, -1, -object->bytes);
    add_to_visit(ledger, object, 0, false);
}

void ledger_republish(struct ledger *ledger)
{
    for (struct ledger_group *group = ledger->groups; group; group = group->hh.next) {
        publish(ledger, group);
        add_to_totals(ledger->book, group->key.kind, group->count, group->bytes);
    }
}

void groups_finish(struct ledger *ledger)
{
    const struct allocator *allocator = &ledger->params.allocator;
    struct ledger_group *group = ledger->groups;
    HASH_CLEAR(hh, ledger->groups);
    while (group) {
        struct ledger_group *next = group->hh.next;
        allocator->give_back(group, sizeof(*group));
        group = next;
    }
}
