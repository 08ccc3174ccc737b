/* test_terms.c: allowances, budgets and the comparison with a baseline. */
#include "judge/update.h"
#include "runs.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define assert_verdict(verdict, run) assert_int_equal(bench_judge(*state, (run)), VERDICT_##verdict)

static const int cycle_counts[] = {14, 23, 24, 25, 100, 1000};

static int64_t sawtooth(int cycle)
{
    return (cycle + 1) % 5;
}

static int64_t leak_from_halfway(int cycle)
{
    return MAX(cycle - 10, 0);
}

static GRand *dice;

static int64_t jitter(int cycle G_GNUC_UNUSED)
{
    return g_rand_int_range(dice, 0, 6 * KIB);
}

static int64_t leak_at_random(int cycle)
{
    static int64_t leaked;
    leaked = (cycle ? leaked : 0) + (g_rand_int_range(dice, 0, 2) == 0);
    return leaked;
}

static void start_afresh(void **state)
{
    bench_destroy(state);
    bench_create(state);
}

static void default_allowances_follow_the_kind_of_metric(void **state)
{
    assert_verdict(LEAK, RUN("textures", .rate = 0.25));
    assert_verdict(LEAK, RUN("texture_bytes", .rate = 1));
    assert_verdict(LEAK, RUN("fds", .rate = 1));
    assert_verdict(LEAK, RUN("nodes", .rate = 1));
    assert_verdict(PASS, RUN("heap_bytes", .rate = 4 * KIB));
    assert_true(bench_noticed(*state, "heap_bytes grows by 4.0 KiB per cycle, within"));
    assert_verdict(LEAK, RUN("heap_bytes", .rate = 4 * KIB + 1));
    assert_verdict(LEAK, RUN("mapped_bytes", .rate = 8 * KIB));
    assert_verdict(PASS, RUN("script_heap_bytes", .rate = 32 * KIB));
    assert_verdict(PASS, RUN("rss_bytes", .rate = 256 * KIB));
    assert_verdict(LEAK, RUN("rss_bytes", .rate = 257 * KIB));
    assert_verdict(PASS, RUN("rss_bytes", .level = 1000 * MIB, .rate = 900 * KIB));
}

static void a_workloads_allowance_replaces_the_default(void **state)
{
    struct bench *bench = *state;
    bench_limit(bench->workload->allow, "heap_bytes", 0);
    assert_verdict(LEAK, RUN("heap_bytes", .rate = 16));
    bench_limit(bench->workload->allow, "heap_bytes", 100 * KIB);
    bench_record(bench, RUN("heap_bytes", .level = MIB));
    assert_verdict(PASS, RUN("heap_bytes", .level = MIB, .rate = 90 * KIB, .cycles = 500));
}

static void a_steady_count_has_no_tolerance(void **state)
{
    struct bench *bench = *state;
    bench_record(bench, RUN("textures", .level = 100));
    assert_verdict(PASS, RUN("textures", .level = 100));
    assert_int_equal(bench->result->notices->len, 0);
    assert_verdict(REGRESSION, RUN("textures", .level = 101));
    assert_string_equal(result_find_metric(bench->result, "textures")->reason,
                        "level is 101, above the baseline's 100");
    assert_verdict(PASS, RUN("textures", .level = 99));
    assert_true(bench_noticed(bench, "Well below the baseline: textures"));
}

static void a_peak_may_be_five_percent_higher(void **state)
{
    bench_record(*state, RUN("gpu_bytes", .headroom = 1000));
    assert_verdict(PASS, RUN("gpu_bytes", .headroom = 1050));
    assert_verdict(REGRESSION, RUN("gpu_bytes", .headroom = 1051));
}

