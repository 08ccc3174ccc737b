/* fixture.h: a ledger with a book and memory of its own, for one test. */
#pragma once

#include "ledger/gl/gl.h"
#include "ledger/vulkan/vulkan.h"
#include "probe/lock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <cmocka.h>

struct fixture {
    struct book *book;
    struct ledger *ledger;
    struct lock lock;
    _Atomic unsigned seeds;
};

static size_t allocated;

static void *take(size_t size)
{
    allocated += size;
    return calloc(1, size);
}

static void give_back(void *block, size_t size)
{
    allocated -= size;
    free(block);
}

static uint32_t one_site(void)
{
    return 8;
}

static uint32_t hash_text(const char *text, size_t size)
{
    return table_hash(text, size);
}

static int create(void **state)
{
    static struct fixture fixture;
    fixture = (struct fixture){0};
    fixture.book =
        mmap(NULL, sizeof(struct book), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fixture.ledger = ledger_create(
        &(struct ledger_params){fixture.book, {take, give_back}, one_site, hash_text});
    ledger_init_gl(fixture.ledger);
    ledger_init_vulkan(fixture.ledger);
    *state = &fixture;
    return 0;
}

static void assert_balanced(const struct book *book)
{
    int64_t counts[KIND_COUNT] = {0}, bytes[KIND_COUNT] = {0}, gpu_bytes = 0;
    for (uint32_t id = 1; id < book->group_count; id++) {
        assert_true(book->tallies[id].count >= 0 && book->tallies[id].bytes >= 0);
        counts[book->groups[id].key.kind] += book->tallies[id].count;
        bytes[book->groups[id].key.kind] += book->tallies[id].bytes;
        gpu_bytes += book->groups[id].key.kind == KIND_DEVICE_MEMORY ? 0 : book->tallies[id].bytes;
    }
    for (int kind = 0; kind <= KIND_TRACKED; kind++) {
        assert_int_equal(book->counts[kind].value, counts[kind]);
        assert_int_equal(book->bytes[kind].value, bytes[kind]);
    }
    assert_int_equal(book->gpu_bytes.value, gpu_bytes);
}

/* Every test must also leave nothing behind, in the book or in memory. */
static int destroy(void **state)
{
    struct fixture *fixture = *state;
    assert_balanced(fixture->book);
    ledger_finish_gl(fixture->ledger);
    ledger_finish_vulkan(fixture->ledger);
    ledger_destroy(fixture->ledger);
    for (uint32_t id = 1; id < fixture->book->group_count; id++)
        if (fixture->book->groups[id].key.kind != KIND_MISTAKE &&
            fixture->book->groups[id].key.flags != GROUP_POOL_RESET)
            assert_int_equal(fixture->book->tallies[id].count, 0);
    assert_int_equal(allocated, 0);
    return munmap(fixture->book, sizeof(struct book));
}
