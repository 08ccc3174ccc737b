/* page.c: starts a page, and follows it from mark to mark. */
#include "run/page/page.h"

#include "model/cycles.h"
#include "model/each.h"
#include "run/channel.h"
#include "run/environment.h"
#include "run/page/page_run.h"

enum {
    /* A rejected promise may still get its handler. */
    EXCEPTION_PATIENCE_MS = 1000,
    /* An ordinary Chromium takes the oldest away beyond this, so more cycles would tell nothing. */
    USUAL_MAX_CONTEXTS = 16,
};

struct waiter {
    int64_t realm;
    char session[];
};

void page_fail(struct page_run *page, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *cause = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *valid = g_utf8_make_valid(cause, -1);
    if (!page->is_over)
        result_fail(page->recording->measured, "%s", valid);
    page->is_over = true;
}

static void enter_visit(struct page_run *page, const char *name)
{
    ledger_enter_visit(page->webgl.ledger, page->control->visit, name, CHANNEL_NAME_BYTES);
}

void page_open_screen(const char *name, void *data)
{
    struct page_run *page = data;
    channel_open_screen(page->control, name);
    enter_visit(page, name);
}

static void take_sample(struct page_run *page, int64_t heap_bytes)
{
    struct result *result = page->recording->measured;
    struct book *book = page->webgl.book;
    g_autoptr(GPtrArray) books = g_ptr_array_new();
    g_ptr_array_add(books, book);
    visits_take(&page->visits, page->control, books);
    if (page->control->trouble)
        page_fail(page, "%s", channel_describe_trouble(page->control->trouble));
    enter_visit(page, "");

    struct totals peaks = {0}, totals = {0}, fallen = {0};
    reader_add_peaks(page->reader, &peaks);
    reader_sample(page->reader, result->cycles, &totals, &fallen);
    meter_note_book(&page->meter, book);
    meter_raise_peaks(&page->meter, &peaks);
    meter_add_totals(&page->meter, &totals, &fallen);
    meter_add_script_heap(&page->meter, heap_bytes);
    g_array_append_vals(result->collections, &(int64_t){result->cycles}, 1);
    g_array_append_vals(page->recording->allocated_rss, &(int64_t){0}, 1);
    struct timeline_point point = meter_now(&page->meter);
    point.gpu_bytes = totals.gpu_bytes;
    meter_end_cycle(&page->meter, point, book->objects_created);

    page->recording->usable_cycles = result->cycles;
    if (page->webgl.calls > page->calls_at_mark)
        page->last_busy_cycle = result->cycles;
    page->calls_at_mark = page->webgl.calls;
}

static enum outlook ask_outlook(struct page_run *page)
{
    const struct run_params *params = page->params;
    if (!params->outlook || page->recording->usable_cycles < WORKLOAD_MIN_CYCLES)
        return OUTLOOK_CLEAR;
    enum outlook outlook = params->outlook(page->recording, params->outlook_data);
    if (outlook != OUTLOOK_IN_DOUBT)
        return outlook;
    page_find_dropped(page);
    return params->outlook(page->recording, params->outlook_data);
}

static bool should_go_on(struct page_run *page)
{
    return page->wanted_cycles < page->max_cycles &&
           realms_count_contexts(&page->realms) <= USUAL_MAX_CONTEXTS &&
           ask_outlook(page) == OUTLOOK_IN_DOUBT;
}

static void fail_on_exception(struct page_run *page)
{
    FOR_EACH_PAIR (id, text, page->exceptions)
        page_fail(page, "the page threw %s", (const char *)text);
}

