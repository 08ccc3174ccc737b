/* scripts.c: see scripts.h. */
#include "run/page/scripts.h"

#include "run/page/source_map.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE_BYTES = 256 << 20,
    /* A larger one is unlikely to have been written by hand. */
    HANDWRITTEN_BYTES = 64 << 10,
    BANNER_BYTES = 400,
    HASH_DIGITS = 8,
};

/* Whose a file is. A built one is a library's or the user's, and only its company tells which. */
enum standing { STANDING_OWN, STANDING_BUILT, STANDING_LIBRARY };

struct file {
    const char *name; /* Its path if it is on this machine. */
    const char *text; /* May be NULL. */
    char **lines;     /* Made when first needed. */
    enum standing standing;
};

struct script {
    char *url, *map_url, *session, *id, *hash;
    bool is_loaded;
    GString *text;
    struct source_map *map;
    struct file generated;
    GHashTable *originals; /* Of struct file, by struct map_source. */
};

struct place {
    struct script *script;
    struct file *file;
    struct spot spot;
};

static void destroy_file(void *data)
{
    g_strfreev(((struct file *)data)->lines);
    g_free(data);
}

static void destroy_script(void *data)
{
    struct script *script = data;
    g_free(script->url);
    g_free(script->map_url);
    g_free(script->session);
    g_free(script->id);
    g_free(script->hash);
    if (script->text)
        g_string_free(script->text, TRUE);
    source_map_destroy(script->map);
    g_strfreev(script->generated.lines);
    g_hash_table_unref(script->originals);
    g_free(script);
}

void scripts_init(struct scripts *scripts)
{
    const char *cwd = scripts->browser->workload->cwd;
    scripts->folder = realpath(cwd ? cwd : ".", NULL);
    scripts->origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scripts->by_url = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, destroy_script);
    scripts->by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void scripts_finish(struct scripts *scripts)
{
    g_free(scripts->folder);
    g_hash_table_unref(scripts->origins);
    g_hash_table_unref(scripts->by_url);
    g_hash_table_unref(scripts->by_id);
}

static struct script *obtain(struct scripts *scripts, const char *url)
{
    struct script *script = g_hash_table_lookup(scripts->by_url, url);
    if (!script) {
        script = g_new0(struct script, 1);
        script->url = g_strdup(url);
        script->originals = g_hash_table_new_full(NULL, NULL, NULL, destroy_file);
        g_hash_table_insert(scripts->by_url, script->url, script);
    }
    return script;
}

/* Built-in functions have no address. */
static bool is_pages(const char *url)
{
    return *url && !g_str_equal(url, SCRIPTS_AGENT_URL);
}

