/* Seeded schedules of healthy programs, alone and with each leak, through the whole judge.
 *
 * usage: test_families [SEED] prints the table of wrong verdicts in docs/reliability.md. */
#include "families.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { LEAKS = 4, TRIALS = 40 };

static guint32 seed = 1;

/* Fails if more than `most` per cent of a column are wrong. */
static void assert_seldom_wrong(enum resource resource, bool may_go_on, const double most[LEAKS])
{
    GRand *random = g_rand_new_with_seed(seed);
    int wrong[LEAKS] = {0}, runs = 0;
    for (const struct family *family = healthy_families; family->name; family++, runs += TRIALS) {
        for (int i = 0; i < LEAKS * TRIALS; i++) {
            g_autoptr(GArray) schedule = schedule_create();
            family->generate(schedule, random);
            leak_families[i % LEAKS].generate(schedule, random);
            int cycles =
                may_go_on || family->needs_more_cycles ? LONGEST_RUN : WORKLOAD_DEFAULT_CYCLES;
            bool leaks = schedule_judge(schedule, resource, cycles, NULL) == VERDICT_LEAK;
            wrong[i % LEAKS] += leaks != (i % LEAKS > 0);
        }
    }
    g_rand_free(random);
    for (int leak = 0; leak < LEAKS; leak++)
        print_message("%s: %d of %d wrong\n", leak_families[leak].name, wrong[leak], runs);
    for (int leak = 0; leak < LEAKS; leak++)
        assert_true(100.0 * wrong[leak] / runs <= most[leak]);
}

static void textures_in_24_cycles(void **state G_GNUC_UNUSED)
{
    assert_seldom_wrong(AS_TEXTURES, false, (double[]){1, 0.2, 6.5, 3.5});
}

static void heap_blocks_in_24_cycles(void **state G_GNUC_UNUSED)
{
    assert_seldom_wrong(AS_HEAP, false, (double[]){1, 0.2, 6.5, 3.5});
}

static void textures_going_on_in_doubt(void **state G_GNUC_UNUSED)
{
    assert_seldom_wrong(AS_TEXTURES, true, (double[]){1, 0, 3, 0.5});
}

static void heap_blocks_going_on_in_doubt(void **state G_GNUC_UNUSED)
{
    assert_seldom_wrong(AS_HEAP, true, (double[]){1, 0, 3, 0.5});
}

/* Without lifetimes, garbage that is larger than the leak can hide it. */
static void a_gauge_going_on_in_doubt(void **state G_GNUC_UNUSED)
{
    assert_seldom_wrong(AS_GAUGE, true, (double[]){1, 1, 14, 2});
}

int main(int argc, char **argv)
{
    seed = argc > 1 ? (guint32)g_ascii_strtoull(argv[1], NULL, 10) : seed;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_in_24_cycles),
        cmocka_unit_test(heap_blocks_in_24_cycles),
        cmocka_unit_test(textures_going_on_in_doubt),
        cmocka_unit_test(heap_blocks_going_on_in_doubt),
        cmocka_unit_test(a_gauge_going_on_in_doubt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
