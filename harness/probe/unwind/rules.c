/* rules.c: runs call frame instructions (DWARF 5, 6.4.2), as the LSB lays them out in .eh_frame. */
#include "probe/unwind/rules.h"

#include <dwarf.h>
#include <string.h>

enum { REMEMBERED_STATES = 2, OPERAND_BITS = 0x3F };

/* libgcc's search of the loaded modules, which takes no lock. */
struct bases {
    uintptr_t text, data, function;
};
const uint8_t *_Unwind_Find_FDE(void *pc, struct bases *bases); /* NOLINT(*-reserved-*,cert-*) */

struct program {
    const uint8_t *next;
    int64_t code_unit, data_unit;
    uintptr_t location;
    struct rules now, initial, remembered[REMEMBERED_STATES];
    int depth;
};

static uint32_t read_fixed(struct program *program, size_t bytes)
{
    uint32_t value = 0;
    memcpy(&value, program->next, bytes);
    program->next += bytes;
    return value;
}

static int64_t read_leb(struct program *program, bool is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0, byte;
    do {
        byte = *program->next++;
        value |= (uint64_t)(byte & 0x7F) << shift % 64;
        shift += 7;
    } while (byte & 0x80);
    return (int64_t)(is_signed && (byte & 0x40) && shift < 64 ? value | ~0ULL << shift : value);
}

static int64_t read_factored(struct program *program, bool is_signed)
{
    return read_leb(program, is_signed) * program->data_unit;
}

static void skip_pointer(struct program *program, uint8_t encoding)
{
    int format = encoding & 7;
    if (format == DW_EH_PE_uleb128)
        read_leb(program, false);
    else
        program->next += format == DW_EH_PE_absptr ? sizeof(void *) : 1U << (format - 1);
}

/* Realigned stacks and signal frames use a register plus an offset, or what lies there. */
static struct rule read_expression(struct program *program, bool is_address)
{
    int64_t length = read_leb(program, false);
    const uint8_t *end = program->next + length;
    unsigned base = *program->next++ - DW_OP_breg0;
    struct rule rule = {.kind = RULE_UNDEFINED};
    if (length > 1 && base < UNWIND_REGISTERS) {
        int32_t offset = (int32_t)read_leb(program, true);
        if (program->next == end)
            rule = (struct rule){is_address ? RULE_SAVED : RULE_VALUE, base, offset};
        else if (!is_address && program->next + 1 == end && *program->next == DW_OP_deref)
            rule = (struct rule){RULE_SAVED, base, offset};
    }
    program->next = end;
    return rule;
}

static struct rule value_of(int64_t base, int64_t offset)
{
    return base < UNWIND_REGISTERS ? (struct rule){RULE_VALUE, base, (int32_t)offset}
                                   : (struct rule){.kind = RULE_UNDEFINED};
}

static bool change_register(struct program *program, uint8_t code, uint64_t number)
{
    struct rule rule = {.kind = RULE_SAME};
    switch (code) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        rule = (struct rule){RULE_SAVED, BASE_CFA,
                             (int32_t)read_factored(program, code == DW_CFA_offset_extended_sf)};
        break;
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
        rule = (struct rule){RULE_VALUE, BASE_CFA,
                             (int32_t)read_factored(program, code == DW_CFA_val_offset_sf)};
        break;
    case DW_CFA_expression:
    case DW_CFA_val_expression:
        rule = read_expression(program, code == DW_CFA_expression);
        break;
    case DW_CFA_register:
        rule = value_of(read_leb(program, false), 0);
        break;
    case DW_CFA_restore_extended:
        rule = program->initial.registers[number % UNWIND_REGISTERS];
        break;
    case DW_CFA_undefined:
        rule.kind = RULE_UNDEFINED;
        break;
    case DW_CFA_same_value:
        break;
    default:
        return false;
    }
    if (number < UNWIND_REGISTERS)
        program->now.registers[number] = rule;
    return true;
}

