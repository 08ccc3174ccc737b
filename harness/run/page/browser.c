/* browser.c: see browser.h. */
#include "run/page/browser.h"

#include "run/environment.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

enum {
    TICK_MS = 20,
    READ_BYTES = 1 << 18,
    FIRST_PIPE_FD = 3,
    MAX_LOADED_BYTES = 256 << 20,
    /* Chromium makes a socket two levels below it, whose path may have 107 bytes. */
    MAX_TEMPORARY_FOLDER_BYTES = 32,
};

static const char *const flags[] = {
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    /* It should talk to nobody but the page's servers. */
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--no-pings",
    ("--host-resolver-rules=MAP " BROWSER_LOCAL_HOST " ~NOTFOUND"),
    /* A page that was left would keep its contexts. */
    "--disable-back-forward-cache",
    /* In a process of its own, a sandboxed srcdoc frame starts before it can be given the agent. */
    "--disable-features=IsolateSandboxedIframes",
    /* Nobody watches, clicks or listens. */
    "--disable-frame-rate-limit",
    "--disable-gpu-vsync",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-popup-blocking",
    "--autoplay-policy=no-user-gesture-required",
    "--mute-audio",
    /* A container's /dev/shm is tiny, and a busy machine's GPU process may seem to hang. */
    "--disable-dev-shm-usage",
    "--disable-gpu-watchdog",
    /* Beyond 16, it would take the oldest away, and a leak of contexts would end as a loss. */
    "--max-active-webgl-contexts=4096",
    /* Compiled code lies in the script's heap, and would go on growing for hundreds of cycles. */
    ("--js-flags=--expose-gc-as=plateauCollectGarbage --max-lazy --no-opt --no-maglev "
     "--no-sparkplug --no-flush-bytecode --no-lazy-feedback-allocation"),
    NULL,
};

static char *find_program(GError **error)
{
    static const char *const names[] = {"chromium", "chromium-browser", "google-chrome-stable",
                                        "google-chrome", "chrome"};
    const char *chosen = g_getenv(BROWSER_VARIABLE);
    bool is_chosen = chosen && *chosen;
    char *path = is_chosen ? g_find_program_in_path(chosen) : NULL;
    for (size_t i = 0; !is_chosen && !path && i < G_N_ELEMENTS(names); i++)
        path = g_find_program_in_path(names[i]);
    if (!path && is_chosen)
        files_fail(error, BROWSER_VARIABLE " is %s, which is no program", chosen);
    else if (!path)
        files_fail(error, "a page needs Chromium or Chrome, and neither is in PATH: install the "
                          "package chromium, or set " BROWSER_VARIABLE);
    return path;
}

static char **make_command(const struct browser *browser, const char *program, const char *profile)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *profile_flag = g_strconcat("--user-data-dir=", profile, "/data", NULL);
    g_strv_builder_add_many(words, program, profile_flag, NULL);
    g_strv_builder_addv(words, (const char **)flags);
    if (browser->workload->gpu)
        g_strv_builder_add_many(words, "--enable-gpu", "--ignore-gpu-blocklist", NULL);
    else
        g_strv_builder_add_many(words, "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
                                "--disable-gpu-compositing", NULL);
    if (browser->lacks_sandbox || geteuid() == 0)
        g_strv_builder_add(words, "--no-sandbox");
    g_strv_builder_add(words, "about:blank");
    return g_strv_builder_end(words);
}

static char *make_profile(GError **error)
{
    const char *folder = g_get_tmp_dir();
    bool fits = g_path_is_absolute(folder) && strlen(folder) <= MAX_TEMPORARY_FOLDER_BYTES;
    g_autofree char *profile =
        g_build_filename(fits ? folder : "/tmp", "plateau-page-XXXXXX", NULL);
    if (g_mkdtemp(profile))
        return g_steal_pointer(&profile);
    fail_with_errno(error, "make a folder for the browser's profile");
    return NULL;
}

static bool spawn(struct browser *browser, const char *program, GError **error)
{
    int sockets[2];
    if (!output_init(&browser->output, (struct output_listener){0}, error))
        return false;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail_with_errno(error, "make a socket");
    browser->socket = sockets[0];
    g_autofree char *profile = make_profile(error);
    if (!profile) {
        close(sockets[1]);
        return false;
    }
    g_auto(GStrv) argv = make_command(browser, program, profile);
    g_auto(GStrv) env = environment_create(browser->workload, NULL);
    /* It writes to these whatever its profile. One below the second would be cached elsewhere. */
    g_autofree char *config = g_build_filename(profile, "config", NULL);
    env = g_environ_setenv(env, "TMPDIR", profile, TRUE);
    env = g_environ_setenv(env, "XDG_CONFIG_HOME", config, TRUE);
    struct child_params params = {
        .keeper_path = browser->params->keeper_path,
        .argv = argv,
        .env = env,
        .scratch = profile,
        .stdout_fd = browser->output.pipe.write_fd,
        .stderr_fd = browser->output.pipe.write_fd,
        .inherited = {sockets[1], sockets[1]},
        .first_inherited = FIRST_PIPE_FD,
    };
    bool started = child_start(&browser->child, &params, error);
    close(sockets[1]);
    if (!started)
        rmdir(profile);
    return started;
}

static void stop(struct browser *browser)
{
    child_finish(&browser->child);
    output_finish(&browser->output);
    if (browser->socket)
        close(browser->socket);
    browser->socket = 0;
}