static void memory_levels_have_a_share_and_a_floor(void **state)
{
    bench_record(*state, RUN("heap_bytes", .level = MIB));
    assert_verdict(PASS, RUN("heap_bytes", .level = MIB + 64 * KIB));
    assert_verdict(REGRESSION, RUN("heap_bytes", .level = MIB + 65 * KIB));
    bench_record(*state, RUN("heap_bytes", .level = 100 * MIB));
    assert_verdict(PASS, RUN("heap_bytes", .level = 102 * MIB));
    assert_verdict(REGRESSION, RUN("heap_bytes", .level = 103 * MIB));
    bench_record(*state, RUN("rss_bytes", .level = 50 * MIB));
    assert_verdict(PASS, RUN("rss_bytes", .level = 66 * MIB));
    assert_verdict(REGRESSION, RUN("rss_bytes", .level = 67 * MIB));
    bench_record(*state, RUN("rss_bytes", .level = 500 * MIB));
    assert_verdict(PASS, RUN("rss_bytes", .level = 549 * MIB));
    assert_verdict(REGRESSION, RUN("rss_bytes", .level = 551 * MIB));
}

static void a_workloads_tolerance_replaces_the_default(void **state)
{
    struct bench *bench = *state;
    bench_record(bench, RUN("textures", .level = 200));
    bench_limit(bench->workload->tolerance, "textures", 2);
    assert_verdict(PASS, RUN("textures", .level = 202));
    assert_verdict(REGRESSION, RUN("textures", .level = 203));
    ((struct limit *)g_hash_table_lookup(bench->workload->tolerance, "textures"))->percent = true;
    assert_verdict(PASS, RUN("textures", .level = 204));
    assert_verdict(REGRESSION, RUN("textures", .level = 205));
}

static void spread_excuses_a_level_but_not_a_peak(void **state)
{
    bench_record(*state, RUN("textures", .level = 10, .extra = sawtooth, .headroom = 20));
    assert_verdict(PASS, RUN("textures", .level = 14, .headroom = 20));
    assert_verdict(REGRESSION, RUN("textures", .level = 15, .headroom = 19));
    start_afresh(state);
    bench_record(*state, RUN("textures", .level = 10, .headroom = 20));
    assert_verdict(PASS, RUN("textures", .level = 12, .extra = sawtooth));
    assert_verdict(REGRESSION, RUN("textures", .level = 10, .extra = sawtooth, .headroom = 20));
}

static void a_budget_caps_the_peak_without_a_baseline(void **state)
{
    struct bench *bench = *state;
    bench_limit(bench->workload->budget, "gpu_bytes", 100);
    assert_verdict(PASS, RUN("gpu_bytes", .level = 10, .headroom = 90));
    assert_verdict(REGRESSION, RUN("gpu_bytes", .level = 10, .headroom = 91));
    assert_verdict(LEAK, RUN("gpu_bytes", .rate = 50));
}

static void accepted_growth_passes_at_any_cycle_count(void **state)
{
    const struct run leaks[] = {
        RUN("textures", .level = 4, .rate = 1, .headroom = 2),
        RUN("textures", .rate = 1.0 / 3),
        RUN("textures", .rate = 1.0 / 6),
        RUN("textures", .rate = 1, .extra = sawtooth),
        RUN("texture_bytes", .rate = 131072.0 / 3),
        RUN("heap_bytes", .level = MIB, .rate = 100000),
        RUN("rss_bytes", .level = 80 * MIB, .rate = 4 * MIB),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(leaks); i++) {
        for (size_t from = 0; from < G_N_ELEMENTS(cycle_counts); from++) {
            struct run run = leaks[i];
            run.cycles = MAX(cycle_counts[from], 24);
            start_afresh(state);
            bench_record(*state, run);
            for (size_t to = 1; to < G_N_ELEMENTS(cycle_counts); to++) {
                run.cycles = MAX(cycle_counts[to], 24);
                run.rate = leaks[i].rate;
                assert_verdict(PASS, run);
                assert_true(bench_noticed(*state, "a leak that the baseline accepts"));
                assert_false(bench_noticed(*state, "Well below"));
                run.rate *= 1.5;
                assert_verdict(LEAK, run);
            }
        }
    }
}