void scripts_add(struct scripts *scripts, const cJSON *event)
{
    const char *url = loose_text(event, "params.url"), *session = loose_text(event, "sessionId");
    const char *id = loose_text(event, "params.scriptId");
    if (!is_pages(url))
        return;
    struct script *script = obtain(scripts, url);
    g_hash_table_insert(scripts->by_id, g_strjoin(" ", session, id, NULL), script);
    if (script->id)
        return;
    script->id = g_strdup(id);
    script->session = g_strdup(session);
    script->hash = g_strndup(loose_text(event, "params.hash"), HASH_DIGITS);
    script->map_url = g_strdup(loose_text(event, "params.sourceMapURL"));
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool is_on_web(const char *url)
{
    return g_str_has_prefix(url, "http://") || g_str_has_prefix(url, "https://");
}

static GString *decode_data_url(const char *url)
{
    const char *comma = strchr(url, ',');
    if (!comma)
        return NULL;
    gsize size = 0;
    bool is_base64 = g_strstr_len(url, comma - url, ";base64");
    g_autofree char *text = is_base64 ? (char *)g_base64_decode(comma + 1, &size)
                                      : g_uri_unescape_string(comma + 1, NULL);
    return text ? g_string_new_len(text, is_base64 ? (gssize)size : -1) : NULL;
}

static GString *load(const struct scripts *scripts, const char *url)
{
    if (g_str_has_prefix(url, "data:"))
        return decode_data_url(url);
    g_autofree char *path = server_find_file(scripts->server, url);
    if (path)
        return disk_read(path, MAX_FILE_BYTES, NULL);
    bool is_missing = scripts->server->is_local && g_str_has_prefix(url, scripts->server->origin);
    return is_on_web(url) && !is_missing
               ? browser_load(scripts->browser, scripts->session, scripts->frame, url)
               : NULL;
}

/* For one that was made in the page, from a blob or by eval. */
static GString *ask_for_text(const struct scripts *scripts, const struct script *script)
{
    struct browser *browser = scripts->browser;
    g_autofree char *id = loose_quote(script->id);
    g_autoptr(cJSON) reply =
        browser_await(browser, devtools_ask(&browser->devtools, script->session,
                                            "Debugger.getScriptSource", "\"scriptId\":%s", id));
    return g_string_new(loose_text(reply, "result.scriptSource"));
}

/* "webpack://game/./src/a.js?4f2" and "../src/a.js" give "src/a.js". */
static char *plain_path(const char *name, bool keeps_host)
{
    g_autoptr(GRegex) pattern =
        g_regex_new(keeps_host ? "^https?://|[?#].*"
                               : "^(?:[\\w-]+://[^/]*)?(?:\\.{0,2}/|\\(\\w[\\w-]*\\)/)*|[?#].*",
                    G_REGEX_RAW, 0, NULL);
    g_autofree char *path = g_regex_replace_literal(pattern, name, -1, 0, "", 0, NULL);
    char *decoded = g_uri_unescape_string(path, NULL);
    return decoded ? decoded : g_steal_pointer(&path);
}

static bool has_text(const char *path, const char *text)
{
    g_autoptr(GString) found =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? disk_read(path, strlen(text), NULL) : NULL;
    return found && g_str_equal(found->str, text);
}

/* Bundlers and servers put folders of their own in front, so the text decides which file it is. */
static char *find_on_disk(const struct scripts *scripts, const char *path, const char *text)
{
    g_autofree char *above = g_path_get_dirname(scripts->server->root);
    const char *folders[] = {scripts->server->root, scripts->folder, above, "/"};
    for (const char *tail = path; text && tail; tail = strchr(tail + (*tail != '\0'), '/')) {
        for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
            g_autofree char *candidate = g_build_filename(folders[i], tail, NULL);
            if (has_text(candidate, text))
                return realpath(candidate, NULL);
        }
    }
    return NULL;
}

static bool is_in_packages(const char *path)
{
    return matches("(^|/)(node_modules|bower_components|jspm_packages|vendors?|third[_-]party)/",
                   path);
}

static char *origin_of(const char *url)
{
    const char *host = strstr(url, "://");
    return g_strndup(url, host ? host + 3 + strcspn(host + 3, "/") - url : 0);
}

/* What no page, frame or worker has come from is a content delivery network. */
static bool is_from_elsewhere(const struct scripts *scripts, const char *url)
{
    g_autofree char *origin = origin_of(url);
    return is_on_web(url) && !g_str_has_prefix(url, scripts->server->origin) &&
           !g_hash_table_contains(scripts->origins, origin);
}

void scripts_add_origin(struct scripts *scripts, const cJSON *event)
{
    g_hash_table_add(scripts->origins, origin_of(loose_text(event, "params.context.origin")));
}

static enum standing judge_script(const struct scripts *scripts, const struct script *script,
                                  const char *path)
{
    if (is_in_packages(path) || is_from_elsewhere(scripts, script->url))
        return STANDING_LIBRARY;
    g_autofree char *start = g_strndup(script->text->str, BANNER_BYTES);
    bool is_built = script->text->len > HANDWRITTEN_BYTES || matches("\\.min\\.m?js$", path) ||
                    matches("^\\s*/\\*!|@license|\\bdefine\\.amd\\b", start);
    return is_built ? STANDING_BUILT : STANDING_OWN;
}

