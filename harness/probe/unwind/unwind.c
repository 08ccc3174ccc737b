/* unwind.c: see unwind.h. */
#include "probe/unwind/rules.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, KNOWN_BITS = 7 };

/* New stacks share most of their frames with earlier ones. */
static struct known_rules {
    _Atomic uint32_t edits; /* Odd while it is being written. Nobody waits for that. */
    uint32_t generation;
    uintptr_t pc;
    struct rules rules;
} known_rules[1 << KNOWN_BITS];
static _Atomic uint32_t generation;

void unwind_forget(void)
{
    generation++;
}

static bool recall_rules(uintptr_t pc, struct rules *rules)
{
    struct known_rules *known = &known_rules[pc * 0x9E3779B97F4A7C15 >> (64 - KNOWN_BITS)];
    uint32_t edits = known->edits, now = generation;
    if (edits % 2 == 0 && known->pc == pc && known->generation == now) {
        *rules = known->rules;
        atomic_thread_fence(memory_order_acquire);
        if (known->edits == edits)
            return true;
    }
    if (!rules_at(pc, rules))
        return false;
    if (edits % 2 == 0 && atomic_compare_exchange_strong(&known->edits, &edits, edits + 1)) {
        known->generation = now;
        known->pc = pc;
        known->rules = *rules;
        atomic_store_explicit(&known->edits, edits + 2, memory_order_release);
    }
    return true;
}

/* A futex is the one way to ask that a sandbox has to allow anyway. */
bool unwind_is_readable(uintptr_t address)
{
    if (address <= UINT16_MAX || address % sizeof(void *))
        return false;
    int saved_errno = errno;
    bool is_there = syscall(SYS_futex, address, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, address, 0) == 0 ||
                    errno == EAGAIN;
    errno = saved_errno;
    return is_there;
}

static bool follow(struct rule rule, const struct unwound *frame, uintptr_t cfa,
                   uintptr_t *known_page, uintptr_t *value)
{
    uintptr_t sum = (rule.base == BASE_CFA ? cfa : frame->registers[rule.base]) + rule.offset;
    if (rule.kind != RULE_SAVED) {
        *value = rule.kind == RULE_VALUE ? sum : 0;
        return true;
    }
    if (sum % sizeof(void *) || (sum / PAGE_BYTES != *known_page && !unwind_is_readable(sum)))
        return false;
    *known_page = sum / PAGE_BYTES;
    *value = *(const uintptr_t *)sum;
    return true;
}

static uintptr_t without_signature(uintptr_t address)
{
#if defined(__aarch64__)
    register uintptr_t link __asm__("x30") = address;
    __asm__("hint 7" : "+r"(link)); /* xpaclri, where there is one. */
    return link;
#else
    return address;
#endif
}

/* Leaves `frame` as its caller's. */
static bool step(struct unwound *frame, const struct rules *rules, uintptr_t *known_page)
{
    const struct unwound callee = *frame;
    uintptr_t cfa;
    if (!follow(rules->cfa, &callee, 0, known_page, &cfa))
        return false;
    frame->registers[UNWIND_SP] = cfa;
    for (int i = 0; i < UNWIND_REGISTERS; i++)
        if (rules->registers[i].kind != RULE_SAME &&
            !follow(rules->registers[i], &callee, cfa, known_page, &frame->registers[i]))
            return false;
    frame->ip = without_signature(frame->registers[UNWIND_RETURN]);
    /* So that it cannot go round in circles. A signal handler may have a stack of its own. */
    return frame->registers[UNWIND_SP] > callee.registers[UNWIND_SP] || rules->is_signal ||
           !frame->ip;
}

static bool may_be_code(uintptr_t address)
{
    struct dl_find_object module;
    return _dl_find_object((void *)(address - 1), &module) == 0 ||
           unwind_is_readable(address - address % sizeof(void *));
}

__attribute__((noinline)) bool unwind_each(bool (*visit)(const struct unwound *frame, void *data),
                                           void *data)
{
    struct unwound frame = {0};
#if defined(__x86_64__)
    __asm__ volatile("mov %%rbx, 24(%1); mov %%rbp, 48(%1); mov %%rsp, 56(%1); mov %%r12, 96(%1);"
                     "mov %%r13, 104(%1); mov %%r14, 112(%1); mov %%r15, 120(%1); lea 0(%%rip), %0"
#else
    __asm__ volatile("stp x19, x20, [%1, 152]; stp x21, x22, [%1, 168]; stp x23, x24, [%1, 184];"
                     "stp x25, x26, [%1, 200]; stp x27, x28, [%1, 216]; stp x29, x30, [%1, 232];"
                     "mov %0, sp; str %0, [%1, 248]; adr %0, ."
#endif
                     : "=&r"(frame.ip)
                     : "r"(frame.registers)
                     : "memory");
    uintptr_t known_page = frame.registers[UNWIND_SP] / PAGE_BYTES;
    struct rules rules = {0};
    /* A return address may lie just beyond the function that made the call. A frame's rules are
     * looked up only to get past it, since that pages in its module's tables. */
    while (recall_rules(frame.ip - !rules.is_signal, &rules) && step(&frame, &rules, &known_page)) {
        if (!frame.ip)
            return true;
        if (!may_be_code(frame.ip) || !visit(&frame, data))
            break;
    }
    return false;
}
