/* holders.c: tells the objects that a page has dropped from those that it holds, and finds what
 * holds those. */
#include "model/each.h"
#include "run/page/page_run.h"
#include "run/page/retainer_text.h"

enum {
    /* Each costs a few searches through the heap. */
    MAX_SEARCHED_GROUPS = 12,
    SHOWN_RETAINERS = 3,
};

struct survivor {
    const struct realm *realm;
    uint32_t id, born;
};

/* One group's objects. */
struct pile {
    struct group *group;
    GArray *held; /* Of struct survivor. */
    int64_t dropped;
};

struct census {
    const struct page_run *page;
    const struct realm *realm;
    uint32_t context_id;
    GHashTable *piles; /* By group. */
};

static void destroy_pile(void *data)
{
    g_array_unref(((struct pile *)data)->held);
    g_free(data);
}

static void count_object(const struct object_view *object, void *data)
{
    const struct census *census = data;
    const GPtrArray *groups = census->page->reader->groups;
    struct group *group = object->group < groups->len ? groups->pdata[object->group] : NULL;
    if (!group || group->flags & GROUP_DELETED)
        return;
    struct pile *pile = g_hash_table_lookup(census->piles, group);
    if (!pile) {
        pile = g_new(struct pile, 1);
        *pile = (struct pile){group, g_array_new(FALSE, FALSE, sizeof(struct survivor)), 0};
        g_hash_table_insert(census->piles, group, pile);
    }
    struct survivor survivor = {
        census->realm, group->kind == KIND_CONTEXT ? census->context_id : (uint32_t)object->name,
        object->born};
    if (g_hash_table_contains(census->realm->dropped, GUINT_TO_POINTER(survivor.id)))
        pile->dropped++;
    else
        g_array_append_val(pile->held, survivor);
}

static GHashTable *take_census(const struct page_run *page)
{
    struct census census = {page, .piles = g_hash_table_new_full(NULL, NULL, NULL, destroy_pile)};
    FOR_EACH (struct realm, realm, page->realms.list) {
        census.realm = realm;
        FOR_EACH_PAIR (id, context, realm->contexts) {
            census.context_id = GPOINTER_TO_UINT(id);
            context_each_object(((struct page_context *)context)->context, count_object, &census);
        }
    }
    return census.piles;
}

void page_find_dropped(struct page_run *page)
{
    realms_call(&page->realms, &page->browser, "reportDropped");
    page_take_events(page);
    g_autoptr(GHashTable) piles = take_census(page);
    /* The latest may still be bound, and a cache may have lost one. */
    FOR_EACH_PAIR (group, value, piles) {
        const struct pile *pile = value;
        pile->group->flags &= ~GROUP_DROPPED;
        if (pile->dropped > pile->held->len)
            pile->group->flags |= GROUP_DROPPED;
    }
}

static int oldest_first(const void *first, const void *second)
{
    const struct survivor *a = first, *b = second;
    return a->born != b->born ? (a->born > b->born ? 1 : -1) : (a->id > b->id) - (a->id < b->id);
}

/* Leaves a few from different cycles and one session: not the first or the last, if there are
 * others, since something else may hold those. */
static void choose_examples(GArray *held)
{
    g_array_sort(held, oldest_first);
    struct survivor *all = (void *)held->data;
    const char *session = all[held->len / 2].realm->session;
    guint cycles = 0;
    for (guint i = 0; i < held->len; i++)
        if (g_str_equal(all[i].realm->session, session) &&
            (cycles == 0 || all[i].born != all[cycles - 1].born))
            all[cycles++] = all[i];
    guint count = MIN(cycles, RETAINERS_MAX_OBJECTS);
    for (guint i = 0; i < count; i++)
        all[i] = all[cycles > count ? (i + 1) * cycles / (count + 1) : i];
    g_array_set_size(held, count);
}

