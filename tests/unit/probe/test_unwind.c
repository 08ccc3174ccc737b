/* The probe's unwinder agrees with the C library's on true tables, and survives false ones. */
#include "probe/unwind/unwind.h"

#include <alloca.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cmocka.h>

#define FRAME __attribute__((noinline)) static

enum { MAX_FRAMES = 256, STACK_BYTES = 1 << 18 };

static struct stack {
    int count;
    void *frames[MAX_FRAMES];
} ours, theirs;

static bool is_whole;
static void *volatile kept;

static bool add(const struct unwound *frame, void *unused)
{
    ours.frames[ours.count++] = (void *)frame->ip;
    return ours.count < MAX_FRAMES;
}

FRAME void take_ours(void)
{
    ours.count = 0;
    is_whole = unwind_each(add, NULL);
}

FRAME void take_both(void)
{
    take_ours();
    theirs.count = backtrace(theirs.frames, MAX_FRAMES);
}

/* They start from different calls in take_both. */
static void assert_same(int least)
{
    assert_in_range(theirs.count, least, MAX_FRAMES - 1);
    assert_int_equal(ours.count - 2, theirs.count - 1);
    assert_memory_equal(ours.frames + 2, theirs.frames + 1, (theirs.count - 1) * sizeof(void *));
}

/* NOLINTBEGIN(misc-no-recursion) */
static void descend(int depth);

FRAME void with_large_frame(int depth)
{
    char large[20000];
    kept = large;
    descend(depth);
    kept = NULL;
}

FRAME void with_alloca(int depth)
{
    kept = alloca(1 + random() % 5000);
    descend(depth);
    kept = NULL;
}

FRAME void with_realigned_stack(int depth)
{
    _Alignas(128) char aligned[128];
    kept = aligned;
    kept = alloca(1 + random() % 100);
    descend(depth);
    kept = NULL;
}

static int compare(const void *depth, const void *unused)
{
    descend(*(const int *)depth);
    return 0;
}

FRAME void through_libc(int depth)
{
    qsort((int[]){depth, depth}, 2, sizeof(int), compare);
}

static void descend(int depth)
{
    static void (*const ways[])(int) = {with_large_frame, with_alloca, with_realigned_stack,
                                        through_libc};
    if (depth == 0)
        take_both();
    else
        ways[random() % 4](depth - 1);
}
/* NOLINTEND(misc-no-recursion) */

static void every_kind_of_frame_is_passed(void **state)
{
    for (unsigned seed = 1; seed <= 500; seed++) {
        srandom(seed);
        descend(12);
        assert_same(12);
        assert_true(is_whole);
    }
}

static void descend_a_little(void)
{
    descend(4);
}

static void *run_thread(void *unused)
{
    descend_a_little();
    return NULL;
}

static void thread_ends_at_its_start(void **state)
{
    pthread_t thread;
    pthread_create(&thread, NULL, run_thread, NULL);
    pthread_join(thread, NULL);
    assert_same(4);
    assert_true(is_whole);
}

static void fibre_ends_at_its_start(void **state)
{
    char *memory = mmap(NULL, 2L * STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory, STACK_BYTES, PROT_READ | PROT_WRITE);
    ucontext_t fibre, back;
    getcontext(&fibre);
    fibre.uc_stack = (stack_t){.ss_sp = memory, .ss_size = STACK_BYTES};
    fibre.uc_link = &back;
    makecontext(&fibre, descend_a_little, 0);
    swapcontext(&back, &fibre);
    assert_same(4);
}

/* On AArch64 the kernel's trampoline has no tables, so a stack ends at the handler. */
#if defined(__x86_64__)

static void handle(int number)
{
    descend_a_little();
}

static void signal_handler_leads_to_what_it_interrupted(void **state)
{
    static char other_stack[STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof(other_stack)}, NULL);
    for (int flags = 0; flags <= SA_ONSTACK; flags += SA_ONSTACK) {
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = flags}, NULL);
        raise(SIGUSR1);
        __asm__ volatile("" ::: "memory"); /* glibc declares that it calls nothing here. */
        assert_same(8);
        assert_true(is_whole);
    }
}

/* Its tables say that `address` is where it returns to, and `frame` the frame pointer there. */
void mislead(uintptr_t address, uintptr_t frame, void (*function)(void));
__asm__(".pushsection .text; mislead: .cfi_startproc; .cfi_def_cfa_offset 16; .cfi_offset rbp, -16;"
        "push %rdi; push %rdi; push %rsi; call *%rdx; add $24, %rsp; ret; .cfi_endproc;"
        ".popsection");

static void false_tables_only_end_the_stack(void **state)
{
    uintptr_t forbidden =
        (uintptr_t)mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    srandom(1);
    descend(30);
    struct stack real = theirs;
    const uintptr_t wild[] = {1, 12345, forbidden, forbidden + 64, 1ULL << 62, -8ULL};
    for (size_t i = 0; i < sizeof(wild) / sizeof(*wild); i++) {
        mislead(wild[i], 0, take_ours);
        assert_int_equal(ours.count, 2);
        for (int frame = 0; frame < real.count; frame++) {
            mislead((uintptr_t)real.frames[frame], wild[i], take_ours);
            assert_ptr_equal(ours.frames[2], real.frames[frame]);
        }
    }
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_frame_is_passed),
        cmocka_unit_test(thread_ends_at_its_start),
        cmocka_unit_test(fibre_ends_at_its_start),
#if defined(__x86_64__)
        cmocka_unit_test(signal_handler_leads_to_what_it_interrupted),
        cmocka_unit_test(false_tables_only_end_the_stack),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