static void levels_are_compared_net_of_accepted_growth(void **state)
{
    bench_record(*state, RUN("textures", .level = 4, .rate = 1));
    assert_verdict(REGRESSION, RUN("textures", .level = 5, .rate = 1, .cycles = 200));
    assert_verdict(REGRESSION, RUN("textures", .level = 4, .rate = 1, .headroom = 1));
    assert_verdict(REGRESSION, RUN("textures", .level = 9));
    assert_verdict(PASS, RUN("textures", .level = 3));
    assert_true(bench_noticed(*state, "Well below"));
}

static void an_accepted_leak_that_starts_late_passes_a_short_run(void **state)
{
    struct run run = RUN("textures", .level = 4, .extra = leak_from_halfway);
    bench_record(*state, run);
    for (run.cycles = WORKLOAD_MIN_CYCLES; run.cycles < 40; run.cycles++)
        assert_verdict(PASS, run);
}

static void an_irregular_accepted_leak_has_slack(void **state)
{
    int accepted = 0;
    int failures = 0;
    for (int trial = 0; trial < 500; trial++) {
        start_afresh(state);
        bench_record(*state, RUN("textures", .level = 4, .extra = leak_at_random));
        if (((struct bench *)*state)->result->verdict != VERDICT_LEAK)
            continue;
        accepted++;
        struct run again = RUN("textures", .level = 4, .extra = leak_at_random,
                               .cycles = cycle_counts[1 + trial % 5]);
        failures += bench_judge(*state, again) != VERDICT_PASS;
        assert_verdict(LEAK, RUN("textures", .level = 4, .rate = 3));
    }
    assert_in_range(accepted, 300, 500);
    /* Once in some hundreds, coin tosses look regular, and then leave no slack. */
    assert_in_range(failures, 0, accepted / 100);
}

static void a_baseline_tightens_the_heap_allowance(void **state)
{
    bench_record(*state, RUN("heap_bytes", .level = MIB));
    assert_verdict(LEAK, RUN("heap_bytes", .level = MIB, .rate = 16));
    start_afresh(state);
    bench_record(*state, RUN("heap_bytes", .level = MIB, .rate = 1400));
    assert_verdict(PASS, RUN("heap_bytes", .level = MIB, .rate = 1500, .cycles = 1000));
    assert_verdict(LEAK, RUN("heap_bytes", .level = MIB, .rate = 1600));
}

static void a_heap_rate_that_format_1_tolerated_is_still_honoured(void **state)
{
    struct bench *bench = *state;
    bench_record(bench, RUN("heap_bytes", .level = MIB));
    baseline_find_metric(bench->baseline, "heap_bytes", "here")->growth = 30000;
    assert_verdict(PASS, RUN("heap_bytes", .level = MIB, .rate = 30000, .cycles = 200));
    assert_verdict(LEAK, RUN("heap_bytes", .level = MIB, .rate = 34000));
    assert_int_equal(bench_record(bench, RUN("heap_bytes", .level = MIB, .rate = 30000)), 0);
}

static void a_jittering_heap_never_fails_its_own_baseline(void **state)
{
    for (int trial = 0; trial < 3000; trial++) {
        struct run run = RUN("heap_bytes", .level = MIB, .rate = trial % 3 * 500, .extra = jitter);
        start_afresh(state);
        bench_record(*state, run);
        run.cycles = cycle_counts[trial % 5];
        assert_verdict(PASS, run);
        run.rate = 20 * KIB;
        assert_verdict(LEAK, run);
    }
}

static void tolerated_drift_is_no_regression_in_a_long_run(void **state)
{
    bench_record(*state, RUN("rss_bytes", .level = 80 * MIB));
    assert_verdict(PASS, RUN("rss_bytes", .level = 80 * MIB, .rate = 100 * KIB, .cycles = 1000));
}

#define HERE "x86_64, glibc 2.36, llvmpipe, Mesa 22.3"
#define NEW_MESA "x86_64, glibc 2.36, llvmpipe, Mesa 26.2"
#define NEW_SYSTEM "x86_64, glibc 2.41, llvmpipe, Mesa 26.2"
#define CARD "x86_64, glibc 2.36, radeonsi, Mesa 22.3"

