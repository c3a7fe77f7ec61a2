/* Vector arithmetic: the operands, with their modifiers and parts, around the meanings in vector.def. A dual
 * instruction and a packed one are both a pair of plain ones that read before either writes. */
#include "vector.h"
#include "reals.h"

#include <stdio.h>

enum { TARGET, FLAGS, SOURCES };
enum { OUTCOMES = 15, SETS_EXEC = 16, KEEPS_THE_REST = 32, CLAMPS = 64 }; /* in `detail` */

static int bits_of(value_type type)
{
    return type >= IS_u64 ? 64 : type == IS_u16 || type == IS_i16 ? 16 : 32;
}

static void spread_mask(u64 mask, u32 *lanes)
{
    for (int half = 0; half < machine.width; half += 32, mask >>= 32)
        for (int i = 0; i < 32; i++)
            lanes[half + i] = (u32)mask >> i & 1;
}

static u64 gather_mask(const u32 *lanes)
{
    u64 mask = 0;
    for (int half = 0; half < machine.width; half += 32) {
        u32 word = 0;
        for (int i = 0; i < 32; i++)
            word |= lanes[half + i] << i;
        mask |= (u64)word << half;
    }
    return mask;
}

static const u32 *fetch(const wave *w, const operand *o, value_type type, u32 *restrict copy)
{
    if (o->kind == VECTOR && !o->bits && !o->negated && !o->absolute)
        return w->v[o->first];
    if (type == IS_bit)
        spread_mask(read_scalar(w, o), copy);
    if (type <= IS_bit)
        return copy;
    const int words = type >= IS_u64 ? 2 : 1;
    const u64 value = read_scalar(w, o);
    for (int word = 0; word < words; word++) {
        if (o->kind == VECTOR)
            memcpy(copy + word * LANES, w->v[o->first + word], sizeof *w->v);
        else
            for (int lane = 0; lane < LANES; lane++)
                copy[word * LANES + lane] = (u32)(value >> 32 * word);
    }
    const int above = 32 - o->shift - o->bits, spare = 32 - o->bits;
    for (int lane = 0; o->bits && lane < LANES; lane++)
        copy[lane] = o->extends_sign ? (u32)((i32)(copy[lane] << above) >> spare) : copy[lane] << above >> spare;
    const u32 sign = bits_of(type) == 16 ? 1u << 15 : 1u << 31;
    const u32 cleared = o->absolute ? sign : 0, flipped = o->negated ? sign : 0;
    u32 *top = copy + (words - 1) * LANES;
    for (int lane = 0; (cleared || flipped) && lane < LANES; lane++)
        top[lane] = (top[lane] & ~cleared) ^ flipped;
    return copy;
}

static void compute(const wave *w, const instruction *in, lane_values *values)
{
    const vector_opcode *op = in->meaning;
    for (int i = 0; i < 3; i++)
        values->sources[i] = fetch(w, &in->operands[SOURCES + i], op->sources[i], values->copies[i]);
    values->vcc = w->s[VCC] | (u64)w->s[VCC + 1] << 32;
    values->detail = in->detail & OUTCOMES;
    op->compute(values);
}

static void clamp(u32 *result, value_type type)
{
    for (int lane = 0; lane < machine.width; lane++) {
        const double x =
            type == IS_f32 ? as_float(result[lane]) : as_double(result[lane] | (u64)result[LANES + lane] << 32);
        const double held = x > 0 ? LEAST(x, 1) : 0;
        result[lane] = type == IS_f32 ? float_bits((float)held) : (u32)double_bits(held);
        result[LANES + lane] = (u32)(double_bits(held) >> 32);
    }
}

static void write_lanes(u32 *restrict to, const u32 *restrict from, u64 exec)
{
    if (exec == ~(u64)0) {
        memcpy(to, from, LANES * sizeof *to);
        return;
    }
    for (int half = 0; half < machine.width; half += 32, exec >>= 32)
        for (int i = 0; i < 32; i++) {
            const u32 active = -((u32)exec >> i & 1);
            to[half + i] = (from[half + i] & active) | (to[half + i] & ~active);
        }
}

/* A mask is zero in the lanes that are not active. */
static void commit(wave *w, const instruction *in, lane_values *values)
{
    const vector_opcode *op = in->meaning;
    const operand *target = &in->operands[TARGET];
    const u64 exec = exec_of(w);
    if (op->has_flags)
        write_scalar(w, &in->operands[FLAGS], gather_mask(values->flags) & exec);
    if (op->result == IS_bit) {
        const u64 mask = gather_mask(values->result) & exec;
        write_scalar(w, target, mask);
        if (in->detail & SETS_EXEC)
            write_scalar(w, &(operand){.kind = SCALAR, .first = EXEC, .count = machine.width / 32}, mask);
        return;
    }
    if (in->detail & CLAMPS)
        clamp(values->result, op->result);
    const u32 part = (u32)low_bits((u64)target->bits) << target->shift, rest = in->detail & KEEPS_THE_REST ? ~part : 0;
    for (int lane = 0; part && lane < machine.width; lane++)
        values->result[lane] = (values->result[lane] << target->shift & part) | (w->v[target->first][lane] & rest);
    for (int word = 0; word < target->count; word++)
        write_lanes(w->v[target->first + word], values->result + word * LANES, exec);
}