static void load_script(const struct scripts *scripts, struct script *script)
{
    script->is_loaded = true;
    script->text = load(scripts, script->url);
    if (!script->text)
        script->text = script->id ? ask_for_text(scripts, script) : g_string_new("");
    g_autofree char *path =
        matches("^(blob|data):", script->url)
            ? g_strdup_printf("%.4s:%s", script->url, script->hash ? script->hash : "")
            : plain_path(script->url, is_on_web(script->url) &&
                                          !g_str_has_prefix(script->url, scripts->server->origin));
    g_autofree char *on_disk = server_find_file(scripts->server, script->url);
    if (!on_disk)
        on_disk = find_on_disk(scripts, path, script->text->str);
    g_autofree char *name = g_utf8_make_valid(on_disk ? on_disk : *path ? path : script->url, -1);
    script->generated = (struct file){recording_intern_text(scripts->recording, name),
                                      script->text->str, NULL, judge_script(scripts, script, path)};

    if (!script->map_url || !*script->map_url)
        return;
    char *resolved =
        g_str_has_prefix(script->map_url, "data:")
            ? NULL
            : g_uri_resolve_relative(script->url, script->map_url,
                                     G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    g_autoptr(GString) map = load(scripts, resolved ? resolved : script->map_url);
    g_free(script->map_url);
    script->map_url = resolved;
    script->map = map ? source_map_parse(map->str, map->len) : NULL;
}

/* For a map without contents. It may name any file, so only the project's own are read. */
static char *find_beside_map(const struct scripts *scripts, const struct script *script,
                             const char *name)
{
    g_autofree char *map =
        server_find_file(scripts->server, script->map_url ? script->map_url : script->url);
    g_autofree char *folder = map ? g_path_get_dirname(map) : g_strdup(scripts->server->root);
    g_autofree char *plain = plain_path(name, false);
    g_autofree char *path = g_canonicalize_filename(map ? name : plain, folder);
    char *found = file_within(scripts->server->root, path);
    return found || !scripts->folder ? found : file_within(scripts->folder, path);
}

static struct file *find_original(const struct scripts *scripts, struct script *script,
                                  const struct map_source *source)
{
    struct file *file = g_hash_table_lookup(script->originals, source);
    if (file)
        return file;
    g_autofree char *url = g_uri_resolve_relative(script->map_url ? script->map_url : script->url,
                                                  source->name, G_URI_FLAGS_PARSE_RELAXED, NULL);
    g_autofree char *path = plain_path(url ? url : source->name, false);
    g_autofree char *on_disk = source->content ? find_on_disk(scripts, path, source->content)
                                               : find_beside_map(scripts, script, source->name);
    g_autoptr(GString) read =
        on_disk && !source->content ? disk_read(on_disk, MAX_FILE_BYTES, NULL) : NULL;
    g_autofree char *name = g_utf8_make_valid(on_disk ? on_disk : *path ? path : "unnamed", -1);

    file = g_new0(struct file, 1);
    file->name = recording_intern_text(scripts->recording, name);
    file->text = read ? recording_intern_text(scripts->recording, read->str) : source->content;
    file->standing = script->generated.standing;
    if (source->is_ignored || is_in_packages(source->name))
        file->standing = STANDING_LIBRARY;
    else if (on_disk && file->standing == STANDING_BUILT)
        file->standing = STANDING_OWN;
    g_hash_table_insert(script->originals, (void *)source, file);
    return file;
}

static char **lines_of(struct file *file)
{
    if (!file->lines && file->text) {
        g_autofree char *text = g_utf8_make_valid(file->text, -1);
        file->lines = g_strsplit(text, "\n", -1);
    }
    return file->lines;
}

static struct place locate(const struct scripts *scripts, struct script *script, struct spot spot)
{
    if (!script->is_loaded)
        load_script(scripts, script);
    struct map_origin origin = source_map_find(script->map, spot.line, spot.column);
    return origin.source ? (struct place){script,
                                          find_original(scripts, script, origin.source),
                                          {origin.line, origin.column}}
                         : (struct place){script, &script->generated, spot};
}

static char *name_at(struct place place, const char *name, bool is_variable)
{
    bool is_mapped = place.file != &place.script->generated;
    char *original = !is_mapped    ? NULL
                     : is_variable ? script_text_identifier(lines_of(place.file), place.spot)
                                   : script_text_function(lines_of(place.file), place.spot, !*name);
    return original ? original : g_utf8_make_valid(name, -1);
}

static struct site_frame make_frame(const struct scripts *scripts, struct place place,
                                    const char *function)
{
    struct frame frame = {.line = place.spot.line + 1};
    frame_set_source(&frame, lines_of(place.file));
    g_autofree char *source = frame.source;
    return (struct site_frame){
        .file = place.file->name,
        .function = recording_intern_text(scripts->recording, *function ? function : "(anonymous)"),
        .position = frame.line,
        .source = recording_intern_text(scripts->recording, source),
        .source_line = frame.source_line,
        .owner = place.file->standing == STANDING_OWN ? OWNER_USER : OWNER_LIBRARY,
    };
}

static struct spot next_spot(const cJSON **cursor)
{
    int64_t line = loose_next_number(cursor), column = loose_next_number(cursor);
    return (struct spot){CLAMP(line, 1, INT_MAX / 2) - 1, CLAMP(column, 1, INT_MAX / 2) - 1};
}

/* Where no frame is surely the user's, theirs is the smallest built file that calls a library. A
 * scenario is theirs, but says nothing about the page. */
static void adopt_built_frames(const struct scripts *scripts, struct site *site,
                               const struct place *places)
{
    const struct script *smallest = NULL;
    for (int i = 0; i < site->count; i++) {
        const struct script *script = places[i].script;
        enum standing standing = places[i].file->standing;
        if (standing == STANDING_OWN && g_strcmp0(script->url, scripts->server->scenario_url) != 0)
            return;
        if (standing == STANDING_BUILT && (!smallest || script->text->len < smallest->text->len))
            smallest = script;
    }
    bool is_innermost = site->count > 0 && places[0].script == smallest &&
                        places[0].file->standing == STANDING_BUILT;
    for (int i = 0; !is_innermost && i < site->count; i++)
        if (places[i].script == smallest && places[i].file->standing == STANDING_BUILT)
            site->frames[i].owner = OWNER_USER;
}

const struct site *scripts_read_stack(struct scripts *scripts, const cJSON *frames)
{
    int count = cJSON_GetArraySize(frames);
    struct site *site = g_malloc0(sizeof(*site) + count * sizeof(*site->frames));
    struct place *places = g_new0(struct place, count);
    for (const cJSON *frame = frames ? frames->child : NULL; frame; frame = frame->next) {
        const cJSON *cursor = frame->child;
        const char *url = loose_next_text(&cursor), *name = loose_next_text(&cursor);
        if (!is_pages(url))
            continue;
        struct script *script = obtain(scripts, url);
        struct place place = places[site->count] = locate(scripts, script, next_spot(&cursor));
        g_autofree char *function =
            name_at(locate(scripts, script, next_spot(&cursor)), name, false);
        site->frames[site->count++] = make_frame(scripts, place, function);
    }
    adopt_built_frames(scripts, site, places);
    g_free(places);
    const struct site *known = recording_intern_site(scripts->recording, site);
    return known->count ? known : NULL;
}

/* `object` has the members of a Runtime.CallFrame. */
static struct place locate_call(struct scripts *scripts, const cJSON *object)
{
    const char *url = loose_text(object, "url");
    struct spot spot = {CLAMP(loose_number(object, "lineNumber"), 0, INT_MAX / 2),
                        CLAMP(loose_number(object, "columnNumber"), 0, INT_MAX / 2)};
    return is_pages(url) ? locate(scripts, obtain(scripts, url), spot) : (struct place){0};
}

char *scripts_place_exception(struct scripts *scripts, const cJSON *details)
{
    struct place best = locate_call(scripts, details);
    const cJSON *frames = loose_get(details, "stackTrace.callFrames");
    for (const cJSON *frame = frames ? frames->child : NULL;
         frame && !(best.file && best.file->standing == STANDING_OWN); frame = frame->next) {
        struct place place = locate_call(scripts, frame);
        if (place.file && (!best.file || place.file->standing == STANDING_OWN))
            best = place;
    }
    g_autofree char *file = best.file ? g_path_get_basename(best.file->name) : NULL;
    return file ? g_strdup_printf(" (%s:%d)", file, best.spot.line + 1) : g_strdup("");
}

char *scripts_name(struct scripts *scripts, struct function_place at, const char *name,
                   bool is_variable, const struct site **declared)
{
    g_autofree char *key = g_strdup_printf("%s %" G_GINT64_FORMAT, at.session, at.script_id);
    struct script *script = g_hash_table_lookup(scripts->by_id, key);
    if (!script)
        return g_utf8_make_valid(name, -1);
    struct place place = locate(scripts, script, at.spot);
    bool is_found =
        !is_variable || script_text_find_declaration(lines_of(&script->generated), name, &at.spot);
    if (is_found)
        place = locate(scripts, script, at.spot);
    char *original = is_found ? name_at(place, name, is_variable) : g_utf8_make_valid(name, -1);
    if (declared && place.file->standing == STANDING_OWN) {
        struct site *site = g_malloc0(sizeof(*site) + sizeof(*site->frames));
        site->frames[site->count++] = make_frame(scripts, place, original);
        *declared = recording_intern_site(scripts->recording, site);
    }
    return original;
}