static void another_environment_is_held_to_the_nearest_with_a_wide_tolerance(void **state)
{
    bench_record(*state, RUN("heap_bytes", .level = 10 * MIB, .environment = HERE));
    assert_verdict(REGRESSION, RUN("heap_bytes", .level = 11 * MIB, .environment = HERE));
    assert_verdict(PASS, RUN("heap_bytes", .level = 13 * MIB, .environment = NEW_MESA));
    assert_true(bench_noticed(*state, "heap_bytes were compared with the nearest"));
    assert_verdict(REGRESSION, RUN("heap_bytes", .level = 16 * MIB, .environment = NEW_MESA));
    assert_verdict(PASS, RUN("heap_bytes", .level = 16 * MIB, .environment = NEW_SYSTEM));
    assert_verdict(REGRESSION, RUN("heap_bytes", .level = 200 * MIB, .environment = CARD));

    bench_record(*state, RUN("heap_bytes", .level = 30 * MIB, .environment = NEW_MESA));
    assert_verdict(PASS, RUN("heap_bytes", .level = 30 * MIB, .environment = NEW_SYSTEM));
    assert_verdict(REGRESSION, RUN("heap_bytes", .level = 30 * MIB, .environment = CARD));
}

static void rss_is_compared_only_on_the_same_renderer(void **state)
{
    bench_record(*state, RUN("rss_bytes", .level = 80 * MIB, .rate = MIB, .environment = HERE));
    assert_verdict(PASS,
                   RUN("rss_bytes", .level = 130 * MIB, .rate = MIB, .environment = NEW_MESA));
    assert_verdict(REGRESSION,
                   RUN("rss_bytes", .level = 280 * MIB, .rate = MIB, .environment = NEW_MESA));
    assert_verdict(PASS, RUN("rss_bytes", .level = 900 * MIB, .rate = MIB, .environment = CARD));
    assert_true(bench_noticed(*state, "The levels of rss_bytes were not compared"));
    assert_verdict(LEAK, RUN("rss_bytes", .rate = 2 * MIB, .environment = CARD));
    bench_record(*state, RUN("textures", .level = 1));
    assert_verdict(REGRESSION, RUN("textures", .level = 2, .environment = CARD));
}

/* Each cycle streams 12 tiles through a room of 2, but for those from `first` on, `step` apart. */
static enum verdict stream(struct bench *bench, int first, int step, int64_t room, int64_t freed)
{
    struct metric_result *metric = bench_measure(bench, RUN("textures", .level = 1, .headroom = 2));
    for (int cycle = 0; cycle < WORKLOAD_DEFAULT_CYCLES; cycle++) {
        bool differs = cycle >= first && (cycle - first) % step == 0;
        g_array_append_vals(metric->freed, &(int64_t){differs ? freed : 12}, 1);
        g_array_index(metric->peaks, int64_t, cycle) = 1 + (differs ? room : 2);
    }
    return bench_compare(bench);
}

static void a_peak_that_the_scheduler_set_is_held_only_to_a_budget(void **state)
{
    struct bench *bench = *state;
    bench_record(bench, RUN("textures", .level = 1, .headroom = 2));
    assert_int_equal(stream(bench, 0, 100, 12, 12), VERDICT_PASS);
    assert_int_equal(stream(bench, 1, 1, 12, 12), VERDICT_PASS);
    assert_int_equal(stream(bench, 0, 1, 3, 12), VERDICT_REGRESSION);
    assert_int_equal(stream(bench, 5, 100, 3, 13), VERDICT_REGRESSION);
    assert_int_equal(stream(bench, 0, 2, 5, 5), VERDICT_REGRESSION);
    bench_limit(bench->workload->budget, "textures", 12);
    assert_int_equal(stream(bench, 7, 100, 12, 12), VERDICT_REGRESSION);
}

#define LAYERED RUN("texture_bytes", .level = 400, .headroom = 100)

/* Each cycle makes two images of 100 bytes in turn. The second cycle makes `extra` more, has one
 * left at its mark, and frees what start-up `left`. */
