/* events.c: what is done about each of the browser's events, and each of the agent's records. */
#include "model/cycles.h"
#include "model/units.h"
#include "run/page/console.h"
#include "run/page/page_run.h"

#include <string.h>

enum { FIRST_ERROR_STATUS = 400, MAX_CAUSE_BYTES = 300 };

static const char *session_of(const cJSON *event)
{
    return loose_text(event, "sessionId");
}

static int cycles_of(const struct page_run *page)
{
    return page->recording->measured->cycles;
}

#define HANDLER(name) static void name(struct page_run *page, const cJSON *event G_GNUC_UNUSED)

HANDLER(on_attached)
{
    targets_attach(&page->targets, event);
}

HANDLER(on_request)
{
    server_answer(&page->server, &page->browser.devtools, event);
}

HANDLER(on_script)
{
    scripts_add(&page->scripts, event);
}

HANDLER(on_realm_begun)
{
    scripts_add_origin(&page->scripts, event);
}

HANDLER(on_dialog)
{
    devtools_tell(&page->browser.devtools, session_of(event), "Page.handleJavaScriptDialog",
                  "\"accept\":true");
}

HANDLER(on_snapshot_chunk)
{
    const char *chunk = loose_text(event, "params.chunk");
    if (page->snapshot)
        snapshot_feed(page->snapshot, chunk, strlen(chunk));
    browser_extend_deadline(&page->browser);
}

/* A crashed page would leave every question open. */
HANDLER(on_crash)
{
    const struct target *target = g_hash_table_lookup(page->targets.by_session, session_of(event));
    if (!target || target->is_worker)
        return;
    page_fail(page, "the page's process crashed after %d cycle%s", cycles_of(page),
              units_plural(cycles_of(page)));
    page->browser.halt = HALT_CRASHED;
}

HANDLER(on_batch)
{
    const cJSON *payload = loose_get(event, "params.payload");
    if (cJSON_IsString(payload))
        realms_receive(&page->realms, session_of(event),
                       loose_number(event, "params.executionContextId"), payload->valuestring);
    if (page->realms.has_failed)
        page_fail(page,
                  "the page lost its WebGL context in cycle %d: the browser took it away, as "
                  "it does when its GPU process crashes or runs out of memory",
                  cycles_of(page) + 1);
}

HANDLER(on_realm_ended)
{
    realms_remove(&page->realms, session_of(event),
                  loose_number(event, "params.executionContextId"));
}

HANDLER(on_detached)
{
    const char *session = loose_text(event, "params.sessionId");
    realms_remove(&page->realms, session, 0);
    g_hash_table_remove(page->targets.by_session, session);
    if (g_strcmp0(session, page->targets.top) == 0)
        page_fail(page, "the page was closed after %d cycle%s", cycles_of(page),
                  units_plural(cycles_of(page)));
}

/* A development server may have it load again as it starts. */
HANDLER(on_navigated)
{
    if (g_strcmp0(loose_text(event, "params.frame.id"), page->targets.top_frame) == 0 &&
        cycles_of(page) >= cycles_of_warm_up(WORKLOAD_MIN_CYCLES) && !page->workload->one_pass)
        page_fail(page,
                  "the page was loaded anew after cycle %d, which frees all that it has left: let "
                  "one document do the looping",
                  cycles_of(page));
}

static void print(struct page_run *page, const char *session, const char *text)
{
    const char *outer = page->printing;
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    page->printing = session;
    output_take(&page->console, line, strlen(line));
    page->printing = outer;
}

/* Where lines are read, the agent pauses after each. */
HANDLER(on_console)
{
    g_autofree char *text = console_format_call(loose_get(event, "params"));
    print(page, session_of(event), text);
}

HANDLER(on_log)
{
    const char *url = loose_text(event, "params.entry.url");
    bool is_load = g_str_equal(loose_text(event, "params.entry.source"), "network");
    g_autofree char *text = g_strconcat(loose_text(event, "params.entry.text"), is_load ? " " : "",
                                        is_load ? url : "", NULL);
    /* Reading errors and pixels back is what makes the driver say so. */
    if (!strstr(text, "GL Driver Message (OpenGL, Performance"))
        print(page, NULL, text);
}

HANDLER(on_paused)
{
    if (!page->is_sampling && !page->is_over)
        devtools_tell(&page->browser.devtools, session_of(event), "Debugger.resume", NULL);
    else
        g_ptr_array_add(page->paused, g_strdup(session_of(event)));
}