static bool try_to_start(struct browser *browser, const char *program, GError **error)
{
    if (!spawn(browser, program, error))
        return false;
    browser->halt = HALT_NONE;
    browser_extend_deadline(browser);
    g_autoptr(cJSON) reply =
        browser_await(browser, devtools_ask(&browser->devtools, NULL, "Browser.getVersion", NULL));
    if (reply)
        browser->product = g_strdup(loose_text(reply, "result.product"));
    const char *failure = browser->child.failure;
    return reply || files_fail(error, "the browser %s %s", program,
                               browser->halt == HALT_CANCELLED ? "was interrupted as it started"
                               : browser->halt == HALT_TIMEOUT ? "did not answer within the timeout"
                               : failure                       ? failure
                                                               : "exited at once");
}

/* As in a container, or where AppArmor forbids user namespaces. */
static bool has_failed_on_sandbox(struct browser *browser)
{
    g_autofree char *lines = browser->halt == HALT_BROWSER_GONE && geteuid() != 0
                                 ? output_last_lines(&browser->output)
                                 : NULL;
    return lines && g_regex_match_simple("No usable sandbox|SUID sandbox|move to new namespace",
                                         lines, 0, 0);
}

bool browser_start(struct browser *browser, GError **error)
{
    g_autofree char *program = find_program(error);
    if (!program)
        return false;
    if (try_to_start(browser, program, error))
        return true;
    if (!has_failed_on_sandbox(browser))
        return false;
    g_clear_error(error);
    stop(browser);
    browser->lacks_sandbox = true;
    return try_to_start(browser, program, error);
}

void browser_finish(struct browser *browser)
{
    stop(browser);
    devtools_finish(&browser->devtools);
    g_free(browser->product);
}

void browser_extend_deadline(struct browser *browser)
{
    browser->deadline_us =
        g_get_monotonic_time() + (gint64)(browser->workload->timeout_s * G_USEC_PER_SEC);
}

static void send_some(struct browser *browser)
{
    GString *outgoing = browser->devtools.outgoing;
    if (outgoing->len == 0)
        return;
    ssize_t size = send(browser->socket, outgoing->str + browser->sent,
                        outgoing->len - browser->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    browser->sent += MAX(size, 0);
    if (browser->sent == outgoing->len || (size < 0 && errno != EAGAIN && errno != EINTR))
        g_string_truncate(outgoing, browser->sent = 0);
}

static void receive_some(struct browser *browser)
{
    g_autofree char *bytes = g_malloc(READ_BYTES);
    ssize_t size = recv(browser->socket, bytes, READ_BYTES, MSG_DONTWAIT);
    devtools_receive(&browser->devtools, bytes, MAX(size, 0));
}

bool browser_pump(struct browser *browser)
{
    enum { SOCKET, OUTPUT, KEEPER, CANCEL };
    if (browser->halt)
        return false;
    send_some(browser);
    struct pollfd watched[] = {
        [SOCKET] = {browser->socket, POLLIN | (browser->devtools.outgoing->len ? POLLOUT : 0), 0},
        [OUTPUT] = {browser->output.pipe.read_fd, POLLIN, 0},
        [KEEPER] = {browser->child.socket, POLLIN, 0},
        [CANCEL] = {browser->params->cancel_fd ? browser->params->cancel_fd : -1, POLLIN, 0},
    };
    poll(watched, G_N_ELEMENTS(watched), TICK_MS);
    if (watched[SOCKET].revents & POLLIN)
        receive_some(browser);
    if (watched[OUTPUT].revents)
        output_read(&browser->output);
    if (watched[KEEPER].revents)
        child_update(&browser->child);

    if (watched[CANCEL].revents)
        browser->halt = HALT_CANCELLED;
    else if (browser->child.gone || browser->child.failure)
        browser->halt = HALT_BROWSER_GONE;
    else if (g_get_monotonic_time() > browser->deadline_us)
        browser->halt = HALT_TIMEOUT;
    return !browser->halt;
}

cJSON *browser_await(struct browser *browser, int id)
{
    while (devtools_is_open(&browser->devtools, id) && browser_pump(browser))
        continue;
    return devtools_take(&browser->devtools, id);
}

static bool read_stream(struct browser *browser, const char *session, const char *handle,
                        GString *text)
{
    while (text->len <= MAX_LOADED_BYTES) {
        g_autoptr(cJSON) reply = browser_await(
            browser, devtools_ask(&browser->devtools, session, "IO.read", "\"handle\":%s", handle));
        const char *data = loose_text(reply, "result.data");
        gsize size = strlen(data);
        g_autofree char *decoded = cJSON_IsTrue(loose_get(reply, "result.base64Encoded"))
                                       ? (char *)g_base64_decode(data, &size)
                                       : NULL;
        g_string_append_len(text, decoded ? decoded : data, (gssize)size);
        const cJSON *is_last = loose_get(reply, "result.eof");
        if (!cJSON_IsFalse(is_last))
            return cJSON_IsTrue(is_last);
    }
    return false;
}

GString *browser_load(struct browser *browser, const char *session, const char *frame,
                      const char *url)
{
    g_autofree char *quoted_frame = loose_quote(frame), *quoted_url = loose_quote(url);
    g_autoptr(cJSON) reply = browser_await(
        browser, devtools_ask(&browser->devtools, session, "Network.loadNetworkResource",
                              "\"frameId\":%s,\"url\":%s,"
                              "\"options\":{\"disableCache\":false,\"includeCredentials\":true}",
                              quoted_frame, quoted_url));
    if (!cJSON_IsTrue(loose_get(reply, "result.resource.success")))
        return NULL;
    g_autofree char *handle = loose_quote(loose_text(reply, "result.resource.stream"));
    g_autoptr(GString) text = g_string_new("");
    bool is_whole = read_stream(browser, session, handle, text);
    devtools_tell(&browser->devtools, session, "IO.close", "\"handle\":%s", handle);
    return is_whole ? g_steal_pointer(&text) : NULL;
}