static void run_vector(wave *w, const instruction *in)
{
    static lane_values values[2];
    if (w->indexed) {
        if (strcmp(((const vector_opcode *)in->meaning)->name, "v_mov_b32") != 0)
            stop("only a move is interpreted with indexed registers");
        move_relative(w, &in->operands[TARGET], &in->operands[SOURCES], w->indexed);
        return;
    }
    compute(w, in, &values[0]);
    if (in->twin)
        compute(w, in->twin, &values[1]);
    commit(w, in, &values[0]);
    if (in->twin)
        commit(w, in->twin, &values[1]);
}

/* ---- Decoding ---- */

static void select_part(operand *o, int part)
{
    if (part)
        o->shift = part / 256, o->bits = part % 256;
}

/* gfx9 clears the other half, but for the opcodes that can choose one. */
static void place_half(const syntax *s, instruction *in, int sources)
{
    const vector_opcode *op = in->meaning;
    if (bits_of(op->result) != 16 || has(s, DST_SEL))
        return;
    in->operands[TARGET].bits = 16;
    if (s->modifiers[OP_SEL] >> sources & 1)
        in->operands[TARGET].shift = 16;
    const bool chooses = (sources == 3 && !strstr(op->name, "legacy")) || !strcmp(op->name, "v_add_i16") ||
                         !strcmp(op->name, "v_sub_i16");
    if (machine.chip == GFX1100 || chooses)
        in->detail |= KEEPS_THE_REST;
}

static void arrange(const syntax *s, const vector_opcode *op, instruction *in)
{
    const operand vcc = {.kind = SCALAR, .first = VCC, .count = machine.width / 32};
    const operand *next = s->operands, *end = next + s->operand_count;
    operand *o = memset(in->operands, 0, sizeof in->operands);
    in->run = run_vector;
    in->meaning = op;
    if (!(in->detail & SETS_EXEC) || machine.chip != GFX1100)
        o[TARGET] = *next++;
    if (op->has_flags)
        o[FLAGS] = *next++;
    int count = 0;
    for (; count < 3 && op->sources[count] != IS_none; count++) {
        const value_type type = op->sources[count];
        operand *source = &o[SOURCES + count];
        *source = next < end ? *next++ : type == IS_bit ? vcc : o[TARGET];
        fit_constant(source, type == IS_bit ? 64 : bits_of(type), type == IS_f64, type == IS_i64);
        if (count < 2)
            select_part(source, s->modifiers[SRC0_SEL + count]);
        if (s->modifiers[OP_SEL] >> count & 1)
            source->shift = source->bits = 16;
    }
    if (next != end)
        stop("%s has more operands than its meaning", s->name);
    select_part(&o[TARGET], s->modifiers[DST_SEL]);
    in->detail |= s->modifiers[DST_UNUSED] ? KEEPS_THE_REST : 0;
    place_half(s, in, count);
}

static bool decode_plain(const syntax *s, instruction *in)
{
    char name[sizeof s->name + sizeof "_clamp"];
    snprintf(name, sizeof name, "%s", s->name);
    if (strncmp(name, "v_cmp", strlen("v_cmp")) == 0) {
        const char *relation = strchr(s->name + strlen("v_cmp"), '_') + 1;
        const int outcomes = outcomes_of(relation);
        in->detail = MOST(outcomes, 0) | (name[strlen("v_cmp")] == 'x' ? SETS_EXEC : 0);
        snprintf(name, sizeof name, "v_cmp_%s", outcomes < 0 ? relation : strrchr(relation, '_') + 1);
    }
    const vector_opcode *op = find_vector_opcode(name);
    if (op && has(s, CLAMP) && (op->result == IS_f32 || op->result == IS_f64)) {
        in->detail |= CLAMPS;
    } else if (op && has(s, CLAMP)) {
        snprintf(name, sizeof name, "%s_clamp", s->name);
        op = find_vector_opcode(name);
    }
    if (op)
        arrange(s, op, in);
    return op;
}

/* A half is a register of a pair, or 16 bits of one register. A constant has only its 32 bits. */
static void take_half(operand *o, bool is_high, bool of_pair)
{
    if (!of_pair)
        o->shift = is_high ? 16 : 0, o->bits = 16;
    else if (o->count)
        o->first += is_high, o->count = 1;
    else if (is_high && o->value)
        stop("the high half of a constant is not interpreted");
}

static bool decode_half(const syntax *packed, bool is_high, instruction *in)
{
    const bool is_move = strcmp(packed->name, "v_pk_mov_b32") == 0, of_pair = packed->operands[0].count == 2;
    const int high_choices = has(packed, OP_SEL_HI) ? packed->modifiers[OP_SEL_HI] : ~0;
    const int choices = is_high && !is_move ? high_choices : packed->modifiers[OP_SEL];
    syntax s = {.operand_count = packed->operand_count, .given = packed->given & 1u << CLAMP};
    snprintf(s.name, sizeof s.name, "v_%s", packed->name + strlen("v_pk_"));
    for (int i = 0; i < s.operand_count; i++) {
        s.operands[i] = packed->operands[i];
        take_half(&s.operands[i], i ? choices >> (i - 1) & 1 : is_high, of_pair);
        s.operands[i].negated = i && packed->modifiers[is_high ? NEG_HI : NEG_LO] >> (i - 1) & 1;
    }
    if (is_move)
        s.operands[1] = s.operands[1 + is_high], s.operand_count = 2;
    in->detail = KEEPS_THE_REST;
    return decode_plain(&s, in);
}

bool decode_vector(syntax *s, instruction *in)
{
    if (strncmp(s->name, "v_pk_", strlen("v_pk_")) != 0)
        return decode_plain(s, in);
    in->twin = fake_calloc(sizeof *in);
    return decode_half(s, false, in) && decode_half(s, true, in->twin);
}