static void end_cycle(struct page_run *page)
{
    const struct result *result = page->recording->measured;
    int64_t heap_bytes = targets_collect(&page->targets);
    page_take_events(page);
    realms_call(&page->realms, &page->browser, "report");
    page_take_events(page);
    fail_on_exception(page);
    if (page->is_over || page->browser.halt)
        return;
    take_sample(page, heap_bytes);
    browser_extend_deadline(&page->browser);
    if (result->cycles == page->wanted_cycles && should_go_on(page))
        page->wanted_cycles = cycles_to_go_on_to(result->cycles, page->max_cycles);
    if (page->params->progress)
        page->params->progress(result->cycles, page->wanted_cycles, page->params->progress_data);
    page->is_over |= result->cycles == page->wanted_cycles || result->cycles == WORKLOAD_MAX_CYCLES;
    browser_extend_deadline(&page->browser);
}

void page_mark(struct page_run *page, const char *session, int64_t realm)
{
    struct waiter *added = g_malloc(sizeof(*added) + strlen(session) + 1);
    added->realm = realm;
    g_stpcpy(added->session, session);
    g_ptr_array_add(page->waiting, added);
    if (page->is_sampling || page->is_over)
        return;
    /* Marks that other realms make meanwhile end the same cycle. */
    page->is_sampling = true;
    end_cycle(page);
    page->is_sampling = false;
    FOR_EACH (struct waiter, waiter, page->waiting)
        if (waiter->realm && !page->is_over)
            devtools_tell(
                &page->browser.devtools, waiter->session, "Runtime.evaluate",
                "\"expression\":\"plateauAgent.resume()\",\"contextId\":%" G_GINT64_FORMAT,
                waiter->realm);
    FOR_EACH (char, paused, page->paused)
        if (!page->is_over)
            devtools_tell(&page->browser.devtools, paused, "Debugger.resume", NULL);
    g_ptr_array_set_size(page->waiting, 0);
    g_ptr_array_set_size(page->paused, 0);
}

static void on_mark_line(void *data)
{
    struct page_run *page = data;
    if (page->printing)
        page_mark(page, page->printing, 0);
}

static void on_open_line(const char *name, void *data)
{
    if (((const struct page_run *)data)->printing)
        page_open_screen(name, data);
}

/* "HeadlessChrome/156.0.8078.159" is Chromium 156. */
static void describe_browser(struct result *result, const struct workload *workload,
                             const char *product)
{
    int64_t version = g_ascii_strtoll(product + strcspn(product, G_CSET_DIGITS), NULL, 10);
    environment_describe(result, workload, NULL, NULL);
    result->renderer = g_strdup_printf("Chromium %" G_GINT64_FORMAT, version);
    result->environment = g_strdup(result->renderer);
}

static bool start(struct page_run *page, GError **error)
{
    const struct workload *workload = page->workload;
    struct result *result = page->recording->measured;
    struct output_listener listener = {workload->mark, workload->open, on_mark_line, on_open_line,
                                       page};
    if (!output_init(&page->console, listener, error) || !browser_start(&page->browser, error))
        return false;
    describe_browser(result, workload, page->browser.product);
    if (page->browser.lacks_sandbox)
        result_add_notice(result, "The browser ran without its sandbox, which this machine does "
                                  "not allow.");
    server_intercept(&page->server, &page->browser.devtools);
    bool is_open = targets_open(&page->targets, page->server.url, page->server.scenario_url, error);
    page->scripts.session = page->targets.top;
    page->scripts.frame = page->targets.top_frame;
    return is_open;
}

static void follow(struct page_run *page)
{
    do {
        while (!page->is_over && !page->browser.halt && !g_queue_is_empty(&page->events))
            page_take_events(page);
        if (g_get_monotonic_time() - page->thrown_us >
            EXCEPTION_PATIENCE_MS * G_TIME_SPAN_MILLISECOND)
            fail_on_exception(page);
    } while (!page->is_over && browser_pump(&page->browser));
}

