/* rules.h: where a function keeps its caller's registers, by the module's .eh_frame. */
#pragma once

#include "probe/unwind/unwind.h"

/* A register is left alone, is lost, is the sum of base and offset, or lies at that sum. */
enum { RULE_SAME, RULE_UNDEFINED, RULE_VALUE, RULE_SAVED };

struct rule {
    uint8_t kind;
    uint8_t base; /* A register, or BASE_CFA. */
    int32_t offset;
};

enum { BASE_CFA = UNWIND_REGISTERS };

struct rules {
    struct rule cfa, registers[UNWIND_REGISTERS];
    bool is_signal; /* The caller was interrupted, so its address is not one to return to. */
};

/* False for code without tables, and for tables that ask for more than a rule can say. */
bool rules_at(uintptr_t pc, struct rules *rules);
