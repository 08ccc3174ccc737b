/* The rule for growth on plain series, and seeded properties of it. */
#include "judge/growth.h"
#include "schedules.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { SHORTEST = 23, LONGEST = 200, TRIALS = 2000, KIB = 1024 };

static int64_t x[LONGEST];

/* `cycle` counts from 1. */
#define FILL(count, expression)                    \
    for (int cycle = 1; cycle <= (count); cycle++) \
    x[cycle - 1] = (expression)

/* At every length, which is `n`. */
#define ASSERT_RATE(expected, expression)       \
    for (int n = SHORTEST; n <= LONGEST; n++) { \
        FILL(n, expression);                    \
        assert_rate(n, expected);               \
    }

static void assert_rate(int count, double expected)
{
    double rate = growth_of_series(x, count).rate;
    if (rate != expected)
        fail_msg("%d cycles: rate %g, not %g", count, rate, expected);
}

static void steady_leak_has_its_exact_rate(void **state G_GNUC_UNUSED)
{
    ASSERT_RATE(3, 100 + 3 * cycle);
    ASSERT_RATE(4194304, 4194304L * cycle);
}

static void leak_in_every_third_cycle_is_a_third(void **state G_GNUC_UNUSED)
{
    ASSERT_RATE(1.0 / 3, cycle / 3);
}

static void leak_that_starts_halfway_has_its_final_rate(void **state G_GNUC_UNUSED)
{
    ASSERT_RATE(2, 2L * MAX(0, cycle - n / 2));
    FILL(24, MAX(0, cycle - 12));
    assert_int_equal(growth_of_series(x, 24).since, 13);
}

static void seldom_or_late_leak_has_its_exact_rate(void **state G_GNUC_UNUSED)
{
    FILL(24, cycle / 7);
    assert_rate(24, 1.0 / 7);
    FILL(24, MAX(0, cycle - 19));
    assert_rate(24, 1);
}

static void one_pop_up_hides_no_steady_leak(void **state G_GNUC_UNUSED)
{
    for (int from = 2; from <= 23; from++) {
        for (int to = from; to <= 23; to++) {
            FILL(24, cycle + (cycle >= from && cycle <= to) * 7);
            assert_true(growth_of_series(x, 24).rate >= 0.5);
        }
    }
}

static void a_step_does_not_change_a_leaks_rate(void **state G_GNUC_UNUSED)
{
    for (int step = 1; step <= 24; step++) {
        FILL(24, cycle + (cycle >= step) * 1000);
        assert_rate(24, 1);
    }
}

static void doubling_is_a_leak_at_any_rate_and_length(void **state G_GNUC_UNUSED)
{
    for (int rate = 1000; rate <= 2000; rate += 37) {
        for (int n = SHORTEST; n <= LONGEST; n++) {
            FILL(n, 1L << g_bit_storage(rate * cycle));
            if (growth_of_series(x, n).rate == 0)
                fail_msg("%d a cycle passes at %d cycles", rate, n);
        }
    }
}

static void doubling_that_has_stopped_is_no_leak(void **state G_GNUC_UNUSED)
{
    FILL(100, 1L << g_bit_storage(MIN(cycle, 60)));
    assert_rate(100, 0);
}

static void leak_under_a_sawtooth_is_found(void **state G_GNUC_UNUSED)
{
    ASSERT_RATE(1, cycle % 5 * 100 + cycle);
}

static void flat_and_falling_series_do_not_leak(void **state G_GNUC_UNUSED)
{
    ASSERT_RATE(0, 7);
    ASSERT_RATE(0, 1000 - cycle);
}

static void a_series_below_zero_is_judged_like_any_other(void **state G_GNUC_UNUSED)
{
    ASSERT_RATE(1, cycle - 1000);
    ASSERT_RATE(0, -cycle - cycle % 2 * 5);
}

static void cache_that_fills_within_sixty_percent_is_no_leak(void **state G_GNUC_UNUSED)
{
    for (int percent = 5; percent <= 60; percent += 5)
        ASSERT_RATE(0, MIN(cycle, n * percent / 100));
}

static void single_step_at_any_time_is_no_leak(void **state G_GNUC_UNUSED)
{
    for (int step = 1; step <= LONGEST; step++)
        ASSERT_RATE(0, cycle >= step ? 1000000 : 0);
}

static void warm_up_and_then_a_single_step_is_no_leak(void **state G_GNUC_UNUSED)
{
    for (int full = 1; full <= 14; full++) {
        for (int step = 15; step <= 24; step++) {
            FILL(24, MIN(cycle, full) + (cycle >= step));
            assert_rate(24, 0);
        }
    }
}

static void sawtooth_of_any_period_and_phase_is_no_leak(void **state G_GNUC_UNUSED)
{
    for (int period = 2; period <= 11; period++)
        for (int phase = 0; phase < period; phase++)
            ASSERT_RATE(0, (cycle + phase) % period);
    for (int period = 12; period <= 24; period++) {
        FILL(24, cycle % period);
        assert_rate(24, 0);
    }
}

