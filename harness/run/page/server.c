/* server.c: see server.h. */
#include "run/page/server.h"

#include "run/page/browser.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LOCAL_ORIGIN "http://" BROWSER_LOCAL_HOST "/"
#define INDEX "index.html"
#define SCENARIO_FOLDER ".plateau/"

/* In base64, it has to fit the 100 MiB that Chromium takes in one message. */
enum { MAX_FILE_BYTES = 72 << 20 };

static const char *below(const char *folder, const char *path)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

char *file_within(const char *folder, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    bool is_within = real && below(folder, real) && g_file_test(real, G_FILE_TEST_IS_REGULAR);
    return is_within ? g_steal_pointer(&real) : NULL;
}

static char *with_index(const char *path)
{
    return g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? INDEX : NULL, NULL);
}

static char *find_real(const struct workload *workload, const char *path, const char *what,
                       GFileTest type, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(path, workload->cwd);
    g_autofree char *real = realpath(whole, NULL);
    if (real && g_file_test(real, type))
        return g_steal_pointer(&real);
    files_fail(error, "cannot read the %s %s: %s", what, path,
               !real                        ? g_strerror(errno)
               : type == G_FILE_TEST_IS_DIR ? "it is no folder"
                                            : "it is no file");
    return NULL;
}

static char *address_of(const char *origin, const char *folder, const char *path, const char *query)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/@", FALSE);
    return g_strconcat(origin, folder, escaped, query, NULL);
}

static bool init_local(struct server *server, const struct workload *workload, GError **error)
{
    const char *page = workload->page;
    g_autofree char *literal = g_canonicalize_filename(page, workload->cwd);
    const char *query = page + (disk_exists(literal) ? strlen(page) : strcspn(page, "?#"));
    g_autofree char *named = g_strndup(page, query - page);
    g_autofree char *decoded =
        g_str_has_prefix(page, "file:") ? g_filename_from_uri(named, NULL, NULL) : NULL;
    g_autofree char *whole = g_canonicalize_filename(decoded ? decoded : named, workload->cwd);
    g_autofree char *file = with_index(whole);
    g_autofree char *path = find_real(workload, g_str_equal(file, whole) && !decoded ? named : file,
                                      "page", G_FILE_TEST_IS_REGULAR, error);
    if (!path)
        return false;
    if (!server->root)
        server->root = g_path_get_dirname(path);
    if (!below(server->root, path))
        return files_fail(error, "the page %s lies outside its root, %s", path, server->root);
    server->is_local = true;
    server->origin = g_strdup(LOCAL_ORIGIN);
    server->url = address_of(LOCAL_ORIGIN, "", below(server->root, path), query);
    return true;
}

static bool init_remote(struct server *server, const struct workload *workload, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(
        workload->page,
        G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri))
        return files_fail(error, "the page %s is no valid address", workload->page);
    const char *scheme = g_uri_get_scheme(uri);
    int port = g_uri_get_port(uri), usual_port = g_str_equal(scheme, "http") ? 80 : 443;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    server->origin = g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, host,
                                port == usual_port ? -1 : port, "/", NULL, NULL);
    server->url = g_strdup(workload->page);
    if (!server->root)
        server->root = find_real(workload, ".", "folder", G_FILE_TEST_IS_DIR, error);
    return server->root;
}

/* It comes from the page's origin, so that it can import the page's own modules. */
static bool init_scenario(struct server *server, const struct workload *workload, GError **error)
{
    const char *path = server->scenario_path =
        find_real(workload, workload->scenario, "scenario", G_FILE_TEST_IS_REGULAR, error);
    if (!path)
        return false;
    const char *inside = server->is_local ? below(server->root, path) : NULL;
    server->scenario_url = address_of(server->origin, inside ? "" : SCENARIO_FOLDER,
                                      inside ? inside : strrchr(path, '/') + 1, "");
    return true;
}

