/* test_workload_file.c: what a workload file and the options turn into. */
#include "files/workload_file.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Takes single quotes for double ones. The file lies in /dev, where "null" serves as a script. */
static struct workload *parse(const char *source, const char *overrides)
{
    g_autoptr(GString) text = g_string_new(source);
    g_strdelimit(text->str, "'", '"');
    g_autofree char *overriding = g_strdelimit(g_strdup(overrides), "'", '"');
    g_autoptr(cJSON) options = cJSON_Parse(overriding);
    struct workload_params params = {.options = options, .engine_path = "engine"};
    struct workload *workload = workload_parse("/dev/w.json", text, &params, NULL);
    assert_non_null(workload);
    return workload;
}

static double amount(GHashTable *limits, const char *metric)
{
    const struct limit *limit = g_hash_table_lookup(limits, metric);
    return limit ? limit->amount : -1;
}

static void a_script_becomes_an_engine_command(void **state G_GNUC_UNUSED)
{
    struct workload *workload =
        parse("{'script': 'null', 'params': {'b': 'true', 'a': [1], 'n': 3}}",
              "{'backend': 'osmesa', 'params': {'n': 7}}");
    g_autofree char *command = g_strjoinv(" ", workload->argv);
    assert_string_equal(command, "engine --cycles 96 --backend osmesa --param a=[1] "
                                 "--param b=\"true\" --param n=7 null");
    assert_string_equal(workload->cwd, "/dev");
    assert_int_equal(workload->cycles, 0);
    assert_int_equal(workload->max_cycles, 96);
    assert_true(amount(workload->allow, "heap_bytes") == 0);
    workload_destroy(workload);
}

static void a_command_keeps_its_own_cycle_count_and_allowances(void **state G_GNUC_UNUSED)
{
    struct workload *workload = parse("{'command': ['./game', ''], 'cwd': '..', 'no_draw': true, "
                                      "'env': {'A': 'b=c'}, 'ignore': 'x'}",
                                      "{}");
    assert_int_equal(g_strv_length(workload->argv), 2);
    assert_string_equal(workload->cwd, "/");
    assert_string_equal(workload->env[0], "A=b=c");
    assert_true(workload->no_draw);
    assert_int_equal(workload->ignore->len, 1);
    assert_int_equal(workload->cycles, 0);
    assert_int_equal(g_hash_table_size(workload->allow), 0);
    workload_destroy(workload);
}

static void options_lie_over_the_file(void **state G_GNUC_UNUSED)
{
    struct workload *workload =
        parse("{'command': ['g'], 'cycles': 10, 'mark': 'x', 'ignore': ['a'], "
              "'allow': {'textures': 1, 'heap_bytes': '4KiB'}}",
              "{'cycles': 20, 'mark-frames': 5, 'ignore': ['b'], 'allow': {'textures': 0.5}}");
    assert_int_equal(workload->cycles, 20);
    assert_null(workload->mark);
    assert_int_equal(workload->mark_frames, 5);
    assert_int_equal(workload->ignore->len, 2);
    assert_true(amount(workload->allow, "textures") == 0.5);
    assert_true(amount(workload->allow, "heap_bytes") == 4096);
    workload_destroy(workload);
}

static void sizes_take_units(void **state G_GNUC_UNUSED)
{
    struct workload *workload = parse("{'command': ['g'], 'budget': {'a_bytes': '1.5 MiB', "
                                      "'b_bytes': '2kb', 'c_bytes': '7', 'd_bytes': '1GiB'}, "
                                      "'tolerance': {'textures': '10%'}}",
                                      "{}");
    assert_true(amount(workload->budget, "a_bytes") == 1572864);
    assert_true(amount(workload->budget, "b_bytes") == 2000);
    assert_true(amount(workload->budget, "c_bytes") == 7);
    assert_true(amount(workload->budget, "d_bytes") == 1 << 30);
    const struct limit *share = g_hash_table_lookup(workload->tolerance, "textures");
    assert_true(share->percent && share->amount == 10);
    workload_destroy(workload);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_becomes_an_engine_command),
        cmocka_unit_test(a_command_keeps_its_own_cycle_count_and_allowances),
        cmocka_unit_test(options_lie_over_the_file),
        cmocka_unit_test(sizes_take_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
