/* An accepted leak belongs to its cause. */
#include "judge/update.h"
#include "schedules.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

struct leaky {
    int stack, line;
    int64_t size;
    int every; /* 0: in each cycle. -1: in one of three, at random. */
    int count; /* 0: one. */
};

struct project {
    enum resource resource;
    struct baseline *baseline;
    GRand *random;
};

/* A program with up to two leaks. */
static struct result *run(const struct project *project, int cycles, struct leaky one,
                          struct leaky other)
{
    g_autoptr(GArray) schedule = schedule_create();
    for (int cycle = 1; cycle <= cycles; cycle++) {
        for (const struct leaky *leak = &one; leak; leak = leak == &one ? &other : NULL) {
            bool strikes = leak->every < 0 ? between(project->random, 0, 2) == 0
                                           : cycle % MAX(leak->every, 1) == 0;
            struct life life = {cycle, FOR_EVER, .stack = leak->stack, .line = leak->line,
                                .size = leak->size};
            schedule_add(schedule, leak->stack && strikes ? MAX(leak->count, 1) : 0, life);
        }
    }
    struct recording *recording = schedule_record(schedule, project->resource, cycles);
    recording->measured->environment = g_strdup("here");
    struct workload *workload = workload_create();
    workload->name = g_strdup("game");
    bool recorded = g_tree_nnodes(project->baseline->metrics) > 0;
    struct result *result =
        schedule_result(recording, workload, recorded ? project->baseline : NULL, NULL);
    workload_destroy(workload);
    recording_destroy(recording);
    return result;
}

static enum verdict verdict_of(struct result *result)
{
    enum verdict verdict = result->verdict;
    result_destroy(result);
    return verdict;
}

/* Returns the number of changes. */
static guint update(const struct project *project, struct result *result)
{
    g_autoptr(GPtrArray) changes = update_apply(project->baseline, result);
    result_destroy(result);
    return changes->len;
}

#define LEAK(...) ((struct leaky){__VA_ARGS__})
#define NONE LEAK(.stack = 0)
#define ASSERT_VERDICT(verdict, cycles, ...) \
    assert_int_equal(verdict_of(run(&project, cycles, __VA_ARGS__)), VERDICT_##verdict)

static struct project accept(enum resource resource, int cycles, struct leaky leak, GRand *random)
{
    struct project project = {resource, baseline_create(), random};
    update(&project, run(&project, cycles, leak, NONE));
    return project;
}

static void it_passes_after_its_lines_have_moved_and_so_does_its_fix(void **state G_GNUC_UNUSED)
{
    for (enum resource resource = AS_TEXTURES; resource <= AS_HEAP; resource++) {
        for (int every = 1; every <= 5; every++) {
            struct project project = accept(resource, 24, LEAK(.stack = 1, .every = every), NULL);
            for (int cycles = 12; cycles <= 100; cycles += 11)
                ASSERT_VERDICT(PASS, cycles, LEAK(.stack = 1, .line = 7, .every = every), NONE);
            ASSERT_VERDICT(PASS, 24, NONE, NONE);
            baseline_destroy(project.baseline);
        }
    }
}

static void a_new_or_a_faster_leak_fails(void **state G_GNUC_UNUSED)
{
    for (enum resource resource = AS_TEXTURES; resource <= AS_HEAP; resource++) {
        struct project project = accept(resource, 24, LEAK(.stack = 1, .count = 4), NULL);
        ASSERT_VERDICT(LEAK, 24, LEAK(.stack = 2), NONE);
        ASSERT_VERDICT(LEAK, 24, LEAK(.stack = 1), LEAK(.stack = 2));
        ASSERT_VERDICT(LEAK, 24, LEAK(.stack = 1, .count = 5), NONE);
        ASSERT_VERDICT(LEAK, 24, LEAK(.stack = 1, .count = 3),
                       LEAK(.stack = 1, .line = 1, .count = 3));
        ASSERT_VERDICT(PASS, 24, LEAK(.stack = 1, .count = 3), NONE);
        baseline_destroy(project.baseline);
    }
}

static void another_size_from_the_same_function_is_another_leak(void **state G_GNUC_UNUSED)
{
    struct project project = accept(AS_TEXTURES, 24, LEAK(.stack = 1, .size = 4096), NULL);
    ASSERT_VERDICT(LEAK, 24, LEAK(.stack = 1, .size = 64), NONE);
    baseline_destroy(project.baseline);
}

static void update_follows_the_causes(void **state G_GNUC_UNUSED)
{
    struct project project = accept(AS_TEXTURES, 24, LEAK(.stack = 1), NULL);
    assert_int_equal(update(&project, run(&project, 50, LEAK(.stack = 1, .line = 3), NONE)), 0);
    assert_int_equal(update(&project, run(&project, 24, LEAK(.stack = 2), NONE)), 2);
    ASSERT_VERDICT(LEAK, 24, LEAK(.stack = 1), NONE);
    ASSERT_VERDICT(PASS, 24, LEAK(.stack = 2), NONE);
    update(&project, run(&project, 24, NONE, NONE));
    assert_int_equal(project.baseline->accepted->len, 0);
    ASSERT_VERDICT(LEAK, 24, LEAK(.stack = 2), NONE);
    baseline_destroy(project.baseline);
}

static void a_random_leak_passes_again_and_a_much_faster_one_does_not(void **state G_GNUC_UNUSED)
{
    enum { TRIALS = 300 };
    GRand *random = g_rand_new_with_seed(1);
    int failures = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct project project =
            accept(AS_TEXTURES, trial % 2 ? 24 : 96, LEAK(.stack = 1, .every = -1), random);
        if (project.baseline->accepted->len > 0) {
            failures += verdict_of(run(&project, 24 << trial % 3, LEAK(.stack = 1, .every = -1),
                                       NONE)) != VERDICT_PASS;
            ASSERT_VERDICT(LEAK, 24, LEAK(.stack = 1, .count = 3), NONE);
        }
        baseline_destroy(project.baseline);
    }
    g_rand_free(random);
    assert_in_range(failures, 0, TRIALS / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_passes_after_its_lines_have_moved_and_so_does_its_fix),
        cmocka_unit_test(a_new_or_a_faster_leak_fails),
        cmocka_unit_test(another_size_from_the_same_function_is_another_leak),
        cmocka_unit_test(update_follows_the_causes),
        cmocka_unit_test(a_random_leak_passes_again_and_a_much_faster_one_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
