/* Which objects are blamed, and when a run is in doubt, on made-up schedules. */
#include "model/each.h"
#include "schedules.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { CYCLES = 24, LONGER = 96, KIB = 1024, MIB = 1024 * KIB };

#define SCHEDULE g_autoptr(GArray) schedule = schedule_create()
#define ADD(count, ...) schedule_add(schedule, count, (struct life){.born = __VA_ARGS__})
#define EACH_CYCLE for (int cycle = 1; cycle <= LONGER; cycle++)

struct found {
    guint leaks;
    struct growth count, bytes; /* Of the first. */
    uint64_t size;
};

static struct found find(const GArray *schedule, enum resource resource)
{
    struct recording *recording = schedule_record(schedule, resource, CYCLES);
    g_autoptr(GHashTable) ignored = g_hash_table_new(NULL, NULL);
    struct leaks leaks;
    leaks_init(&leaks, recording, ignored);
    struct found found = {.leaks = leaks.list->len};
    if (found.leaks > 0) {
        const struct leak *leak = leaks.list->pdata[0];
        found = (struct found){found.leaks, leak->count, leak->bytes,
                               ((struct group *)leak->groups->pdata[0])->width};
    }
    leaks_finish(&leaks);
    recording_destroy(recording);
    return found;
}

static void assert_one_leak(const GArray *schedule, uint64_t size, double rate)
{
    struct found found = find(schedule, AS_TEXTURES);
    assert_int_equal(found.leaks, 1);
    assert_int_equal(found.size, size);
    assert_true(found.count.rate == rate);
}

static void assert_decided_by(const GArray *schedule, const char *expected)
{
    struct found found = find(schedule, AS_TEXTURES);
    g_autofree char *text = growth_describe(&found.count);
    assert_string_equal(text, expected);
}

static void the_evidence_is_put_into_words(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    EACH_CYCLE
    ADD(1, cycle, .died = FOR_EVER);
    assert_decided_by(schedule, "24 of 24 cycles left one behind, and none was ever freed");
    ADD(7, 18, .died = 19);
    assert_decided_by(schedule, "24 of 24 cycles left one behind, and those were never freed");
    EACH_CYCLE
    ADD(5, cycle, .died = cycle + 3);
    assert_decided_by(
        schedule, "21 of 21 cycles left one behind, while the others were freed within 3 cycles");
}

static void garbage_and_warm_up_at_the_same_stack_are_not_blamed(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    EACH_CYCLE
    {
        ADD(1, cycle, .died = (cycle / 5 + 1) * 5, .size = 4096);
        ADD(cycle <= 13, cycle, .died = FOR_EVER, .size = 8192);
        ADD(1, cycle, .died = FOR_EVER, .size = 16);
    }
    assert_one_leak(schedule, 16, 1);
}

static void leak_is_found_while_something_else_shrinks(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    EACH_CYCLE
    {
        ADD(2, 1, .died = cycle + 1, .size = 64);
        ADD(1, cycle, .died = FOR_EVER, .stack = 1, .size = 32);
    }
    assert_one_leak(schedule, 32, 1);
}

static void irregular_leak_is_found_while_something_else_shrinks(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    EACH_CYCLE
    {
        ADD(2, 1, .died = cycle + 1, .size = 64);
        ADD(cycle == 5 || cycle == 16 || cycle == 17 || cycle == 23, cycle, .died = FOR_EVER,
            .stack = 1, .size = 32);
    }
    assert_one_leak(schedule, 32, 0.2);
}

static void entries_that_replace_those_of_start_up_are_no_leak(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    EACH_CYCLE
    {
        ADD(1, 1, .died = cycle + 1);
        ADD(1, cycle + 1, .died = FOR_EVER, .stack = 1);
    }
    assert_int_equal(find(schedule, AS_TEXTURES).leaks, 0);
    assert_int_equal(find(schedule, AS_HEAP).leaks, 0);
}

static void leak_of_all_different_sizes_or_stacks_is_one_leak(void **state G_GNUC_UNUSED)
{
    for (int stacks = 0; stacks <= 1; stacks++) {
        SCHEDULE;
        EACH_CYCLE
        ADD(1, cycle, .died = FOR_EVER, .stack = stacks * cycle, .size = cycle);
        assert_one_leak(schedule, CYCLES, 1);
    }
}

static void four_things_that_start_late_at_four_stacks_are_no_leak(void **state G_GNUC_UNUSED)
{
    for (int gap = 0; gap <= 5; gap++) {
        SCHEDULE;
        for (int i = 0; i < 4; i++)
            ADD(1, CYCLES - i * gap, .died = FOR_EVER, .stack = i);
        assert_int_equal(find(schedule, AS_TEXTURES).leaks, 0);
    }
}

static void list_that_is_made_anew_with_one_more_is_a_leak(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    EACH_CYCLE
    ADD(cycle, cycle, .died = cycle + 1, .size = 64);
    assert_one_leak(schedule, 64, 1);
}

static void one_block_that_grows_is_a_leak_of_bytes(void **state G_GNUC_UNUSED)
{
    for (int every = 1; every <= 5; every++) {
        SCHEDULE;
        for (int cycle = 1; cycle <= CYCLES; cycle += every)
            ADD(1, cycle, .died = cycle + every, .size = MIB + 5000L * cycle);
        struct found found = find(schedule, AS_HEAP);
        assert_true(found.leaks == 1 && found.count.rate == 0 && found.bytes.rate == 5000);
    }
}

