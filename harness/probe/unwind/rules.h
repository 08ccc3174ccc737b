/* rules.h: where a function keeps its caller's registers, by the module's .eh_frame. */
#pragma once

#include "probe/unwind/unwind.h"

/* Zero is a register that the function has left alone. */
struct rule {
    enum { RULE_SAME, RULE_UNDEFINED, RULE_VALUE, RULE_SAVED } kind; /* Is, or lies at, the sum. */
    uint8_t base;                                                    /* A register, or BASE_CFA. */
    int32_t offset;
};

enum { BASE_CFA = UNWIND_REGISTERS };

struct rules {
    struct rule cfa, registers[UNWIND_REGISTERS];
    bool is_signal; /* The caller was interrupted, so its address is not one to return to. */
};

/* False for code without tables, and for tables that ask for more than a rule can say. */
bool rules_at(uintptr_t pc, struct rules *rules);
