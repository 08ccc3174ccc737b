/* test_readers.c: what is made of DevTools messages, source maps, scripts and heap snapshots. */
#include "run/page/devtools.h"
#include "run/page/retainers.h"
#include "run/page/source_map.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static GString *read_sample(const char *name)
{
    g_autofree char *path = g_build_filename(SAMPLES, name, NULL);
    return disk_read(path, 1 << 20, NULL);
}

static void keep_text(cJSON *message, void *data)
{
    g_string_append(data, loose_text(message, "params.text"));
    cJSON_Delete(message);
}

static void messages_may_arrive_in_any_pieces(void **state G_GNUC_UNUSED)
{
    static const char stream[] =
        "{\"method\":\"m\",\"params\":{\"text\":\"\\ud83d\\ude00 \\udc00 \\\\ud800\"}}\0not JSON\0"
        "{\"id\":2,\"result\":{\"n\":5}}\0"
        "{\"method\":\"Target.detachedFromTarget\",\"params\":{\"sessionId\":\"gone\"}}";
    g_autoptr(GString) texts = g_string_new("");
    struct devtools devtools;
    devtools_init(&devtools, keep_text, texts);
    int orphan = devtools_ask(&devtools, "gone", "a", NULL);
    int answered = devtools_ask(&devtools, NULL, "b", "\"n\":%d", 5);
    int waiting = devtools_ask(&devtools, "other", "c", NULL);
    for (size_t i = 0; i < sizeof(stream); i++)
        devtools_receive(&devtools, stream + i, 1);

    assert_string_equal(texts->str, "\U0001F600 \uFFFD \\ud800");
    assert_false(devtools_is_open(&devtools, orphan));
    assert_true(devtools_is_open(&devtools, waiting));
    g_autoptr(cJSON) reply = devtools_take(&devtools, answered);
    assert_int_equal(loose_number(reply, "result.n"), 5);
    devtools_finish(&devtools);
}

static void a_place_maps_to_the_last_segment_before_it_on_its_line(void **state G_GNUC_UNUSED)
{
    static const struct {
        int line, column;
        const char *origin;
    } cases[] = {
        {0, 15, "src/a.ts:0:0"},
        {0, 16, "src/a.ts:1:2"},
        {0, 18, ""},
        {1, 0, ""},
        {2, 9, ""},
        {2, 10, "src/a.ts:1:1"},
        {2, 99, "src/b.ts:17:1 ignored"},
        {4, 100, ""},
        {4, 101, "c.js:0:0 ignored"},
        {5, 1, "c.js:1:0 ignored"},
        {6, 0, ""},
    };
    g_autoptr(GString) text = g_string_prepend(read_sample("source_map.json"), ")]}'\n");
    struct source_map *map = source_map_parse(text->str, text->len);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct map_origin at = source_map_find(map, cases[i].line, cases[i].column);
        g_autofree char *origin =
            at.source ? g_strdup_printf("%s:%d:%d%s", at.source->name, at.line, at.column,
                                        at.source->is_ignored ? " ignored" : "")
                      : g_strdup("");
        assert_string_equal(origin, cases[i].origin);
    }
    source_map_destroy(map);
}

static void a_broken_map_is_refused(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {"",
                                        "<html>",
                                        "{}",
                                        "{\"mappings\":\"g\"}",
                                        "{\"mappings\":\"AAAAAA\"}",
                                        "{\"mappings\":\"////////A\"}"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *text = g_strdup(texts[i]);
        assert_null(source_map_parse(text, strlen(text)));
    }
}

/* A "@" in the text marks the spot. */
static char **split_at_mark(const char *text, struct spot *spot)
{
    char **lines = g_strsplit(text, "\n", -1);
    for (spot->line = 0; !strchr(lines[spot->line], '@');)
        spot->line++;
    char *mark = strchr(lines[spot->line], '@');
    spot->column = (int)(mark - lines[spot->line]);
    memmove(mark, mark + 1, strlen(mark));
    return lines;
}

