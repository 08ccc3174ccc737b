/* What the terminal report says, and what it leaves out. */
#include "report/report.h"
#include "samples.h"

static char *print_and_destroy(struct result *result)
{
    char *text = report_terminal(result, false);
    result_destroy(result);
    return text;
}

static void leak_names_the_object_its_holder_and_the_mistake(void **state G_GNUC_UNUSED)
{
    g_autofree char *text = print_and_destroy(sample_leak());
    assert_string_equal(
        text, "pk   LEAK   24 cycles, llvmpipe\n"
              "  textures        ▁▂▃▄▅▆▇█   +1 per cycle\n"
              "  gpu_bytes       ▁▂▃▄▅▆▇█   +4.0 MiB per cycle\n"
              "\n"
              "  1024x1024 RGBA8 texture \"ripple_tex.png\", 4.0 MiB per cycle\n"
              "    leaking       1 per cycle since cycle 2\n"
              "    decided by    23 of 23 cycles left one behind, and none was ever freed\n"
              "    allocated in  texture_set_image (gfx/texture.c:41)\n"
              "    called from   load (pk.js:4)\n"
              "    held by       3 x Armature \"ripple\", never disposed\n"
              "    created at    spawnRipple (pk.js:18)\n"
              "                    > ripple = build();\n"
              "    through       Texture2D\n"
              "    hint          their NodePool (pk.js:7) was dropped without clear()\n"
              "\n"
              "  flat            buffers, cached_textures\n");
}

static void lasting_manager_is_shown_where_it_took_its_reference(void **state G_GNUC_UNUSED)
{
    struct result *result = sample_leak();
    struct holder *holder = ((struct finding *)result->findings->pdata[0])->held_by->pdata[0];
    holder->per_cycle = 0;
    g_ptr_array_remove_index(holder->stack, 0);
    sample_add_frame(holder->retained_at, "listen", "pk.js", 30, NULL);

    g_autofree char *text = print_and_destroy(result);
    assert_contains(text, "never disposed\n    retained at   listen (pk.js:30)\n");
}

static void pass_draws_jitter_flat_and_names_what_was_not_measured(void **state G_GNUC_UNUSED)
{
    struct result *result = result_create("menu");
    struct metric_result *rss = sample_add_metric(result, "rss_bytes", 100 << 20, 0);
    sample_add_metric(result, "textures", 3, 0);
    rss->allowance = 256 << 10;
    for (int i = 12; i < 24; i++)
        g_array_index(rss->samples, int64_t, i) += 4096;
    result_add_metric(result, "heap_bytes")->unmeasured = g_strdup("it has its own allocator");
    g_ptr_array_add(result->ignored, g_strdup("font atlas"));

    g_autofree char *text = print_and_destroy(result);
    assert_contains(text, "rss_bytes       ▁▁▁▁▁▁▁▁   flat at 100.0 MiB\n");
    assert_contains(text, "flat            all 2 metrics in use\n");
    assert_contains(text, "not measured    heap_bytes: it has its own allocator\n");
    assert_contains(text, "ignored         font atlas\n");
    assert_lacks(text, "cache");
}

static void error_shows_the_last_lines_and_claims_nothing_flat(void **state G_GNUC_UNUSED)
{
    struct result *result = result_create("game");
    sample_add_metric(result, "textures", 5, 0)->verdict = VERDICT_ERROR;
    result_fail(result, "the program crashed\nwith SIGSEGV");
    result->output = g_strdup("\033[31mloading\033[0m\r\n\nbye\nbye\n");

    g_autofree char *text = print_and_destroy(result);
    assert_string_equal(text, "game   ERROR   0 cycles\n"
                              "  the program crashed\n"
                              "  with SIGSEGV\n"
                              "\n"
                              "  the program's last lines:\n"
                              "  | loading\n"
                              "  |\n"
                              "  | bye  (2 times)\n");
}

static void regression_shows_the_change_and_a_stripped_frame(void **state G_GNUC_UNUSED)
{
    struct result *result = result_create("game");
    struct finding *finding = findings_append(result->findings);
    result->verdict = finding->verdict = VERDICT_REGRESSION;
    finding->what = g_strdup("buffer");
    finding->count_change = 2;
    finding->bytes_change = 2048;
    sample_add_frame(finding->stack, NULL, NULL, 0, "game")->offset = 0x1a2b;

    g_autofree char *text = print_and_destroy(result);
    assert_contains(text, "buffer, 2 more (+2.0 KiB) than in the baseline\n"
                          "    allocated in  game+0x1a2b\n");
}

static void findings_past_the_fifth_are_counted(void **state G_GNUC_UNUSED)
{
    struct result *result = sample_leak();
    for (int i = 2; i <= 8; i++)
        findings_append(result->findings)->what = g_strdup_printf("object %d", i);

    g_autofree char *text = print_and_destroy(result);
    assert_contains(text, "object 5");
    assert_lacks(text, "object 6");
    assert_contains(text, "and 3 more;");
}

static void label_cannot_steer_the_terminal_or_forge_a_line(void **state G_GNUC_UNUSED)
{
    struct result *result = sample_leak();
    struct finding *finding = result->findings->pdata[0];
    g_free(finding->label);
    finding->label = g_strdup("\033[2J\npk   PASS");

    g_autofree char *colored = report_terminal(result, true);
    assert_contains(colored, "\033[1;31mLEAK\033[0m");
    assert_lacks(colored, "\033[2J");
    g_autofree char *text = print_and_destroy(result);
    assert_contains(text, "\"\\x1b[2J\\x0apk   PASS\"");
}

static void summary_lists_only_the_failures(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_destroy);
    g_ptr_array_add(results, sample_leak());
    g_autofree char *single = report_summary(results, false);
    assert_string_equal(single, "");

    g_ptr_array_add(results, result_create("menu"));
    g_autofree char *text = report_summary(results, false);
    assert_string_equal(
        text, "2 workloads: 1 passed, 1 leaked\n"
              "  LEAK        pk   1024x1024 RGBA8 texture \"ripple_tex.png\", 4.0 MiB per cycle\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leak_names_the_object_its_holder_and_the_mistake),
        cmocka_unit_test(lasting_manager_is_shown_where_it_took_its_reference),
        cmocka_unit_test(pass_draws_jitter_flat_and_names_what_was_not_measured),
        cmocka_unit_test(error_shows_the_last_lines_and_claims_nothing_flat),
        cmocka_unit_test(regression_shows_the_change_and_a_stripped_frame),
        cmocka_unit_test(findings_past_the_fifth_are_counted),
        cmocka_unit_test(label_cannot_steer_the_terminal_or_forge_a_line),
        cmocka_unit_test(summary_lists_only_the_failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