static enum verdict lag(struct bench *bench, int64_t extra, int64_t left)
{
    struct metric_result *metric = bench_measure(bench, LAYERED);
    const int64_t first[] = {200, 100 + extra + left, 300};
    for (int cycle = 0; cycle < WORKLOAD_DEFAULT_CYCLES; cycle++)
        g_array_append_val(metric->freed, first[cycle < 3 ? cycle : 0]);
    g_array_index(metric->samples, int64_t, 0) = 400 + left;
    g_array_index(metric->samples, int64_t, 1) = 500;
    g_array_index(metric->peaks, int64_t, 1) = 600;
    return bench_compare(bench);
}

static void a_delete_that_lags_past_its_mark_is_no_higher_peak(void **state)
{
    bench_record(*state, LAYERED);
    assert_int_equal(lag(*state, 0, 0), VERDICT_PASS);
    assert_int_equal(lag(*state, 0, 40), VERDICT_PASS);
    assert_int_equal(lag(*state, 100, 0), VERDICT_REGRESSION);
}

static enum verdict judge_threaded(struct bench *bench, struct run run)
{
    bench_measure(bench, run);
    bench->recording->measured->threaded = true;
    return bench_compare(bench);
}

static void pools_and_compilers_have_room_in_a_program_with_threads(void **state)
{
    bench_record(*state, RUN("heap_bytes", .level = 4 * MIB));
    assert_verdict(REGRESSION, RUN("heap_bytes", .level = 4 * MIB + 255 * KIB));
    assert_int_equal(judge_threaded(*state, RUN("heap_bytes", .level = 4 * MIB + 255 * KIB)),
                     VERDICT_PASS);
    assert_int_equal(judge_threaded(*state, RUN("heap_bytes", .level = 6 * MIB)),
                     VERDICT_REGRESSION);
    bench_record(*state, RUN("threads", .level = 108));
    assert_int_equal(judge_threaded(*state, RUN("threads", .level = 111)), VERDICT_PASS);
    assert_int_equal(judge_threaded(*state, RUN("threads", .level = 130)), VERDICT_REGRESSION);
    bench_record(*state, RUN("threads", .level = 2));
    assert_int_equal(judge_threaded(*state, RUN("threads", .level = 3)), VERDICT_REGRESSION);
}

static enum verdict judge_with_queue(struct bench *bench, struct run run)
{
    struct metric_result *metric = bench_measure(bench, run);
    struct metric_result *pools = result_add_metric(bench->recording->measured, "command_pools");
    g_array_append_vals(pools->samples, metric->samples->data, metric->samples->len);
    memset(pools->samples->data, 0, pools->samples->len * sizeof(int64_t));
    g_array_append_vals(pools->peaks, pools->samples->data, pools->samples->len);
    return bench_compare(bench);
}

static void lagging_queue_may_need_a_few_more_fences_but_no_more_images(void **state)
{
    bench_record(*state, RUN("syncs", .level = 14));
    assert_int_equal(bench_judge(*state, RUN("syncs", .level = 17)), VERDICT_REGRESSION);
    assert_int_equal(judge_with_queue(*state, RUN("syncs", .level = 17)), VERDICT_PASS);
    assert_int_equal(judge_with_queue(*state, RUN("syncs", .level = 23)), VERDICT_REGRESSION);
    assert_int_equal(judge_with_queue(*state, RUN("syncs", .level = 14, .rate = 0.25)),
                     VERDICT_LEAK);
    bench_record(*state, RUN("textures", .level = 14));
    assert_int_equal(judge_with_queue(*state, RUN("textures", .level = 15)), VERDICT_REGRESSION);
}

static enum verdict judge_driven(struct bench *bench, struct run run)
{
    bench_measure(bench, run);
    bench->recording->measured->threaded = bench->recording->measured->driven = true;
    return bench_compare(bench);
}

