/* realms.c: see realms.h. */
#include "run/page/realms.h"

#include "model/each.h"

#include <string.h>

/* A context that has lived through this many marks is no part of the cycle. */
enum { LASTING_MARKS = 2 };

void realms_init(struct realms *realms)
{
    realms->list = g_ptr_array_new();
}

void realms_finish(struct realms *realms)
{
    while (realms->list->len > 0)
        realms_remove(realms, ((const struct realm *)realms->list->pdata[0])->session,
                      ((const struct realm *)realms->list->pdata[0])->id);
    g_ptr_array_unref(realms->list);
}

static struct realm *obtain(const struct realms *realms, const char *session, int64_t id)
{
    FOR_EACH (struct realm, realm, realms->list)
        if (realm->id == id && g_str_equal(realm->session, session))
            return realm;
    struct realm *realm = g_new(struct realm, 1);
    *realm = (struct realm){g_strdup(session), id, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                            g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    g_ptr_array_add(realms->list, realm);
    return realm;
}

void realms_remove(struct realms *realms, const char *session, int64_t id)
{
    g_autofree char *wanted = g_strdup(session);
    for (guint i = realms->list->len; i-- > 0;) {
        struct realm *realm = realms->list->pdata[i];
        if ((id && realm->id != id) || !g_str_equal(realm->session, wanted))
            continue;
        FOR_EACH_PAIR (key, context, realm->contexts)
            webgl_destroy_context(realms->webgl, ((struct page_context *)context)->context);
        g_hash_table_unref(realm->contexts);
        g_hash_table_unref(realm->sites);
        g_hash_table_unref(realm->dropped);
        g_free(realm->session);
        g_free(g_ptr_array_steal_index(realms->list, i));
    }
}

static void *next_key(const cJSON **cursor)
{
    return GUINT_TO_POINTER((uint32_t)loose_next_number(cursor));
}

static uint32_t next_site(const struct realm *realm, const cJSON **cursor)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(realm->sites, next_key(cursor)));
}

static int current_cycle(const struct realms *realms)
{
    return (int)book_cycle(realms->webgl->book);
}

static void add_context(const struct realms *realms, struct realm *realm, void *key, uint32_t site)
{
    struct page_context *context = g_new(struct page_context, 1);
    *context = (struct page_context){webgl_create_context(realms->webgl, site),
                                     current_cycle(realms), .since = current_cycle(realms)};
    g_hash_table_insert(realm->contexts, key, context);
}

static bool was_lasting(const struct page_context *context)
{
    return context->lost - context->since >= LASTING_MARKS;
}

/* False if it is none of those about a context. */
static bool change_context(struct realms *realms, struct page_context *context, const char *name,
                           const cJSON *cursor)
{
    if (g_str_equal(name, "lost")) {
        realms->losses++;
        realms->has_failed |= !loose_next_number(&cursor);
        context->is_lost = true;
        context->lost = current_cycle(realms);
        ledger_reset_context(realms->webgl->ledger, context->context);
    } else if (g_str_equal(name, "restored")) {
        if (was_lasting(context))
            realms->broken_in = context->lost + 1;
        context->is_lost = false;
        context->since = current_cycle(realms);
    } else if (g_str_equal(name, "label")) {
        uint32_t texture = (uint32_t)loose_next_number(&cursor);
        webgl_label(realms->webgl, context->context, texture, loose_next_text(&cursor));
    } else if (g_str_equal(name, "picture")) {
        uint32_t target = (uint32_t)loose_next_number(&cursor);
        webgl_paint(realms->webgl, context->context, target, loose_next_text(&cursor));
    } else {
        return false;
    }
    return true;
}

static bool take_record(struct realms *realms, struct realm *realm, const cJSON *first)
{
    const cJSON *cursor = first;
    const char *name = loose_next_text(&cursor);
    void *key = next_key(&cursor);
    struct page_context *context = g_hash_table_lookup(realm->contexts, key);
    if (!*name) {
        uint32_t site = next_site(realm, &cursor);
        if (context)
            webgl_replay(realms->webgl, context->context, loose_next_number(&first), site, cursor);
    } else if (g_str_equal(name, "stack")) {
        uint32_t site =
            reader_add_site(realms->reader, scripts_read_stack(realms->scripts, cursor));
        g_hash_table_insert(realm->sites, key, GUINT_TO_POINTER(site));
    } else if (g_str_equal(name, "context") && !context) {
        add_context(realms, realm, key, next_site(realm, &cursor));
    } else if (g_str_equal(name, "gone") && context) {
        webgl_destroy_context(realms->webgl, context->context);
        g_hash_table_remove(realm->contexts, key);
    } else if (g_str_equal(name, "dropped")) {
        g_hash_table_add(realm->dropped, key);
    } else {
        return context && change_context(realms, context, name, cursor);
    }
    return true;
}

void realms_receive(struct realms *realms, const char *session, int64_t id, char *payload)
{
    g_autoptr(cJSON) batch = loose_parse(payload, strlen(payload));
    struct realm *realm = NULL;
    for (const cJSON *record = batch ? batch->child : NULL; record; record = record->next) {
        const cJSON *cursor = record->child;
        realm = realm ? realm : obtain(realms, session, id);
        if (!take_record(realms, realm, cursor)) {
            const char *name = loose_next_text(&cursor);
            realms->on_record(g_steal_pointer(&realm), name, cursor, realms->data);
        }
    }
}

void realms_call(const struct realms *realms, struct browser *browser, const char *method)
{
    g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(int));
    FOR_EACH (struct realm, realm, realms->list) {
        if (g_hash_table_size(realm->contexts) == 0)
            continue;
        int question = devtools_ask(&browser->devtools, realm->session, "Runtime.evaluate",
                                    "\"expression\":\"plateauAgent.%s()\",\"silent\":true,"
                                    "\"contextId\":%" G_GINT64_FORMAT,
                                    method, realm->id);
        g_array_append_val(questions, question);
    }
    for (guint i = 0; i < questions->len; i++)
        cJSON_Delete(browser_await(browser, g_array_index(questions, int, i)));
}

int realms_count_contexts(const struct realms *realms)
{
    int count = 0;
    FOR_EACH (struct realm, realm, realms->list)
        FOR_EACH_PAIR (key, context, realm->contexts)
            count += !((const struct page_context *)context)->is_lost;
    return count;
}

int realms_find_loss(const struct realms *realms)
{
    FOR_EACH (struct realm, realm, realms->list) {
        FOR_EACH_PAIR (key, value, realm->contexts) {
            const struct page_context *context = value;
            if (context->is_lost && context->born == 0 && was_lasting(context))
                return context->lost + 1;
        }
    }
    return realms->broken_in;
}
