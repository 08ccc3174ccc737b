/* targets.c: see targets.h. */
#include "run/page/targets.h"

#include "model/each.h"
#include "run/page/scripts.h"
#include "run/page/webgl.h"

/* One that sleeps in Atomics.wait, or computes, does not answer for as long as it likes. */
enum { WORKER_PATIENCE_MS = 2000 };

/* The scripts in agent/, from embed.py. */
extern const char page_agent[];

static void destroy_target(void *data)
{
    struct target *target = data;
    g_free(target->session);
    g_free(target->id);
    g_free(target->isolate);
    g_free(target);
}

void targets_init(struct targets *targets, struct browser *browser)
{
    const struct workload *workload = browser->workload;
    g_autofree char *calls = webgl_describe_calls();
    g_autofree char *agent = g_strdup_printf(
        "if (globalThis.plateauDeliver && !globalThis.plateauAgent) (function (config) {\n"
        "\"use strict\";\n%s\n})({calls: %s, readsLines: %d, countsCalls: %d, pictureSide: %d});\n"
        "//# sourceURL=" SCRIPTS_AGENT_URL,
        page_agent, calls, workload_reads_lines(workload), !workload->mark && !workload->scenario,
        browser->params->pictures ? BOOK_PICTURE_SIDE : 0);
    *targets = (struct targets){
        .browser = browser,
        .by_session = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, destroy_target),
        .agent = loose_quote(agent),
    };
}

void targets_finish(struct targets *targets)
{
    g_hash_table_unref(targets->by_session);
    g_free(targets->agent);
    g_free(targets->top);
    g_free(targets->top_frame);
}

/* Shared and service workers belong to the browser, and not to a page. */
static void attach_to_children(struct devtools *devtools, const char *session)
{
    devtools_tell(devtools, session, "Target.setAutoAttach",
                  "\"autoAttach\":true,\"waitForDebuggerOnStart\":true,\"flatten\":true,"
                  "\"filter\":[%s]",
                  session ? "{\"type\":\"iframe\"},{\"type\":\"worker\"}"
                          : "{\"type\":\"page\"},{\"type\":\"shared_worker\"},"
                            "{\"type\":\"service_worker\"}");
}

static void prepare(const struct targets *targets, struct target *target)
{
    struct devtools *devtools = &targets->browser->devtools;
    const struct workload *workload = targets->browser->workload;
    const char *session = target->session;
    devtools_tell(devtools, session, "Runtime.enable", NULL);
    devtools_tell(devtools, session, "Log.enable", NULL);
    /* It tells of scripts and their source maps. */
    devtools_tell(devtools, session, "Debugger.enable", "\"maxScriptsCacheSize\":0");
    devtools_tell(devtools, session, "Runtime.addBinding", "\"name\":\"plateauDeliver\"");
    target->isolate_question = devtools_ask(devtools, session, "Runtime.getIsolateId", NULL);
    if (target->is_worker) {
        devtools_tell(devtools, session, "Runtime.evaluate", "\"expression\":%s", targets->agent);
    } else {
        devtools_tell(devtools, session, "Page.enable", NULL);
        devtools_tell(devtools, session, "Page.addScriptToEvaluateOnNewDocument",
                      "\"source\":%s,\"runImmediately\":true", targets->agent);
        if (workload->scenario)
            devtools_tell(devtools, session, "Page.setBypassCSP", "\"enabled\":true");
    }
    attach_to_children(devtools, session);
}

void targets_attach(struct targets *targets, const cJSON *event)
{
    const char *session = loose_text(event, "params.sessionId");
    const char *type = loose_text(event, "params.targetInfo.type");
    if (!g_str_has_prefix(loose_text(event, "params.targetInfo.url"), "chrome") &&
        !g_hash_table_contains(targets->by_session, session)) {
        struct target *target = g_new0(struct target, 1);
        target->session = g_strdup(session);
        target->id = g_strdup(loose_text(event, "params.targetInfo.targetId"));
        target->is_worker = g_str_has_suffix(type, "worker");
        g_hash_table_insert(targets->by_session, target->session, target);
        prepare(targets, target);
        if (!targets->top && !target->is_worker) {
            targets->top = g_strdup(session);
            targets->top_frame = g_strdup(target->id);
        }
    }
    devtools_tell(&targets->browser->devtools, session, "Runtime.runIfWaitingForDebugger", NULL);
}