static void a_function_is_named_as_its_source_has_it(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"@export async function* load(a) {", "load"},
        {"function load@(a) {", "load"},
        {"  @private static upload<T>(a: T) {", "upload"},
        {"Shop.prototype.open = @function () {", "open"},
        {"const close = @async () => {", "close"},
        {"export class Shop extends Screen {\n  @constructor() {", "Shop"},
        {"run(3, @() => {", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct spot spot;
        g_auto(GStrv) lines = split_at_mark(cases[i][0], &spot);
        g_autofree char *name = script_text_function(lines, spot, false);
        assert_string_equal(name ? name : "", cases[i][1]);
    }
}

static void a_variable_is_the_innermost_that_a_function_can_see(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *text;
        int column;
    } cases[] = {
        {"let t=1;{let t=2}@f=()=>t", 4},
        {"let t=1;{@f=()=>t;var a,t=2}", 23},
        {"{let t=1}{let t=2}@f=()=>t", -1},
        {"let tt=1;g(a,t);@f=()=>t", -1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct spot spot;
        g_auto(GStrv) lines = split_at_mark(cases[i].text, &spot);
        assert_int_equal(script_text_find_declaration(lines, "t", &spot) ? spot.column : -1,
                         cases[i].column);
    }
}

/* The sample has three textures, 7 to 9, in a list and through items in a pool. */
static struct snapshot *feed_sample(size_t missing)
{
    g_autoptr(GString) text = read_sample("snapshot.json");
    struct snapshot *snapshot = snapshot_create();
    for (size_t i = 0; i < text->len - missing; i++)
        snapshot_feed(snapshot, text->str + i, 1);
    return snapshot;
}

static char *list_ways(const struct snapshot *snapshot, const uint32_t *objects, int count)
{
    g_autoptr(GPtrArray) retainers = retainers_find(snapshot, objects, count);
    GString *text = g_string_new("");
    for (guint i = 0; i < retainers->len; i++) {
        const struct retainer *retainer = retainers->pdata[i];
        for (guint step = 0; step < retainer->steps->len; step++)
            g_string_append_printf(text, step == retainer->container ? "(%u) " : "%u ",
                                   g_array_index(retainer->steps, struct step, step).node);
    }
    return g_strchomp(g_string_free(text, FALSE));
}

static void each_container_that_holds_the_objects_is_found(void **state G_GNUC_UNUSED)
{
    struct snapshot *snapshot = feed_sample(0);
    assert_true(snapshot_complete(snapshot));
    g_autofree char *all = list_ways(snapshot, (uint32_t[]){7, 8, 9}, 3);
    assert_string_equal(all, "1 (2) 7 1 (3) 4 7");
    g_autofree char *weakly_held = list_ways(snapshot, (uint32_t[]){10}, 1);
    assert_string_equal(weakly_held, "");
    g_autofree char *by_its_key = list_ways(snapshot, (uint32_t[]){12}, 1);
    assert_string_equal(by_its_key, "1 3 (4) 12");

    g_autofree char *name = snapshot_name(snapshot, snapshot_node(snapshot, 10).name);
    assert_string_equal(name, "a \"quoted\\\" ] name");
    assert_int_equal(snapshot_find(snapshot, 9), 4);
    snapshot_destroy(snapshot);
}

static void a_snapshot_that_is_cut_short_is_refused(void **state G_GNUC_UNUSED)
{
    struct snapshot *snapshot = feed_sample(2);
    assert_false(snapshot_complete(snapshot));
    snapshot_destroy(snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_may_arrive_in_any_pieces),
        cmocka_unit_test(a_place_maps_to_the_last_segment_before_it_on_its_line),
        cmocka_unit_test(a_broken_map_is_refused),
        cmocka_unit_test(a_function_is_named_as_its_source_has_it),
        cmocka_unit_test(a_variable_is_the_innermost_that_a_function_can_see),
        cmocka_unit_test(each_container_that_holds_the_objects_is_found),
        cmocka_unit_test(a_snapshot_that_is_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
