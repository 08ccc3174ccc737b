/* Judging groups by themselves, on recordings built by hand. */
#include "judge/leaks.h"
#include "series.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { CYCLES = 24 };

static const struct site sites[40];
static int64_t x[CYCLES];
static GHashTable *ignored;

static int create(void **state)
{
    struct recording *recording = recording_create("test");
    recording->usable_cycles = CYCLES;
    *state = recording;
    ignored = g_hash_table_new(NULL, NULL);
    return 0;
}

static int destroy(void **state)
{
    recording_destroy(*state);
    g_hash_table_unref(ignored);
    return 0;
}

/* A group of textures of `size` bytes each, whose number follows x. */
static struct group *add(struct recording *recording, int site, int64_t size)
{
    struct group *group = recording_add_group(recording, KIND_TEXTURE);
    group->site = &sites[site];
    for (int cycle = 0; cycle < CYCLES; cycle++)
        group_record(group, cycle, x[cycle], x[cycle] * size);
    return group;
}

static void assert_one_leak(const struct recording *recording, const struct group *first,
                            double rate)
{
    g_autoptr(GPtrArray) leaks = leaks_find(recording, ignored);
    assert_int_equal(leaks->len, 1);
    const struct leak *leak = leaks->pdata[0];
    assert_ptr_equal(leak->groups->pdata[0], first);
    assert_true(leak->count.rate == rate);
}

static guint count_leaks(const struct recording *recording)
{
    g_autoptr(GPtrArray) leaks = leaks_find(recording, ignored);
    return leaks->len;
}

static void garbage_and_warm_up_at_the_same_site_are_not_blamed(void **state)
{
    FILL(x, CYCLES, cycle % 5);
    add(*state, 0, 4096);
    FILL(x, CYCLES, MIN(cycle, 13));
    add(*state, 0, 8192);
    FILL(x, CYCLES, cycle);
    assert_one_leak(*state, add(*state, 0, 16), 1);
}

static void leak_is_found_while_something_else_shrinks(void **state)
{
    FILL(x, CYCLES, 100 - 2 * cycle);
    add(*state, 0, 64);
    FILL(x, CYCLES, cycle);
    assert_one_leak(*state, add(*state, 1, 64), 1);
}

static void irregular_leak_is_found_while_something_else_shrinks(void **state)
{
    FILL(x, CYCLES, 100 - 2 * cycle);
    add(*state, 0, 64);
    FILL(x, CYCLES, (cycle > 4) + (cycle > 15) + (cycle > 16) + (cycle > 22));
    assert_one_leak(*state, add(*state, 1, 64), 0.25);
}

static void leak_of_all_different_sizes_is_one_leak(void **state)
{
    struct group *largest = NULL;
    for (int born = 1; born <= CYCLES; born++) {
        FILL(x, CYCLES, cycle >= born);
        largest = add(*state, 0, born);
    }
    assert_one_leak(*state, largest, 1);
}

static void leak_from_all_different_stacks_is_one_leak(void **state)
{
    struct group *largest = NULL;
    for (int born = 1; born <= CYCLES; born++) {
        FILL(x, CYCLES, cycle >= born);
        largest = add(*state, born, born);
    }
    assert_one_leak(*state, largest, 1);
}

static void two_things_that_start_late_are_no_leak(void **state)
{
    for (int first = 13; first <= CYCLES; first++) {
        for (int second = first; second <= CYCLES; second++) {
            destroy(state);
            create(state);
            FILL(x, CYCLES, cycle >= first);
            add(*state, 0, 64);
            FILL(x, CYCLES, cycle >= second);
            add(*state, 1, 64);
            assert_int_equal(count_leaks(*state), 0);
        }
    }
}

static void full_cache_of_mixed_sizes_is_no_leak(void **state)
{
    enum { SIZES = 8, ENTRIES = 10, TRIALS = 500 };
    GRand *random = g_rand_new_with_seed(1);
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        destroy(state);
        create(state);
        int loaded[CYCLES];
        FILL(loaded, CYCLES, between(random, 0, SIZES - 1));
        for (int size = 0; size < SIZES; size++) {
            int64_t count = 0;
            FILL(x, CYCLES,
                 count += (loaded[cycle - 1] == size) -
                          (cycle > ENTRIES && loaded[cycle - 1 - ENTRIES] == size));
            add(*state, size % 2, 1024L << size);
        }
        alarms += count_leaks(*state) > 0;
    }
    g_rand_free(random);
    /* Now and then, chance replaces entries with larger ones through the whole second half. */
    assert_true(alarms <= TRIALS / 500);
}

static void ignored_group_is_left_out(void **state)
{
    FILL(x, CYCLES, cycle);
    g_hash_table_add(ignored, add(*state, 0, 64));
    assert_int_equal(count_leaks(*state), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(garbage_and_warm_up_at_the_same_site_are_not_blamed, create,
                                        destroy),
        cmocka_unit_test_setup_teardown(leak_is_found_while_something_else_shrinks, create,
                                        destroy),
        cmocka_unit_test_setup_teardown(irregular_leak_is_found_while_something_else_shrinks,
                                        create, destroy),
        cmocka_unit_test_setup_teardown(leak_of_all_different_sizes_is_one_leak, create, destroy),
        cmocka_unit_test_setup_teardown(leak_from_all_different_stacks_is_one_leak, create,
                                        destroy),
        cmocka_unit_test_setup_teardown(two_things_that_start_late_are_no_leak, create, destroy),
        cmocka_unit_test_setup_teardown(full_cache_of_mixed_sizes_is_no_leak, create, destroy),
        cmocka_unit_test_setup_teardown(ignored_group_is_left_out, create, destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