static void driven_toolkit_may_cache_a_little_more(void **state)
{
    bench_record(*state, RUN("gpu_bytes", .level = 4 * MIB));
    struct run run = RUN("gpu_bytes", .level = 4 * MIB + 11 * KIB);
    assert_int_equal(judge_threaded(*state, run), VERDICT_REGRESSION);
    assert_int_equal(judge_driven(*state, run), VERDICT_PASS);
    run.level += 64 * KIB;
    assert_int_equal(judge_driven(*state, run), VERDICT_REGRESSION);
    assert_int_equal(judge_driven(*state, RUN("gpu_bytes", .level = 4 * MIB, .rate = 1)),
                     VERDICT_LEAK);
}

static void tables_that_hold_garbage_have_room_too(void **state)
{
    struct bench *bench = *state;
    bench_record(bench, RUN("heap_bytes", .level = 5 * MIB));
    bench_measure(bench, RUN("heap_bytes", .level = 5 * MIB + 128 * KIB));
    assert_int_equal(bench_compare(bench), VERDICT_REGRESSION);
    bench->recording->measured->collector = g_strdup("Python");
    assert_int_equal(bench_compare(bench), VERDICT_PASS);
}

static enum verdict judge_beside_script_heap(struct bench *bench, struct run run)
{
    bench_measure(bench, run);
    bench->recording->measured->script_heap_room = 11 * MIB;
    return bench_compare(bench);
}

static void rss_may_fill_a_scripts_heap_but_no_more(void **state)
{
    struct run run = RUN("rss_bytes", .level = 100 * MIB, .rate = 400 * KIB);
    assert_int_equal(judge_beside_script_heap(*state, run), VERDICT_PASS);
    run.cycles = 48;
    assert_int_equal(judge_beside_script_heap(*state, run), VERDICT_LEAK);
}

static void threads_are_compared_only_on_as_many_processors(void **state)
{
    struct bench *bench = *state;
    bench_record(bench, RUN("threads", .level = 4));
    assert_verdict(REGRESSION, RUN("threads", .level = 5));
    bench_measure(bench, RUN("threads", .level = 12));
    bench->recording->measured->processors += 8;
    assert_int_equal(bench_compare(bench), VERDICT_PASS);
    assert_true(bench_noticed(bench, "The level of threads was not compared"));
}

static void a_passing_thread_is_no_regression(void **state)
{
    bench_record(*state, RUN("threads", .level = 4));
    assert_verdict(PASS, RUN("threads", .level = 4, .headroom = 1));
}

static void a_rare_kind_of_object_is_zero_where_it_is_absent(void **state)
{
    struct bench *bench = *state;
    bench_limit(bench->workload->allow, "display_lists", 0);
    bench_record(bench, RUN("display_lists", .level = 1));
    assert_verdict(PASS, RUN("textures", .level = 1));
    assert_verdict(REGRESSION, RUN("program_pipelines", .level = 1));
}

static void a_sample_after_teardown_is_left_out(void **state)
{
    struct bench *bench = *state;
    struct metric_result *metric = bench_measure(bench, RUN("textures", .level = 9, .rate = 1));
    g_array_append_val(metric->samples, (int64_t){0});
    g_array_append_val(metric->peaks, (int64_t){0});
    bench->recording->measured->cycles++;
    bench_compare(bench);
    g_ptr_array_unref(update_apply(bench->baseline, bench->result));
    assert_verdict(PASS, RUN("textures", .level = 9, .rate = 1));
    assert_verdict(LEAK, RUN("textures", .level = 9, .rate = 2));
}

static void a_metric_that_the_baseline_has_must_be_measured(void **state)
{
    struct bench *bench = *state;
    bench_record(bench, RUN("nodes", .level = 1));
    assert_verdict(ERROR, RUN("textures", .level = 1));
    assert_int_equal(bench->result->fault, FAULT_STALE_BASELINE);
    assert_non_null(strstr(bench->result->error, "nodes"));
    assert_verdict(LEAK, RUN("textures", .rate = 1));
}

