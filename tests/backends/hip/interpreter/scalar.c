/* Scalar arithmetic. The meanings are in scalar.def. */
#include "bits.h"

#include <stdio.h>

typedef unsigned char none;

static u64 note_flag(wave *w, u64 value)
{
    w->s[SCC] = value != 0;
    return value;
}

static u64 note_carry(wave *w, u64 sum)
{
    w->s[SCC] = sum >> 32 != 0;
    return sum;
}

static i64 note_overflow(wave *w, i64 sum)
{
    w->s[SCC] = sum != (i32)sum;
    return sum;
}

static void set_exec(wave *w, u64 lanes, int words)
{
    write_scalar(w, &(operand){.kind = SCALAR, .first = EXEC, .count = words}, note_flag(w, lanes));
}

#define scc w->s[SCC]
#define FLAG(value) note_flag(w, (result)(value))
#define CARRY(sum) note_carry(w, sum)
#define OVERFLOW(sum) note_overflow(w, sum)
#define SAVE_EXEC(lanes) (set_exec(w, (result)(lanes), sizeof(result) / 4), b)

#define OP(name, D, A, B, meaning) \
    static void name(wave *w, const instruction *in) \
    { \
        typedef D result; \
        __attribute__((unused)) const D d = (D)read_scalar(w, &in->operands[0]); \
        const A a = (A)read_scalar(w, &in->operands[1]); \
        __attribute__((unused)) B b = (B)read_scalar(w, &in->operands[2]); \
        write_scalar(w, &in->operands[0], (u64)(result)(meaning)); \
    }
#include "scalar.def"
#undef OP

static const struct scalar_opcode {
    const char *name;
    void (*run)(wave *w, const instruction *in);
    bool has_result, is_signed;
    int source_bits[2];
} opcodes[] = {
#define OP(name, D, A, B, meaning) {#name, name, sizeof(D) > 1, #A[0] == 'i', {8 * sizeof(A), 8 * sizeof(B)}},
#include "scalar.def"
};

bool decode_scalar(syntax *s, instruction *in)
{
    char name[sizeof s->name];
    snprintf(name, sizeof name, "%s", s->name);
    if (strncmp(name, "s_cmp", strlen("s_cmp")) == 0) {
        char *relation = strchr(name + strlen("s_cmp"), '_') + 1, *type = strrchr(name, '_') + 1;
        if ((in->detail = outcomes_of(relation)) < 0)
            return false;
        memmove(relation, type, strlen(type) + 1);
    }
    for (const struct scalar_opcode *op = opcodes; op < opcodes + COUNT_OF(opcodes); op++) {
        if (strcmp(op->name, name) != 0)
            continue;
        in->run = op->run;
        if (!op->has_result)
            in->operands[0] = (operand){0};
        for (int i = 0; i < 2; i++) {
            in->operands[1 + i] = s->operands[op->has_result + i];
            fit_constant(&in->operands[1 + i], op->source_bits[i], false, op->is_signed);
        }
        return true;
    }
    return false;
}