static void conclude(struct page_run *page)
{
    const struct workload *workload = page->workload;
    const struct run_params *params = page->params;
    struct result *result = page->recording->measured;
    page->is_over = true;
    result->chose_its_cycles = page->has_closed;
    result->one_pass = workload->one_pass || (page->has_closed && !workload->cycles &&
                                              visits_are_one_pass(&page->visits));
    g_autoptr(GPtrArray) blamed = g_ptr_array_new();
    bool can_be_judged = params->blame && result->verdict != VERDICT_ERROR &&
                         result->cycles >= (result->one_pass ? 1 : WORKLOAD_MIN_CYCLES);
    page_conclude(page, can_be_judged && params->blame(page->recording, blamed,
                                                       params->outlook_data) == VERDICT_LEAK);
    if (result->verdict == VERDICT_ERROR || blamed->len == 0)
        return;
    page->browser.halt = HALT_NONE;
    browser_extend_deadline(&page->browser);
    page_find_dropped(page);
    page_find_holders(page, blamed);
}

static void init(struct page_run *page)
{
    const struct workload *workload = page->workload;
    struct result *result = page->recording->measured;
    if (!workload->cycles && !workload->one_pass)
        page->max_cycles =
            workload->max_cycles ? workload->max_cycles : WORKLOAD_DEFAULT_MAX_CYCLES;
    page->wanted_cycles =
        workload->cycles ? workload->cycles : MIN(page->max_cycles, WORKLOAD_DEFAULT_CYCLES);

    page->browser = (struct browser){.workload = workload, .params = page->params};
    devtools_init(&page->browser.devtools, page_on_event, page);
    targets_init(&page->targets, &page->browser);
    page->scripts = (struct scripts){
        .recording = page->recording, .browser = &page->browser, .server = &page->server};
    scripts_init(&page->scripts);
    webgl_init(&page->webgl);
    page->reader = reader_create(page->webgl.book, page->recording, workload, 0);
    page->realms =
        (struct realms){&page->webgl, page->reader, &page->scripts, page_on_record, .data = page};
    realms_init(&page->realms);
    meter_init(&page->meter, result);
    for (int id = METRIC_NONE + 1; id < METRIC_COUNT; id++)
        if (metric_depends_on_environment(metric_infos[id].name))
            meter_withdraw(&page->meter, id, "they would be the browser's");
    /* When a load or a frame comes is a matter of timing, as with threads. */
    result->threaded = true;
    visits_init(&page->visits, result);
    page->control = g_new0(struct control, 1);
    page->waiting = g_ptr_array_new_with_free_func(g_free);
    page->paused = g_ptr_array_new_with_free_func(g_free);
    page->exceptions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void finish(struct page_run *page)
{
    browser_finish(&page->browser);
    reader_destroy(page->reader, page->recording->measured->cycles);
    realms_finish(&page->realms);
    webgl_finish(&page->webgl);
    scripts_finish(&page->scripts);
    targets_finish(&page->targets);
    server_finish(&page->server);
    meter_finish(&page->meter);
    visits_finish(&page->visits);
    output_finish(&page->console);
    g_queue_clear_full(&page->events, (GDestroyNotify)cJSON_Delete);
    g_ptr_array_unref(page->waiting);
    g_ptr_array_unref(page->paused);
    g_hash_table_unref(page->exceptions);
    g_free(page->control);
}

struct recording *run_page(const struct workload *workload, const struct run_params *params)
{
    g_autofree char *name = workload_name_subject(NULL, workload->page);
    struct page_run page = {
        .workload = workload,
        .params = params,
        .recording = recording_create(workload->name ? workload->name : name),
    };
    struct result *result = page.recording->measured;
    init(&page);
    g_autoptr(GError) error = NULL;
    if (!server_init(&page.server, workload, &error)) {
        page_fail(&page, "%s", error->message);
        result->fault = FAULT_INPUT;
    } else if (!start(&page, &error)) {
        page_fail(&page, "%s", error->message);
    } else {
        follow(&page);
        conclude(&page);
    }
    struct output *output = page.browser.product && page.browser.halt != HALT_BROWSER_GONE
                                ? &page.console
                                : &page.browser.output;
    if (result->verdict == VERDICT_ERROR && output->line)
        result->output = output_last_lines(output);
    finish(&page);
    result->seconds = meter_now(&page.meter).seconds;
    return page.recording;
}