bool server_init(struct server *server, const struct workload *workload, GError **error)
{
    *server = (struct server){0};
    if (workload->root &&
        !(server->root = find_real(workload, workload->root, "root", G_FILE_TEST_IS_DIR, error)))
        return false;
    bool is_remote =
        g_regex_match_simple("^https?://", workload->page, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return (is_remote ? init_remote : init_local)(server, workload, error) &&
           (!workload->scenario || init_scenario(server, workload, error));
}

void server_finish(struct server *server)
{
    g_free(server->url);
    g_free(server->origin);
    g_free(server->root);
    g_free(server->scenario_url);
    g_free(server->scenario_path);
}

char *server_find_file(const struct server *server, const char *url)
{
    if (g_strcmp0(url, server->scenario_url) == 0)
        return g_strdup(server->scenario_path);
    if (!server->is_local || !g_str_has_prefix(url, LOCAL_ORIGIN))
        return NULL;
    const char *start = url + strlen(LOCAL_ORIGIN);
    g_autofree char *relative = g_uri_unescape_segment(start, start + strcspn(start, "?#"), "/");
    g_autofree char *path = relative ? g_build_filename(server->root, relative, NULL) : NULL;
    g_autofree char *file = path ? with_index(path) : NULL;
    return file ? file_within(server->root, file) : NULL;
}

void server_intercept(const struct server *server, struct devtools *devtools)
{
    if (!server->is_local && !server->scenario_url)
        return;
    g_autofree char *pattern =
        loose_quote(server->is_local ? LOCAL_ORIGIN "*" : server->scenario_url);
    /* Coming from no address, local files would count as public, and be kept from this machine's
     * servers. Versions of Chromium differ in what they call the permission. */
    static const char *const permissions[] = {"local-network-access", "loopback-network",
                                              "local-network"};
    for (size_t i = 0; server->is_local && i < G_N_ELEMENTS(permissions); i++)
        devtools_tell(devtools, NULL, "Browser.setPermission",
                      "\"permission\":{\"name\":\"%s\"},\"setting\":\"granted\","
                      "\"origin\":\"" LOCAL_ORIGIN "\"",
                      permissions[i]);
    devtools_tell(devtools, NULL, "Fetch.enable", "\"patterns\":[{\"urlPattern\":%s}]", pattern);
}

/* Only those that a browser does not tell by their contents. */
static const char *media_type(const char *path)
{
    static const char *const types[][2] = {
        {".html", "text/html"},
        {".htm", "text/html"},
        {".js", "text/javascript"},
        {".mjs", "text/javascript"},
        {".cjs", "text/javascript"},
        {".css", "text/css"},
        {".json", "application/json"},
        {".wasm", "application/wasm"},
        {".svg", "image/svg+xml"},
        {".xml", "application/xml"},
        {".xhtml", "application/xhtml+xml"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".jpeg", "image/jpeg"},
        {".webp", "image/webp"},
    };
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < G_N_ELEMENTS(types); i++)
        if (g_ascii_strcasecmp(suffix, types[i][0]) == 0)
            return types[i][1];
    return "application/octet-stream";
}

void server_answer(const struct server *server, struct devtools *devtools, const cJSON *event)
{
    const char *url = loose_text(event, "params.request.url");
    g_autofree char *path = server_find_file(server, url);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) contents = path ? disk_read(path, MAX_FILE_BYTES, &error) : NULL;
    g_autofree char *body =
        contents ? g_base64_encode((const guchar *)contents->str, contents->len) : NULL;
    /* The browser asks for an icon by itself, and would complain on the page's console. */
    int status = body ? 200 : error ? 500 : g_str_has_suffix(url, "/favicon.ico") ? 204 : 404;
    g_autofree char *request = loose_quote(loose_text(event, "params.requestId"));
    g_autofree char *cause = error ? g_str_to_ascii(error->message, "C") : NULL;
    g_autofree char *phrase = loose_quote(cause ? cause : status == 404 ? "Not Found" : "OK");
    devtools_tell(devtools, NULL, "Fetch.fulfillRequest",
                  "\"requestId\":%s,\"responseCode\":%d,\"responsePhrase\":%s,"
                  "\"responseHeaders\":[{\"name\":\"Content-Type\",\"value\":\"%s\"}],"
                  "\"body\":\"%s\"",
                  request, status, phrase, body ? media_type(path) : "text/plain",
                  body ? body : "");
}
