/* test_update.c: what `update` refuses, keeps and changes. */
#include "judge/update.h"
#include "runs.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const struct baseline_metric *stored(void **state, const char *name, const char *environment)
{
    return baseline_find_metric(((struct bench *)*state)->baseline, name, environment);
}

static bool refused(const struct bench *bench, bool accept_growth)
{
    g_autofree char *refusal = update_refusal(bench->result, accept_growth);
    return refusal != NULL;
}

static void add_group(struct result *result, const char *function, int64_t count)
{
    struct group_summary group = {
        .metric = g_strdup("textures"), .function = g_strdup(function), .count = count};
    g_ptr_array_add(result->groups, g_memdup2(&group, sizeof(group)));
}

static void a_leak_is_recorded_only_when_accepted(void **state)
{
    bench_judge(*state, RUN("textures", .rate = 1));
    assert_true(refused(*state, false));
    assert_false(refused(*state, true));
}

static void errors_and_budgets_are_always_refused(void **state)
{
    struct bench *bench = *state;
    bench_judge(bench, RUN("textures", .level = 1));
    result_fail(bench->result, "crashed");
    assert_true(refused(bench, true));
    bench->result->fault = FAULT_NO_BASELINE;
    assert_false(refused(bench, false));
    g_clear_pointer(&bench->result->baseline_path, g_free);
    assert_true(refused(bench, true));

    bench_limit(bench->workload->budget, "textures", 5);
    bench_judge(bench, RUN("textures", .level = 6));
    assert_true(refused(bench, true));
    bench_judge(bench, RUN("textures", .rate = 1));
    assert_true(refused(bench, true));
}

static void a_regression_is_recorded_as_old_and_new(void **state)
{
    struct bench *bench = *state;
    bench_record(bench, RUN("gpu_bytes", .level = MIB, .headroom = 9 * MIB));
    bench_judge(bench, RUN("gpu_bytes", .level = 2 * MIB, .headroom = 8 * MIB));
    assert_false(refused(bench, false));
    g_autoptr(GPtrArray) changes = update_apply(bench->baseline, bench->result);
    assert_int_equal(changes->len, 1);
    assert_string_equal(changes->pdata[0], "gpu_bytes: level 1.0 MiB -> 2.0 MiB");
    assert_int_equal(stored(state, "gpu_bytes", NULL)->level, 2 * MIB);
}

static void figures_within_tolerance_stay(void **state)
{
    bench_record(*state, RUN("rss_bytes", .level = 80 * MIB));
    assert_int_equal(bench_record(*state, RUN("rss_bytes", .level = 85 * MIB, .rate = 3000)), 0);
    assert_int_equal(bench_record(*state, RUN("rss_bytes", .level = 70 * MIB, .cycles = 99)), 0);
    assert_int_equal(stored(state, "rss_bytes", "here")->level, 80 * MIB);
    assert_int_equal(bench_record(*state, RUN("rss_bytes", .level = 40 * MIB)), 1);
    assert_int_equal(stored(state, "rss_bytes", "here")->level, 40 * MIB);
}

static void other_environments_are_kept(void **state)
{
    bench_record(*state, RUN("heap_bytes", .level = MIB, .environment = "CI"));
    bench_record(*state, RUN("heap_bytes", .level = 9 * MIB));
    assert_int_equal(stored(state, "heap_bytes", "CI")->level, MIB);
    assert_int_equal(stored(state, "heap_bytes", "here")->level, 9 * MIB);
}

static void an_accepted_rate_follows_the_leak_down_and_ends_with_it(void **state)
{
    bench_record(*state, RUN("textures", .rate = 2));
    assert_int_equal(bench_record(*state, RUN("textures", .rate = 2, .cycles = 100)), 0);
    assert_false(refused(*state, false));
    bench_record(*state, RUN("textures", .rate = 1));
    assert_true(stored(state, "textures", NULL)->accepted);
    assert_int_equal(bench_judge(*state, RUN("textures", .rate = 2)), VERDICT_LEAK);
    bench_record(*state, RUN("textures", .level = 0));
    assert_false(stored(state, "textures", NULL)->accepted);
    assert_int_equal(bench_judge(*state, RUN("textures", .rate = 1)), VERDICT_LEAK);
}

static void a_small_accepted_heap_leak_stays_accepted(void **state)
{
    bench_record(*state, RUN("heap_bytes", .level = MIB));
    bench_record(*state, RUN("heap_bytes", .level = MIB, .rate = 1000));
    assert_int_equal(bench_record(*state, RUN("heap_bytes", .level = MIB, .rate = 1000)), 0);
    assert_true(stored(state, "heap_bytes", "here")->accepted);
}

static void a_gauge_that_is_gone_is_dropped(void **state)
{
    bench_record(*state, RUN("nodes", .level = 1));
    assert_int_equal(bench_record(*state, RUN("sprites", .level = 1)), 2);
    assert_false(refused(*state, false));
    assert_null(stored(state, "nodes", NULL));
}

static void groups_change_only_with_the_metrics_or_the_code(void **state)
{
    struct bench *bench = *state;
    const struct {
        int64_t level;
        const char *function;
        int64_t count;
        int64_t stored_count;
    } steps[] = {{1, "load", 1, 1}, {1, "load", 2, 1}, {1, "renamed", 3, 3}, {2, "renamed", 4, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        bench_judge(bench, RUN("textures", .level = steps[i].level));
        add_group(bench->result, steps[i].function, steps[i].count);
        g_ptr_array_unref(update_apply(bench->baseline, bench->result));
        const struct group_summary *group = bench->baseline->groups->pdata[0];
        assert_int_equal(bench->baseline->groups->len, 1);
        assert_int_equal(group->count, steps[i].stored_count);
    }
}

static void a_straggler_does_not_make_cycles_count_as_working(void **state)
{
    struct bench *bench = *state;
    bench_judge(bench, RUN("textures", .level = 1));
    bench->result->objects_created = 2;
    g_ptr_array_unref(update_apply(bench->baseline, bench->result));
    assert_false(bench->baseline->cycles_create_objects);
    assert_int_equal(bench_record(bench, RUN("textures", .level = 1)), 1);
    assert_true(bench->baseline->cycles_create_objects);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_leak_is_recorded_only_when_accepted),
        BENCH_TEST(errors_and_budgets_are_always_refused),
        BENCH_TEST(a_regression_is_recorded_as_old_and_new),
        BENCH_TEST(figures_within_tolerance_stay),
        BENCH_TEST(other_environments_are_kept),
        BENCH_TEST(an_accepted_rate_follows_the_leak_down_and_ends_with_it),
        BENCH_TEST(a_small_accepted_heap_leak_stays_accepted),
        BENCH_TEST(a_gauge_that_is_gone_is_dropped),
        BENCH_TEST(groups_change_only_with_the_metrics_or_the_code),
        BENCH_TEST(a_straggler_does_not_make_cycles_count_as_working),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
