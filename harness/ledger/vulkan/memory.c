/* memory.c: which memory a resource lies in, and which places in it have been vacated.
 *
 * Destroying a resource leaves its memory. A place stays noted, as a clue, until the memory is
 * freed or something else is bound there. That also shows what a sub-allocator never gets back. */
#include "ledger/vulkan/part.h"

/* Clues are no part of a verdict, so they are not worth a search among more. */
enum { MAX_PLACES = 4095 };

struct place {
    uint64_t start, end;
    struct ledger_group *clue;
};

static struct memory_part *memory_part(struct object *memory)
{
    return (struct memory_part *)memory->own;
}

static uint32_t first_ending_after(const struct memory_part *memory, uint64_t offset)
{
    uint32_t low = 0, high = memory->vacated_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (memory->vacated[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Returns where a place with that start now belongs. */
static uint32_t forget_places(struct ledger *ledger, struct memory_part *memory, uint64_t start,
                              uint64_t end)
{
    uint32_t first = first_ending_after(memory, start), last = first;
    for (; last < memory->vacated_count && memory->vacated[last].start < end; last++)
        group_add(ledger, memory->vacated[last].clue, -1, 0);
    if (last > first)
        memmove(memory->vacated + first, memory->vacated + last,
                (memory->vacated_count - last) * sizeof(struct place));
    memory->vacated_count -= last - first;
    return first;
}

static void free_places(struct ledger *ledger, struct memory_part *memory)
{
    if (memory->vacated)
        ledger->params.allocator.give_back(memory->vacated,
                                           memory->vacated_room * sizeof(struct place));
}

static void make_room(struct ledger *ledger, struct memory_part *memory)
{
    uint32_t room = 2 * memory->vacated_room + 1;
    struct place *places = ledger->params.allocator.take(room * sizeof(*places));
    if (memory->vacated)
        memcpy(places, memory->vacated, memory->vacated_count * sizeof(*places));
    free_places(ledger, memory);
    memory->vacated = places;
    memory->vacated_room = room;
}

void memory_note_vacated(struct ledger *ledger, struct object *resource)
{
    struct memory_part *memory = memory_part(resource->holds->held);
    uint64_t start = ((struct resource_part *)resource->own)->offset;
    uint64_t end = start + (uint64_t)resource->bytes;
    uint32_t index = forget_places(ledger, memory, start, end);
    if (memory->vacated_count == MAX_PLACES)
        return;
    if (memory->vacated_count == memory->vacated_room)
        make_room(ledger, memory);

    struct group_key key = {
        .kind = KIND_CLUE,
        .flags = GROUP_VACATED,
        .site = ledger->params.site(),

        /* Sizes would otherwise make a group for each resource of a site that has too many. */
        .link = {resource->group->id, resource->holds->held->group->id,
                 resource->group->key.flags & GROUP_VARIOUS ? 0 : (uint64_t)resource->bytes},
    };
    memmove(memory->vacated + index + 1, memory->vacated + index,
            (memory->vacated_count++ - index) * sizeof(struct place));
    memory->vacated[index] = (struct place){start, end, group_for(ledger, &key)};
    group_add(ledger, memory->vacated[index].clue, 1, 0);
}

void memory_finish(struct ledger *ledger, struct object *memory)
{
    forget_places(ledger, memory_part(memory), 0, UINT64_MAX);
    free_places(ledger, memory_part(memory));
}

void vulkan_bind(struct ledger *ledger, struct vulkan_call call, uint64_t resource, uint64_t memory,
                 uint64_t offset)
{
    struct object *bound = scope_find(call.scope, vulkan_types[call.type].id, resource);
    struct object *home = scope_find(call.scope, VK_OBJECT_TYPE_DEVICE_MEMORY, memory);
    if (!bound || !home)
        return;
    /* An image's planes may lie in different places. The first stands for all. */
    if (!bound->holds)
        ((struct resource_part *)bound->own)->offset = offset;
    object_hold(ledger, bound, (uintptr_t)home, home);
    forget_places(ledger, memory_part(home), offset, offset + (uint64_t)bound->bytes);
}

static bool view_memory(struct object *memory, uint64_t offset, struct memory_view *view)
{
    if (memory)
        *view = (struct memory_view){memory_part(memory)->handle, (uint64_t)memory->bytes, offset,
                                     &memory_part(memory)->mapping};
    return memory;
}

bool vulkan_find_memory(struct scope *scope, uint64_t memory, struct memory_view *view)
{
    return view_memory(scope_find(scope, VK_OBJECT_TYPE_DEVICE_MEMORY, memory), 0, view);
}

bool vulkan_find_memory_of(struct scope *scope, uint64_t buffer, struct memory_view *view)
{
    struct object *object = scope_find(scope, VK_OBJECT_TYPE_BUFFER, buffer);
    return object && object->holds &&
           view_memory(object->holds->held, ((struct resource_part *)object->own)->offset, view);
}