static bool run_instruction(struct program *program)
{
    struct rule *cfa = &program->now.cfa;
    uint8_t code = *program->next++;
    switch (code > OPERAND_BITS ? code & ~OPERAND_BITS : code) {
    case DW_CFA_advance_loc:
        program->location += (code & OPERAND_BITS) * program->code_unit;
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        program->location +=
            read_fixed(program, 1U << (code - DW_CFA_advance_loc1)) * program->code_unit;
        return true;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_sf: {
        int64_t base = read_leb(program, false);
        *cfa = value_of(base, code == DW_CFA_def_cfa ? read_leb(program, false)
                                                     : read_factored(program, true));
        return true;
    }
    case DW_CFA_def_cfa_register:
        *cfa = value_of(read_leb(program, false), cfa->offset);
        return true;
    case DW_CFA_def_cfa_offset:
        cfa->offset = (int32_t)read_leb(program, false);
        return true;
    case DW_CFA_def_cfa_offset_sf:
        cfa->offset = (int32_t)read_factored(program, true);
        return true;
    case DW_CFA_def_cfa_expression:
        *cfa = read_expression(program, false);
        return true;
    case DW_CFA_remember_state:
        if (program->depth == REMEMBERED_STATES)
            return false;
        program->remembered[program->depth++] = program->now;
        return true;
    case DW_CFA_restore_state:
        if (program->depth == 0)
            return false;
        program->now = program->remembered[--program->depth];
        return true;
    case DW_CFA_GNU_args_size:
        read_leb(program, false);
        return true;
    case DW_CFA_nop:
    case DW_CFA_AARCH64_negate_ra_state: /* Signatures are stripped in any case. */
        return true;
    case DW_CFA_offset:
        return change_register(program, DW_CFA_offset_extended, code & OPERAND_BITS);
    case DW_CFA_restore:
        return change_register(program, DW_CFA_restore_extended, code & OPERAND_BITS);
    default:
        return change_register(program, code, read_leb(program, false));
    }
}

/* Runs the rest of an entry, which starts with its length, as far as it speaks of `pc`. */
static bool run_entry(struct program *program, const uint8_t *entry, uintptr_t pc)
{
    uint32_t length;
    memcpy(&length, entry, sizeof(length));
    while (program->next < entry + sizeof(length) + length && program->location <= pc)
        if (!run_instruction(program))
            return false;
    return true;
}

/* Reads from after the letters of a CIE's augmentation. Gives how its FDEs write addresses. */
static uint8_t read_augmentation(struct program *program, const char *letters)
{
    uint8_t encoding = DW_EH_PE_absptr;
    int64_t length = *letters == 'z' ? read_leb(program, false) : 0;
    const uint8_t *end = program->next + length;
    for (const char *letter = letters; *letter; letter++) {
        if (*letter == 'R')
            encoding = *program->next++;
        else if (*letter == 'P')
            skip_pointer(program, *program->next++);
        else if (*letter == 'L')
            program->next++;
        else if (*letter == 'S')
            program->now.is_signal = true;
    }
    program->next = end;
    return encoding;
}

bool rules_at(uintptr_t pc, struct rules *rules)
{
    enum { ID_OFFSET = 4, BODY_OFFSET = 8 };
    struct bases bases;
    const uint8_t *fde = _Unwind_Find_FDE((void *)pc, &bases);
    if (!fde)
        return false;
    struct program program;
    program.next = fde + ID_OFFSET;
    const uint8_t *cie = fde + ID_OFFSET - (int32_t)read_fixed(&program, 4);

    const char *letters = (const char *)cie + BODY_OFFSET + 1;
    program.next = (const uint8_t *)letters + strlen(letters) + 1;
    program.code_unit = read_leb(&program, false);
    program.data_unit = read_leb(&program, true);
    if (cie[BODY_OFFSET] > 3 || (*letters && *letters != 'z') || *program.next++ != UNWIND_RETURN)
        return false;
    program.now = program.initial = (struct rules){.cfa.kind = RULE_UNDEFINED};
    program.location = bases.function;
    program.depth = 0;
    uint8_t encoding = read_augmentation(&program, letters);
    if (!run_entry(&program, cie, pc))
        return false;

    program.initial = program.now;
    program.next = fde + BODY_OFFSET;
    skip_pointer(&program, encoding);
    skip_pointer(&program, encoding);
    int64_t augmentation_bytes = *letters ? read_leb(&program, false) : 0;
    program.next += augmentation_bytes;
    bool is_understood = run_entry(&program, fde, pc);
    *rules = program.now;
    return is_understood;
}