static void a_budget_on_an_unmeasured_metric_is_no_pass(void **state)
{
    struct bench *bench = *state;
    bench_measure(bench, RUN("heap_bytes", .level = 0))->unmeasured = g_strdup("its own malloc");
    assert_int_equal(bench_compare(bench), VERDICT_PASS);
    bench_limit(bench->workload->budget, "heap_bytes", MIB);
    assert_int_equal(bench_compare(bench), VERDICT_ERROR);
    assert_non_null(strstr(bench->result->error, "its own malloc"));
}

static void a_misspelt_gauge_gets_the_nearest_name(void **state)
{
    struct bench *bench = *state;
    bench_limit(bench->workload->allow, "armatrues", 3);
    assert_verdict(ERROR, RUN("armatures", .rate = 3));
    assert_int_equal(bench->result->fault, FAULT_INPUT);
    assert_non_null(strstr(bench->result->error, "did you mean \"armatures\"?"));
}

static void idle_cycles_are_no_pass_where_the_baselines_worked(void **state)
{
    struct bench *bench = *state;
    bench_record(bench, RUN("textures", .level = 1));
    bench_measure(bench, RUN("textures", .level = 1));
    bench->recording->measured->objects_created = 0;
    assert_int_equal(bench_compare(bench), VERDICT_ERROR);
    assert_non_null(strstr(bench->result->error, "created no GPU object"));
    bench->baseline->cycles_create_objects = false;
    assert_int_equal(bench_compare(bench), VERDICT_PASS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(default_allowances_follow_the_kind_of_metric),
        BENCH_TEST(a_workloads_allowance_replaces_the_default),
        BENCH_TEST(a_steady_count_has_no_tolerance),
        BENCH_TEST(a_peak_may_be_five_percent_higher),
        BENCH_TEST(memory_levels_have_a_share_and_a_floor),
        BENCH_TEST(a_workloads_tolerance_replaces_the_default),
        BENCH_TEST(spread_excuses_a_level_but_not_a_peak),
        BENCH_TEST(a_budget_caps_the_peak_without_a_baseline),
        BENCH_TEST(accepted_growth_passes_at_any_cycle_count),
        BENCH_TEST(levels_are_compared_net_of_accepted_growth),
        BENCH_TEST(an_accepted_leak_that_starts_late_passes_a_short_run),
        BENCH_TEST(an_irregular_accepted_leak_has_slack),
        BENCH_TEST(a_baseline_tightens_the_heap_allowance),
        BENCH_TEST(a_heap_rate_that_format_1_tolerated_is_still_honoured),
        BENCH_TEST(a_jittering_heap_never_fails_its_own_baseline),
        BENCH_TEST(tolerated_drift_is_no_regression_in_a_long_run),
        BENCH_TEST(another_environment_is_held_to_the_nearest_with_a_wide_tolerance),
        BENCH_TEST(rss_is_compared_only_on_the_same_renderer),
        BENCH_TEST(a_peak_that_the_scheduler_set_is_held_only_to_a_budget),
        BENCH_TEST(a_delete_that_lags_past_its_mark_is_no_higher_peak),
        BENCH_TEST(pools_and_compilers_have_room_in_a_program_with_threads),
        BENCH_TEST(driven_toolkit_may_cache_a_little_more),
        BENCH_TEST(lagging_queue_may_need_a_few_more_fences_but_no_more_images),
        BENCH_TEST(tables_that_hold_garbage_have_room_too),
        BENCH_TEST(rss_may_fill_a_scripts_heap_but_no_more),
        BENCH_TEST(threads_are_compared_only_on_as_many_processors),
        BENCH_TEST(a_passing_thread_is_no_regression),
        BENCH_TEST(a_rare_kind_of_object_is_zero_where_it_is_absent),
        BENCH_TEST(a_sample_after_teardown_is_left_out),
        BENCH_TEST(a_metric_that_the_baseline_has_must_be_measured),
        BENCH_TEST(a_budget_on_an_unmeasured_metric_is_no_pass),
        BENCH_TEST(a_misspelt_gauge_gets_the_nearest_name),
        BENCH_TEST(idle_cycles_are_no_pass_where_the_baselines_worked),
    };
    dice = g_rand_new_with_seed(1);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    g_rand_free(dice);
    return failed;
}