static bool take_snapshot(struct page_run *page, const char *session)
{
    struct browser *browser = &page->browser;
    snapshot_destroy(page->snapshot);
    page->snapshot = snapshot_create();
    browser_extend_deadline(browser);
    cJSON_Delete(browser_await(
        browser, devtools_ask(&browser->devtools, session, "HeapProfiler.takeHeapSnapshot", NULL)));
    return snapshot_complete(page->snapshot);
}

/* Only after the snapshot, in which the handle that this makes would be a holder. */
static uint32_t find_node(struct page_run *page, struct survivor survivor)
{
    struct browser *browser = &page->browser;
    const char *session = survivor.realm->session;
    g_autoptr(cJSON) object = browser_await(
        browser,
        devtools_ask(&browser->devtools, session, "Runtime.evaluate",
                     "\"expression\":\"plateauAgent.find(%u)\",\"contextId\":%" G_GINT64_FORMAT,
                     survivor.id, survivor.realm->id));
    g_autofree char *handle = loose_quote(loose_text(object, "result.result.objectId"));
    g_autoptr(cJSON) reply = browser_await(browser, devtools_ask(&browser->devtools, session,
                                                                 "HeapProfiler.getHeapObjectId",
                                                                 "\"objectId\":%s", handle));
    return snapshot_find(
        page->snapshot,
        g_ascii_strtoll(loose_text(reply, "result.heapSnapshotObjectId"), NULL, 10));
}

static const char *session_of(const struct pile *pile)
{
    return g_array_index(pile->held, struct survivor, 0).realm->session;
}

/* The user's own come first. Then one that holds from further out does, as a cache of assets does
 * beside a renderer's list of its textures. */
static int most_telling_first(const void *first, const void *second)
{
    const struct retainer_text *a = first, *b = second;
    return a->is_own != b->is_own ? b->is_own - a->is_own
                                  : (a->distance < b->distance) - (a->distance > b->distance);
}

static void add_retainers(struct page_run *page, const struct pile *pile)
{
    uint32_t nodes[RETAINERS_MAX_OBJECTS];
    int count = 0;
    for (guint i = 0; i < pile->held->len; i++)
        if ((nodes[count] = find_node(page, g_array_index(pile->held, struct survivor, i))))
            count++;
    g_autoptr(GPtrArray) retainers = retainers_find(page->snapshot, nodes, count);
    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(struct retainer_text));
    FOR_EACH (struct retainer, retainer, retainers) {
        struct retainer_text text =
            retainer_describe(page->snapshot, retainer, &page->scripts, session_of(pile),
                              kind_infos[pile->group->kind].noun);
        if (text.path)
            g_array_append_val(texts, text);
    }
    g_array_sort(texts, most_telling_first);
    for (guint i = 0; i < MIN(texts->len, SHOWN_RETAINERS); i++) {
        const struct retainer_text *text = &g_array_index(texts, struct retainer_text, i);
        struct group *group = recording_add_group(page->recording, KIND_RETAINER);
        group->held = pile->group;
        group->name = text->path;
        group->script = text->declared;
    }
}

void page_find_holders(struct page_run *page, GPtrArray *groups)
{
    g_autoptr(GHashTable) piles = take_census(page);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    FOR_EACH (struct group, group, groups) {
        struct pile *pile = g_hash_table_lookup(piles, group);
        if (pile && pile->held->len > 0 && !(group->flags & GROUP_DROPPED) &&
            wanted->len < MAX_SEARCHED_GROUPS) {
            choose_examples(pile->held);
            g_ptr_array_add(wanted, pile);
        }
    }
    while (wanted->len > 0) {
        const char *session = session_of(wanted->pdata[0]);
        if (!take_snapshot(page, session)) {
            result_add_notice(page->recording->measured,
                              "No holders are named, as the browser gave no heap snapshot%s.",
                              page->browser.halt == HALT_TIMEOUT ? " within the timeout" : "");
            break;
        }
        for (guint i = 0; i < wanted->len;) {
            if (g_str_equal(session_of(wanted->pdata[i]), session))
                add_retainers(page, g_ptr_array_remove_index(wanted, i));
            else
                i++;
        }
    }
    g_clear_pointer(&page->snapshot, snapshot_destroy);
}
