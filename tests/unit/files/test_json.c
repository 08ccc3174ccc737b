/* test_json.c: what the strict reader refuses, and where it says the fault is. */
#include "files/json.h"

#include "model/nearest.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* The error, or "" if there was none. */
static char *complaint(const char *source)
{
    g_autoptr(GString) text = g_string_new(source);
    g_autoptr(GError) error = NULL;
    g_auto(json_scope) json = {0};
    return g_strdup(json_parse(&json, "f", text, &error) ? "" : error->message);
}

static void each_fault_is_named_with_its_line_and_column(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"", "f:1:1: the file is empty"},
        {"[1]", "f:1:1: expected a JSON object"},
        {"{\"a\": 1}\n x", "f:2:2: text after the end"},
        {"{} {}", "f:1:4: text after the end"},
        {"{\"a\": {\"b\": 1,\r\n  \"b\": 2}}", "f:2:3: duplicate key \"b\""},
        {"{\"a\": 1, \"\\u0061\": 2}", "f:1:10: duplicate key \"a\""},
        {"{\n<<<<<<< HEAD\n}", "f:2:1: a merge-conflict marker"},
        {"{}\n=======\n{}", "f:2:1: a merge-conflict marker"},
        {"{\"é\": 1 \"b\": 2}", "f:1:9: not valid JSON"},
        {"\xEF\xBB\xBF{a: 1}", "f:1:2: not valid JSON"},
        {"{\"a\": [1,]}", "f:1:9: JSON allows no comma"},
        {"{\"a\": [1}}", "f:1:9: not valid JSON"},
        {"{// why\n}", "f:1:2: JSON has no comments"},
        {"{\"a\": 01}", "f:1:7: not a JSON number"},
        {"{\"a\": 4KiB}", "f:1:7: not a JSON number"},
        {"{\"a\": 1.}", "f:1:7: not a JSON number"},
        {"{\"a\": \"\\d+\"}", "f:1:8: not a JSON escape"},
        {"{\"a\": \"x\\u0000y\"}", "f:1:9: a string cannot hold"},
        {"{\"a\": \"x\n}", "f:1:9: this string has no closing quote"},
        {"{\"a\": [", "f:1:8: the file ends"},
        {"{\"a\": \"\xE9\"}", "f:1:8: not UTF-8"},
        {"{\"format\": 2}", "f:1:2: format 2 is newer"},
        {"{\"format\": \"1\"}", "f:1:2: \"format\" must be"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = complaint(cases[i][0]);
        g_autofree char *start = g_strndup(message, strlen(cases[i][1]));
        assert_string_equal(start, cases[i][1]);
    }
}

static void nesting_is_limited(void **state G_GNUC_UNUSED)
{
    for (size_t depth = JSON_MAX_DEPTH - 1; depth <= JSON_MAX_DEPTH; depth++) {
        g_autofree char *open = g_strnfill(depth, '[');
        g_autofree char *close = g_strnfill(depth, ']');
        g_autofree char *source = g_strconcat("{\"a\":", open, close, "}", NULL);
        g_autofree char *message = complaint(source);
        assert_int_equal(strstr(message, "limit of 64") != NULL, depth == JSON_MAX_DEPTH);
    }
}

static void integers_are_exact(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) text = g_string_new("{\"a\": 9007199254740993, \"b\": [{}, "
                                           "-9223372036854775808, 9223372036854775808, 1.5, 2e3]}");
    g_auto(json_scope) json = {0};
    assert_true(json_parse(&json, "f", text, NULL));
    const cJSON *list = json.root->child->next;
    int64_t number = 0;
    assert_true(json_get_int64(&json, json.root->child, &number));
    assert_int_equal(number, INT64_C(9007199254740993));
    assert_true(json_get_int64(&json, cJSON_GetArrayItem(list, 1), &number));
    assert_int_equal(number, INT64_MIN);
    assert_false(json_get_int64(&json, cJSON_GetArrayItem(list, 2), &number));
    assert_false(json_get_int64(&json, cJSON_GetArrayItem(list, 3), &number));
    assert_true(json_get_int64(&json, cJSON_GetArrayItem(list, 4), &number));
    assert_int_equal(number, 2000);
}

static void the_nearest_name_is_offered_only_when_near(void **state G_GNUC_UNUSED)
{
    static const char *const metric_names[] = {"textures",  "texture_bytes", "gpu_bytes",
                                               "rss_bytes", "heap_bytes",    NULL};
    assert_string_equal(nearest_name("texturs", metric_names), "textures");
    assert_string_equal(nearest_name("GPU_Bytes", metric_names), "gpu_bytes");
    assert_string_equal(nearest_name("haep-bytes", metric_names), "heap_bytes");
    assert_string_equal(nearest_name("rss", metric_names), "rss_bytes");
    assert_null(nearest_name("armatures", metric_names));
    assert_null(nearest_name("", metric_names));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named_with_its_line_and_column),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(integers_are_exact),
        cmocka_unit_test(the_nearest_name_is_offered_only_when_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
