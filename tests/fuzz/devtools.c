/* devtools.c: a libFuzzer target for DevTools messages, one a line, and the agent's records. */
#include "run/page/console.h"
#include "run/page/realms.h"

static void on_event(cJSON *event, void *data)
{
    struct realms *realms = data;
    const cJSON *payload = loose_get(event, "params.payload");
    const cJSON *details = loose_get(event, "params.exceptionDetails");
    g_free(console_format_call(loose_get(event, "params")));
    g_free(console_format_exception(details));
    g_free(scripts_place_exception(realms->scripts, details));
    scripts_add(realms->scripts, event);
    if (cJSON_IsString(payload))
        realms_receive(realms, loose_text(event, "sessionId"), 1, payload->valuestring);
    realms_remove(realms, loose_text(event, "params.sessionId"), 0);
    cJSON_Delete(event);
}

static void on_record(struct realm *realm, const char *name, const cJSON *details G_GNUC_UNUSED,
                      void *data)
{
    if (g_str_equal(name, "closed"))
        realms_remove(data, realm->session, realm->id);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    struct workload workload = {0};
    /* Since it has gone, nothing waits for it. */
    struct browser browser = {.workload = &workload, .halt = HALT_BROWSER_GONE};
    struct server server = {.origin = "http://site/", .root = "/nonexistent"};
    struct scripts scripts = {recording_create(""), &browser, &server, .session = "", .frame = ""};
    struct webgl webgl;
    scripts_init(&scripts);
    webgl_init(&webgl);
    struct reader *reader = reader_create(webgl.book, scripts.recording, &workload, 0);
    struct realms realms = {&webgl, reader, &scripts, on_record, .data = &realms};
    realms_init(&realms);
    devtools_init(&browser.devtools, on_event, &realms);
    devtools_ask(&browser.devtools, "s", "", NULL);

    for (size_t i = 0; i < size; i++)
        devtools_receive(&browser.devtools, data[i] == '\n' ? "" : data + i, 1);
    g_assert(reader_sample(reader, 0, &(struct totals){0}, &(struct totals){0}) == TROUBLE_NONE);

    devtools_finish(&browser.devtools);
    reader_destroy(reader, 1);
    realms_finish(&realms);
    webgl_finish(&webgl);
    scripts_finish(&scripts);
    recording_destroy(scripts.recording);
    return 0;
}