static void assert_ends(const GArray *schedule, enum verdict verdict, int cycles)
{
    int taken = 0;
    assert_int_equal(schedule_judge(schedule, AS_TEXTURES, LONGER, &taken), verdict);
    assert_int_equal(taken, cycles);
}

static void garbage_and_warm_up_leave_no_doubt(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    EACH_CYCLE
    {
        ADD(3, cycle, .died = (cycle / 4 + 1) * 4);
        ADD(cycle <= 8, cycle, .died = FOR_EVER);
    }
    assert_ends(schedule, VERDICT_PASS, CYCLES);
}

static void a_late_step_may_be_the_first_of_many(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    ADD(1, 20, .died = FOR_EVER);
    assert_ends(schedule, VERDICT_PASS, 2 * CYCLES);
    for (int cycle = 40; cycle <= LONGER; cycle += 20)
        ADD(1, cycle, .died = FOR_EVER);
    assert_ends(schedule, VERDICT_LEAK, LONGER);
}

static void leak_beside_a_cache_that_is_emptied_every_30_cycles_is_found(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    EACH_CYCLE
    ADD(1, cycle, .died = (cycle / 30 + 1) * 30);
    assert_ends(schedule, VERDICT_PASS, 2 * CYCLES);
    EACH_CYCLE
    ADD(1, cycle, .died = FOR_EVER);
    assert_ends(schedule, VERDICT_LEAK, LONGER);
}

static void growth_too_large_to_be_harmless_ends_the_run(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    EACH_CYCLE
    ADD(1, cycle, .died = FOR_EVER, .size = 16 * MIB);
    assert_ends(schedule, VERDICT_LEAK, CYCLES);
}

/* RSS as the formulas say, in MiB, beside the schedule's blocks. */
static double rss_rate(const GArray *schedule, int (*rss)(int cycle), int (*allocated)(int cycle))
{
    struct recording *recording = schedule_record(schedule, AS_HEAP, CYCLES);
    const struct metric_result *heap = result_metric(recording->measured, METRIC_HEAP_BYTES);
    GArray *samples = result_metric(recording->measured, METRIC_RSS_BYTES)->samples;
    for (int i = 0; i < CYCLES; i++) {
        int64_t blocks = g_array_index(heap->samples, int64_t, i);
        g_array_index(samples, int64_t, i) = blocks + (int64_t)rss(i + 1) * MIB;
        g_array_index(recording->allocated_rss, int64_t, i) =
            blocks + (int64_t)allocated(i + 1) * MIB;
    }
    struct workload *workload = workload_create();
    struct result *result = schedule_result(recording, workload, NULL, NULL);
    double rate = result_metric(result, METRIC_RSS_BYTES)->per_cycle / MIB;
    result_destroy(result);
    workload_destroy(workload);
    recording_destroy(recording);
    return rate;
}

static int flat(int cycle G_GNUC_UNUSED)
{
    return 100;
}

static int creeping(int cycle)
{
    return cycle / 2;
}

static int rising(int cycle)
{
    return 100 + cycle;
}

static int rising_with_dips(int cycle)
{
    return rising(cycle) - (cycle == 15 || cycle == 22) * 15;
}

static void rss_that_creeps_with_nothing_allocated_is_no_leak(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    assert_true(rss_rate(schedule, creeping, flat) == 0);
    /* In every cycle, it is a pool being filled. */
    assert_true(rss_rate(schedule, rising, flat) == 1);
}

static void rss_leak_is_found_under_a_heap_that_comes_and_goes(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    assert_true(rss_rate(schedule, rising_with_dips, rising) == 1);
    assert_true(rss_rate(schedule, flat, rising) == 0);
}

static void rss_is_no_leak_where_lifetimes_have_cleared_its_objects(void **state G_GNUC_UNUSED)
{
    SCHEDULE;
    for (int i = 0; i < 4; i++)
        ADD(1, 9 + 4 * i, .died = FOR_EVER, .stack = i, .size = 8 * MIB);
    assert_true(rss_rate(schedule, flat, flat) == 0);
    assert_true(rss_rate(schedule, rising, rising) >= 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_evidence_is_put_into_words),
        cmocka_unit_test(garbage_and_warm_up_at_the_same_stack_are_not_blamed),
        cmocka_unit_test(leak_is_found_while_something_else_shrinks),
        cmocka_unit_test(irregular_leak_is_found_while_something_else_shrinks),
        cmocka_unit_test(entries_that_replace_those_of_start_up_are_no_leak),
        cmocka_unit_test(leak_of_all_different_sizes_or_stacks_is_one_leak),
        cmocka_unit_test(four_things_that_start_late_at_four_stacks_are_no_leak),
        cmocka_unit_test(list_that_is_made_anew_with_one_more_is_a_leak),
        cmocka_unit_test(one_block_that_grows_is_a_leak_of_bytes),
        cmocka_unit_test(garbage_and_warm_up_leave_no_doubt),
        cmocka_unit_test(a_late_step_may_be_the_first_of_many),
        cmocka_unit_test(leak_beside_a_cache_that_is_emptied_every_30_cycles_is_found),
        cmocka_unit_test(growth_too_large_to_be_harmless_ends_the_run),
        cmocka_unit_test(rss_that_creeps_with_nothing_allocated_is_no_leak),
        cmocka_unit_test(rss_leak_is_found_under_a_heap_that_comes_and_goes),
        cmocka_unit_test(rss_is_no_leak_where_lifetimes_have_cleared_its_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
