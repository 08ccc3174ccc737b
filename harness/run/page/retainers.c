/* retainers.c: see retainers.h.
 *
 * What grows with a leak is where the shortest ways to its objects part. The nearest such container
 * is often a library's list of everything, so it is taken out and the search is made again. */
#include "run/page/retainers.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RETAINERS = 5 };

#define UNREACHED UINT32_MAX

struct arrival {
    uint32_t from, edge;
};

struct search {
    const struct snapshot *snapshot;
    struct arrival *arrivals; /* By node. */
    uint32_t *queue, queued;
    GHashTable *weak_maps; /* By id: the arrivals that wait for its table, or NULL once reached. */
    GArray *banned;
};

static void arrive(struct search *search, uint32_t node, struct arrival arrival)
{
    if (search->arrivals[node].from == UNREACHED) {
        search->arrivals[node] = arrival;
        search->queue[search->queued++] = node;
    }
}

/* The id of the WeakMap's table for an edge that leads to one of its values, or else 0. V8 gives
 * both the key and the table such an edge. */
static uint32_t weak_map_of(const struct snapshot *snapshot, struct edge edge)
{
    static const char words[] = " pair in WeakMap (table @";
    const char *name = edge.type == EDGE_INTERNAL ? snapshot_raw_name(snapshot, edge.name) : "\"";
    const char *found = g_ascii_isdigit(name[1]) ? strstr(name, words) : NULL;
    return found ? (uint32_t)strtoul(found + strlen(words), NULL, 10) : 0;
}

/* A value lives only while both do, and it is the key that the page has to let go of. */
static void pass_weak_map(struct search *search, uint32_t table, bool is_table,
                          struct arrival arrival)
{
    void *key = GUINT_TO_POINTER(table), *value = NULL;
    bool is_known = g_hash_table_lookup_extended(search->weak_maps, key, NULL, &value);
    GArray *waiting = value;
    if (is_table) {
        for (guint i = 0; waiting && i < waiting->len; i++) {
            struct arrival late = g_array_index(waiting, struct arrival, i);
            arrive(search, snapshot_edge(search->snapshot, late.edge).to, late);
        }
        g_hash_table_insert(search->weak_maps, key, NULL);
    } else if (is_known && !waiting) {
        arrive(search, snapshot_edge(search->snapshot, arrival.edge).to, arrival);
    } else {
        if (!waiting)
            g_hash_table_insert(search->weak_maps, key,
                                waiting = g_array_new(FALSE, FALSE, sizeof(struct arrival)));
        g_array_append_val(waiting, arrival);
    }
}

static void leave(struct search *search, uint32_t index)
{
    struct node node = snapshot_node(search->snapshot, index);
    for (uint32_t at = node.first_edge; at < node.end_edge; at++) {
        struct edge edge = snapshot_edge(search->snapshot, at);
        if (edge.type == EDGE_WEAK || search->arrivals[edge.to].from != UNREACHED)
            continue;
        uint32_t table = weak_map_of(search->snapshot, edge);
        if (table)
            pass_weak_map(search, table, table == node.id, (struct arrival){index, at});
        else
            arrive(search, edge.to, (struct arrival){index, at});
    }
}

/* A banned node only seems to be, and has no edge. */
static bool is_reached(const struct search *search, uint32_t node)
{
    return search->arrivals[node].edge != UNREACHED;
}

static void search_breadth_first(struct search *search, const uint32_t *objects, int count)
{
    memset(search->arrivals, 0xFF,
           snapshot_count_nodes(search->snapshot) * sizeof(*search->arrivals));
    g_hash_table_remove_all(search->weak_maps);
    for (guint i = 0; i < search->banned->len; i++)
        search->arrivals[g_array_index(search->banned, uint32_t, i)].from = 0;
    search->queued = 0;
    arrive(search, 0, (struct arrival){0, 0});
    int found = 0;
    for (uint32_t next = 0; next < search->queued && found < count; next++) {
        leave(search, search->queue[next]);
        while (found < count && is_reached(search, objects[found]))
            found++;
    }
}

static GArray *trace(const struct search *search, uint32_t object)
{
    guint length = 0;
    for (uint32_t node = object; node && is_reached(search, object);
         node = search->arrivals[node].from)
        length++;
    GArray *steps = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(struct step)), length);
    for (uint32_t node = object; length > 0; node = search->arrivals[node].from)
        g_array_index(steps, struct step, --length) =
            (struct step){search->arrivals[node].edge, node};
    return steps;
}

static guint count_shared(const GArray *a, const GArray *b)
{
    guint count = 0;
    while (count + 1 < a->len && count < b->len &&
           g_array_index(a, struct step, count).node == g_array_index(b, struct step, count).node)
        count++;
    return count;
}

/* One of the objects may also be in a cache of the latest, so two that go together decide. With
 * only one, the nearest holder has to do. */
static struct retainer choose(const struct search *search, const uint32_t *objects, int count)
{
    GArray *ways[RETAINERS_MAX_OBJECTS];
    for (int i = 0; i < count; i++)
        ways[i] = trace(search, objects[i]);
    int best = 0;
    guint most = count == 1 && ways[0]->len > 0 ? ways[0]->len - 1 : 0;
    for (int i = 0; i < count; i++) {
        for (int other = 0; other < count; other++) {
            if (other != i && count_shared(ways[i], ways[other]) > most) {
                most = count_shared(ways[i], ways[other]);
                best = i;
            }
        }
    }
    struct retainer retainer = {most ? g_array_ref(ways[best]) : NULL, most - 1};
    for (int i = 0; i < count; i++)
        g_array_unref(ways[i]);
    return retainer;
}

static void destroy_retainer(void *data)
{
    g_array_unref(((struct retainer *)data)->steps);
    g_free(data);
}

static void destroy_waiting(void *data)
{
    if (data)
        g_array_unref(data);
}

GPtrArray *retainers_find(const struct snapshot *snapshot, const uint32_t *objects, int count)
{
    uint32_t nodes = snapshot_count_nodes(snapshot);
    struct arrival *arrivals = g_new(struct arrival, nodes);
    uint32_t *queue = g_new(uint32_t, nodes);
    g_autoptr(GHashTable) weak_maps = g_hash_table_new_full(NULL, NULL, NULL, destroy_waiting);
    g_autoptr(GArray) banned = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct search search = {snapshot, arrivals, queue, 0, weak_maps, banned};

    GPtrArray *retainers = g_ptr_array_new_with_free_func(destroy_retainer);
    while (retainers->len < (count > 1 ? MAX_RETAINERS : (guint)count)) {
        search_breadth_first(&search, objects, count);
        struct retainer retainer = choose(&search, objects, count);
        if (!retainer.steps)
            break;
        g_ptr_array_add(retainers, g_memdup2(&retainer, sizeof(retainer)));
        g_array_append_val(banned,
                           g_array_index(retainer.steps, struct step, retainer.container).node);
    }
    g_free(arrivals);
    g_free(queue);
    return retainers;
}
