/* The cache may forget a little, but never gives one key's value for another. */
#include "probe/probe.h"
#include "probe/stack_cache.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { THREADS = 4, KEYS = 5000 };

struct probe probe;

static atomic_int wrong, forgotten;

static uint64_t key_of(uint64_t number)
{
    return (uint64_t)table_hash(&number, sizeof(number)) << 32 | number;
}

static void *fill_and_read(void *first)
{
    uint64_t start = (uintptr_t)first;
    for (uint64_t number = start; number < start + KEYS; number++)
        cache_remember(key_of(number), number);
    for (uint64_t number = start; number < start + KEYS; number++) {
        uint64_t value = cache_recall(key_of(number));
        wrong += value && value != number;
        forgotten += !value;
    }
    return NULL;
}

static void growing_keeps_what_was_known(void **state)
{
    uint32_t mask = cache_mask;
    fill_and_read((void *)1);
    assert_true(cache_mask > mask);
    assert_int_equal(wrong, 0);
    assert_in_range(forgotten, 0, KEYS / 100);
}

static void threads_never_get_a_wrong_value(void **state)
{
    uint32_t mask = cache_mask;
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, fill_and_read, (void *)((i + 1) * KEYS + 1));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_true(cache_mask > mask);
    assert_int_equal(wrong, 0);
}

static void a_full_cache_still_takes_the_latest(void **state)
{
    for (uint64_t number = 1; number < 4UL * CACHE_MAX_BUCKETS * CACHE_WAYS; number++) {
        cache_remember(key_of(number), number + 1);
        assert_int_equal(cache_recall(key_of(number)), number + 1);
    }
    assert_int_equal(cache_mask, CACHE_MAX_BUCKETS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(growing_keeps_what_was_known),
        cmocka_unit_test(threads_never_get_a_wrong_value),
        cmocka_unit_test(a_full_cache_still_takes_the_latest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