bool targets_open(struct targets *targets, const char *url, const char *scenario, GError **error)
{
    struct browser *browser = targets->browser;
    struct devtools *devtools = &browser->devtools;
    attach_to_children(devtools, NULL);
    while (!targets->top && browser_pump(browser))
        continue;
    g_autofree char *quoted_scenario = loose_quote(scenario ? scenario : "");
    g_autofree char *start = g_strdup_printf(
        "if (self === top) plateauAgent.watchTopPage(%s);\n//# sourceURL=" SCRIPTS_AGENT_URL,
        quoted_scenario);
    g_autofree char *quoted_start = loose_quote(start), *quoted_url = loose_quote(url);
    cJSON_Delete(browser_await(browser, devtools_ask(devtools, targets->top,
                                                     "Page.addScriptToEvaluateOnNewDocument",
                                                     "\"source\":%s", quoted_start)));
    g_autoptr(cJSON) reply = browser_await(
        browser, devtools_ask(devtools, targets->top, "Page.navigate", "\"url\":%s", quoted_url));
    const char *cause =
        loose_text(reply, loose_get(reply, "error") ? "error.message" : "result.errorText");
    return !*cause || files_fail(error, "the page did not load: %s", cause);
}

static bool await_within(struct browser *browser, int question, gint64 deadline_us)
{
    while (devtools_is_open(&browser->devtools, question) && g_get_monotonic_time() < deadline_us &&
           browser_pump(browser))
        continue;
    return !devtools_is_open(&browser->devtools, question);
}

static void measure_heap(struct browser *browser, struct target *target)
{
    struct devtools *devtools = &browser->devtools;
    cJSON_Delete(devtools_take(devtools, target->heap_question));
    target->heap_question = 0;
    g_autoptr(cJSON) usage = browser_await(
        browser, devtools_ask(devtools, target->session, "Runtime.getHeapUsage", NULL));
    /* Array buffers and the DOM lie outside V8's own heap. */
    target->heap_bytes = loose_number(usage, "result.usedSize") +
                         loose_number(usage, "result.backingStorageSize") +
                         loose_number(usage, "result.embedderHeapUsedSize");
    if (!target->isolate) {
        g_autoptr(cJSON) reply = devtools_take(devtools, target->isolate_question);
        target->isolate = g_strdup(loose_text(reply, "result.id"));
    }
}

static void collect_in(struct targets *targets, bool of_workers)
{
    struct browser *browser = targets->browser;
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    bool may_be_paused = workload_reads_lines(browser->workload);
    FOR_EACH_PAIR (session, value, targets->by_session) {
        struct target *target = value;
        if (target->is_worker != of_workers ||
            devtools_is_open(&browser->devtools, target->heap_question))
            continue;
        cJSON_Delete(devtools_take(&browser->devtools, target->heap_question));
        /* The console keeps what it was given. */
        devtools_tell(&browser->devtools, session, "Runtime.discardConsoleEntries", NULL);
        target->heap_question = devtools_ask(
            &browser->devtools, session, "Runtime.evaluate",
            "\"expression\":\"plateauAgent.collect()\",\"awaitPromise\":%s,\"silent\":true",
            may_be_paused ? "false" : "true");
        g_ptr_array_add(asked, target);
    }
    gint64 deadline_us = of_workers
                             ? g_get_monotonic_time() + WORKER_PATIENCE_MS * G_TIME_SPAN_MILLISECOND
                             : G_MAXINT64;
    FOR_EACH (struct target, target, asked)
        if (await_within(browser, target->heap_question, deadline_us))
            measure_heap(browser, target);
}

int64_t targets_collect(struct targets *targets)
{
    /* A page may be all that keeps a worker alive. */
    collect_in(targets, false);
    collect_in(targets, true);
    g_autoptr(GHashTable) isolates = g_hash_table_new(g_str_hash, g_str_equal);
    int64_t bytes = 0;
    FOR_EACH_PAIR (session, value, targets->by_session) {
        const struct target *target = value;
        if (target->heap_bytes && g_hash_table_add(isolates, target->isolate))
            bytes += recording_clamp(target->heap_bytes);
    }
    return bytes;
}