static void six_cycles_are_enough(void **state G_GNUC_UNUSED)
{
    FILL(6, cycle);
    assert_rate(6, 1);
    FILL(6, MIN(cycle, 3));
    assert_rate(6, 0);
    FILL(6, cycle == 1 ? 0 : 100 + cycle);
    assert_rate(6, 1);
}

static void helper_that_takes_three_cycles_to_start_is_one_step(void **state G_GNUC_UNUSED)
{
    FILL(24, 390 + CLAMP(cycle - 17, 0, 3) * 4);
    assert_rate(24, 0);
}

/* How many of TRIALS random series of 24 cycles count as leaking faster than `allowance`. */
static int count_leaks(void (*generate)(GRand *), double allowance)
{
    GRand *random = g_rand_new_with_seed(1);
    int leaks = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        generate(random);
        leaks += growth_of_series(x, 24).rate > allowance;
    }
    g_rand_free(random);
    print_message("%d of %d\n", leaks, TRIALS);
    return leaks;
}

static void irregular_collector(GRand *random)
{
    int64_t garbage = 0;
    for (int i = 0, due = between(random, 3, 5); i < 24; i++) {
        x[i] = garbage = --due ? garbage + 10 : 0;
        due = due ? due : between(random, 3, 5);
    }
}

static void irregular_collector_and_leak(GRand *random)
{
    irregular_collector(random);
    FILL(24, x[cycle - 1] + cycle);
}

static void garbage_is_discounted_by_its_age_and_not_its_height(void **state G_GNUC_UNUSED)
{
    assert_int_equal(count_leaks(irregular_collector, 0), 0);
    assert_int_equal(count_leaks(irregular_collector_and_leak, 0), TRIALS);
}

static void deferred_deletion(GRand *random)
{
    FILL(24, 10 + between(random, 0, 3));
}

static void random_deferred_deletion_is_no_leak(void **state G_GNUC_UNUSED)
{
    /* Once in thousands of runs, dice make a staircase. */
    assert_in_range(count_leaks(deferred_deletion, 0), 0, 1);
}

static void noisy_rss(GRand *random)
{
    FILL(24, (int64_t)between(random, 0, 3000) * KIB);
}

static void noisy_rss_and_leak(GRand *random)
{
    FILL(24, (int64_t)(between(random, 0, 3000) + cycle * 1024) * KIB);
}

static void leak_is_told_from_noise_three_times_its_size(void **state G_GNUC_UNUSED)
{
    assert_int_equal(count_leaks(noisy_rss, 256 * KIB), 0);
    assert_int_equal(count_leaks(noisy_rss_and_leak, 256 * KIB), TRIALS);
}

static void steady_leak_above_the_allowance_is_always_found(void **state G_GNUC_UNUSED)
{
    GRand *random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < TRIALS; trial++) {
        int n = between(random, 6, LONGEST), allowance = between(random, 0, 1 << 20);
        int full = between(random, 1, n / 2), step = between(random, 1, 2 * n);
        int64_t total = 0;
        FILL(n, total += allowance + between(random, 1, 1000) +
                         (cycle <= full || cycle == step) * 50000000L);
        double rate = growth_of_series(x, n).rate;
        assert_true(rate > allowance && rate <= allowance + 1000);
    }
    g_rand_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_leak_has_its_exact_rate),
        cmocka_unit_test(leak_in_every_third_cycle_is_a_third),
        cmocka_unit_test(leak_that_starts_halfway_has_its_final_rate),
        cmocka_unit_test(seldom_or_late_leak_has_its_exact_rate),
        cmocka_unit_test(one_pop_up_hides_no_steady_leak),
        cmocka_unit_test(a_step_does_not_change_a_leaks_rate),
        cmocka_unit_test(doubling_is_a_leak_at_any_rate_and_length),
        cmocka_unit_test(doubling_that_has_stopped_is_no_leak),
        cmocka_unit_test(leak_under_a_sawtooth_is_found),
        cmocka_unit_test(flat_and_falling_series_do_not_leak),
        cmocka_unit_test(a_series_below_zero_is_judged_like_any_other),
        cmocka_unit_test(cache_that_fills_within_sixty_percent_is_no_leak),
        cmocka_unit_test(single_step_at_any_time_is_no_leak),
        cmocka_unit_test(warm_up_and_then_a_single_step_is_no_leak),
        cmocka_unit_test(sawtooth_of_any_period_and_phase_is_no_leak),
        cmocka_unit_test(six_cycles_are_enough),
        cmocka_unit_test(helper_that_takes_three_cycles_to_start_is_one_step),
        cmocka_unit_test(garbage_is_discounted_by_its_age_and_not_its_height),
        cmocka_unit_test(random_deferred_deletion_is_no_leak),
        cmocka_unit_test(leak_is_told_from_noise_three_times_its_size),
        cmocka_unit_test(steady_leak_above_the_allowance_is_always_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