static char *name_exception(const cJSON *event, const char *path)
{
    return g_strdup_printf("%s %" G_GINT64_FORMAT, session_of(event), loose_number(event, path));
}

HANDLER(on_exception)
{
    const cJSON *details = loose_get(event, "params.exceptionDetails");
    g_autofree char *text = console_format_exception(details);
    if (g_hash_table_size(page->exceptions) == 0)
        page->thrown_us = g_get_monotonic_time();
    print(page, NULL, text);
    g_autofree char *place = scripts_place_exception(&page->scripts, details);
    g_hash_table_insert(
        page->exceptions, name_exception(event, "params.exceptionDetails.exceptionId"),
        g_strdup_printf("%.*s%s", (int)MIN(strcspn(text, "\n"), MAX_CAUSE_BYTES), text, place));
}

HANDLER(on_exception_handled)
{
    g_autofree char *name = name_exception(event, "params.exceptionId");
    g_hash_table_remove(page->exceptions, name);
}

static const struct handler {
    const char *method;
    void (*take)(struct page_run *page, const cJSON *event);
    bool is_urgent; /* Something that plateau waits for may be waiting for this. */
} handlers[] = {
    {"Runtime.bindingCalled", on_batch, false},
    {"Runtime.executionContextDestroyed", on_realm_ended, false},
    {"Runtime.executionContextsCleared", on_realm_ended, false},
    {"Runtime.consoleAPICalled", on_console, false},
    {"Runtime.exceptionThrown", on_exception, false},
    {"Runtime.exceptionRevoked", on_exception_handled, false},
    {"Log.entryAdded", on_log, false},
    {"Debugger.paused", on_paused, false},
    {"Page.frameNavigated", on_navigated, false},
    {"Target.detachedFromTarget", on_detached, false},
    {"Target.attachedToTarget", on_attached, true},
    {"Fetch.requestPaused", on_request, true},
    {"Debugger.scriptParsed", on_script, true},
    {"Runtime.executionContextCreated", on_realm_begun, true},
    {"Page.javascriptDialogOpening", on_dialog, true},
    {"HeapProfiler.addHeapSnapshotChunk", on_snapshot_chunk, true},
    {"Inspector.targetCrashed", on_crash, true},
};

static const struct handler *find_handler(const cJSON *event)
{
    const char *method = loose_text(event, "method");
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
        if (g_str_equal(method, handlers[i].method))
            return &handlers[i];
    return NULL;
}

void page_on_event(cJSON *event, void *data)
{
    struct page_run *page = data;
    const struct handler *handler = find_handler(event);
    /* Unless lines are read, a pause is at one of the page's own `debugger` statements. */
    if (handler && handler->take == on_paused && !workload_reads_lines(page->workload))
        devtools_tell(&page->browser.devtools, session_of(event), "Debugger.resume", NULL);
    else if (handler && handler->is_urgent)
        handler->take(page, event);
    else if (handler)
        g_queue_push_tail(&page->events, g_steal_pointer(&event));
    cJSON_Delete(event);
}

void page_take_events(struct page_run *page)
{
    for (guint count = page->events.length; count > 0 && page->events.length > 0; count--) {
        g_autoptr(cJSON) event = g_queue_pop_head(&page->events);
        find_handler(event)->take(page, event);
    }
}

void page_on_record(struct realm *realm, const char *name, const cJSON *details, void *data)
{
    struct page_run *page = data;
    if (g_str_equal(name, "cycle")) {
        page_mark(page, realm->session, realm->id);
    } else if (g_str_equal(name, "unawaited")) {
        page_fail(page, "plateau.cycle() was called again before it had resolved, so its cycles "
                        "cannot be told apart: await it");
    } else if (g_str_equal(name, "open") && !page->workload->open) {
        page_open_screen(loose_next_text(&details), page);
    } else if (g_str_equal(name, "loaded")) {
        int status = (int)loose_next_number(&details);
        page->has_loaded = true;
        if (status >= FIRST_ERROR_STATUS)
            page_fail(page, "the page did not load: the server answered with status %d", status);
    } else if (g_str_equal(name, "scenario")) {
        page->objects_before_scenario = page->webgl.book->objects_created;
    } else if (g_str_equal(name, "closed")) {
        page->has_closed = !page->is_over;
        page->is_over = true;
    } else {
        page->asked_for_webgpu |= g_str_has_prefix(name, "webgpu");
        page->uses_webgpu |= g_str_equal(name, "webgpu-device");
    }
}
