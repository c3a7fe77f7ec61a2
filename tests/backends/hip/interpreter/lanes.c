/* Instructions that move values between lanes or registers, and matrix products. */
#include "reals.h"

static bool is_active(const wave *w, int lane)
{
    return exec_of(w) >> lane & 1;
}

static int lane_named(const wave *w, const operand *o)
{
    return (int)(read_scalar(w, o) % (u64)machine.width);
}

static void read_lane(wave *w, const instruction *in)
{
    write_scalar(w, &in->operands[0], w->v[in->operands[1].first][lane_named(w, &in->operands[2])]);
}

static void read_first_lane(wave *w, const instruction *in)
{
    write_scalar(w, &in->operands[0], w->v[in->operands[1].first][exec_of(w) ? trailing_zeros(exec_of(w)) : 0]);
}

static void write_lane(wave *w, const instruction *in)
{
    w->v[in->operands[0].first][lane_named(w, &in->operands[2])] = (u32)read_scalar(w, &in->operands[1]);
}

static void swap(wave *w, const instruction *in)
{
    u32 *a = w->v[in->operands[0].first], *b = w->v[in->operands[1].first];
    for (int lane = 0; lane < machine.width; lane++) {
        const u32 kept = a[lane];
        if (is_active(w, lane))
            a[lane] = b[lane], b[lane] = kept;
    }
}

void move_relative(wave *w, const operand *to, const operand *from, int indexed)
{
    const u64 target = (u64)to->first + (indexed == INDEXED_RESULT ? w->s[M0] : 0);
    const u64 source = (u64)from->first + (indexed == INDEXED_SOURCE ? w->s[M0] : 0);
    if (MOST(target, source) >= FIRST_ACCUMULATOR)
        stop("the index %u is outside the registers", w->s[M0]);
    for (int lane = 0; lane < machine.width; lane++)
        if (is_active(w, lane))
            w->v[target][lane] = from->kind == VECTOR ? w->v[source][lane] : (u32)read_scalar(w, from);
}

static void move_vector_relative(wave *w, const instruction *in)
{
    move_relative(w, &in->operands[0], &in->operands[1], in->detail);
}

static void move_scalar_relative(wave *w, const instruction *in)
{
    operand o[] = {in->operands[0], in->operands[1]}, *indexed = &o[in->detail == INDEXED_SOURCE];
    if ((u64)indexed->first + w->s[M0] >= VCC)
        stop("the index %u is outside the registers", w->s[M0]);
    indexed->first += (int)w->s[M0];
    write_scalar(w, &o[0], read_scalar(w, &o[1]));
}

static void set_indexing(wave *w, const instruction *in)
{
    w->indexed = in->detail;
    if (w->indexed)
        w->s[M0] = read_scalar(w, &in->operands[0]) & 255;
}

/* A lane that is not active gives zero. */
static void permute_backwards(wave *w, const instruction *in)
{
    u32 data[LANES];
    const u64 exec = exec_of(w);
    const u32 *addresses = w->v[in->operands[1].first], last = (u32)machine.width - 1;
    u32 *results = w->v[in->operands[0].first];
    for (int lane = 0; lane < machine.width; lane++)
        data[lane] = exec >> lane & 1 ? w->v[in->operands[2].first][lane] : 0;
    for (int lane = 0; lane < machine.width; lane++)
        if (exec >> lane & 1)
            results[lane] = data[(addresses[lane] + (u32)in->detail) / 4 & last];
    issue(w, LOCAL_ACCESSES, &in->operands[0]);
}

static double element(const wave *w, const operand *o, int words, int item, int lane)
{
    if (o->kind != VECTOR)
        return words == 2 ? as_double(read_scalar(w, o)) : as_float((u32)read_scalar(w, o));
    const int first = o->first + item * words;
    return words == 2 ? as_double(w->v[first][lane] | (u64)w->v[first + 1][lane] << 32) : as_float(w->v[first][lane]);
}

/* D = A B + C for one block of `side` by `side`, whatever lanes are active, by the general layout in AMD's ISA for
 * CDNA. A's (i, k) is in lane i + side k, and B's (k, j) in lane j + side k. The rows of C and D go in runs, of four
 * floats or of one double. The runs are dealt to the rows of lanes in turn, and then fill further registers. */
static void multiply_matrices(wave *w, const instruction *in)
{
    const operand *o = in->operands;
    const int side = in->detail, depth = LANES / side, words = o[0].count * LANES / (side * side);
    const int run = words == 2 ? 1 : 4;
    u32 result[16][LANES];
    for (int i = 0; i < side; i++) {
        for (int j = 0; j < side; j++) {
            const int item = i % run + run * (i / (run * depth)), lane = j + side * (i / run % depth);
            double sum = element(w, &o[3], words, item, lane);
            for (int k = 0; k < depth; k++) {
                const double a = element(w, &o[1], words, 0, i + side * k),
                             b = element(w, &o[2], words, 0, j + side * k);
                sum = words == 2 ? fma(a, b, sum) : fmaf((float)a, (float)b, (float)sum);
            }
            const u64 bits = words == 2 ? double_bits(sum) : float_bits((float)sum);
            for (int word = 0; word < words; word++)
                result[item * words + word][lane] = (u32)(bits >> 32 * word);
        }
    }
    memcpy(w->v[o[0].first], result, (size_t)o[0].count * sizeof *result);
}

static float half_in(const wave *w, const operand *o, int item, int lane, bool is_bfloat16)
{
    if (o->kind != VECTOR)
        stop("a constant factor is not interpreted");
    const u32 bits = w->v[o->first + item / 2][lane] >> item % 2 * 16 & 0xffff;
    return is_bfloat16 ? as_float(bits << 16) : value_of_half(bits);
}

/* The same for 16 by 16 by 16, with factors of sixteen bits. On CDNA, each row of lanes has four terms, and a run of
 * four rows of C. On RDNA 3, a lane has all the terms, which both rows of lanes must hold, and those rows take C's in
 * turn. */
static void multiply_halves(wave *w, const instruction *in)
{
    const operand *o = in->operands;
    const bool repeats = machine.width == 32;
    u32 result[8][LANES] = {{0}};
    for (int i = 0; i < 16; i++) {
        for (int j = 0; j < 16; j++) {
            const int item = repeats ? i / 2 : i % 4, lanes_before = 16 * (repeats ? i % 2 : i / 4);
            float sum = (float)element(w, &o[3], 1, item, j + lanes_before);
            for (int k = 0; k < 16; k++) {
                const int term = repeats ? k : k % 4, first = repeats ? lanes_before : 16 * (k / 4);
                sum = fmaf(half_in(w, &o[1], term, first + i, in->detail),
                           half_in(w, &o[2], term, first + j, in->detail), sum);
            }
            result[item][j + lanes_before] = float_bits(sum);
        }
    }
    memcpy(w->v[o[0].first], result, (size_t)o[0].count * sizeof *result);
}

static const struct lane_opcode {
    const char *name;
    void (*run)(wave *w, const instruction *in);
    int detail, bits;
} opcodes[] = {
    {"v_readlane_b32", read_lane, 0, 32},
    {"v_readfirstlane_b32", read_first_lane, 0, 32},
    {"v_writelane_b32", write_lane, 0, 32},
    {"v_swap_b32", swap, 0, 32},
    {"v_movreld_b32", move_vector_relative, INDEXED_RESULT, 32},
    {"v_movrels_b32", move_vector_relative, INDEXED_SOURCE, 32},
    {"s_movreld_b32", move_scalar_relative, INDEXED_RESULT, 32},
    {"s_movreld_b64", move_scalar_relative, INDEXED_RESULT, 64},
    {"s_movrels_b32", move_scalar_relative, INDEXED_SOURCE, 32},
    {"s_movrels_b64", move_scalar_relative, INDEXED_SOURCE, 64},
    {"s_set_gpr_idx_on", set_indexing, 0, 32},
    {"s_set_gpr_idx_off", set_indexing, 0, 32},
    {"ds_bpermute_b32", permute_backwards, 0, 32},
    {"v_mfma_f32_16x16x4f32", multiply_matrices, 16, 32},
    {"v_mfma_f32_16x16x4_f32", multiply_matrices, 16, 32},
    {"v_mfma_f32_32x32x2f32", multiply_matrices, 32, 32},
    {"v_mfma_f32_32x32x2_f32", multiply_matrices, 32, 32},
    {"v_mfma_f64_16x16x4f64", multiply_matrices, 16, 64},
    {"v_mfma_f64_16x16x4_f64", multiply_matrices, 16, 64},
    {"v_mfma_f32_16x16x16f16", multiply_halves, false, 32},
    {"v_mfma_f32_16x16x16_f16", multiply_halves, false, 32},
    {"v_mfma_f32_16x16x16bf16_1k", multiply_halves, true, 32},
    {"v_mfma_f32_16x16x16_bf16", multiply_halves, true, 32},
    {"v_wmma_f32_16x16x16_f16", multiply_halves, false, 32},
    {"v_wmma_f32_16x16x16_bf16", multiply_halves, true, 32},
};

bool decode_across_lanes(syntax *s, instruction *in)
{
    for (const struct lane_opcode *op = opcodes; op < opcodes + COUNT_OF(opcodes); op++) {
        if (strcmp(op->name, s->name) != 0)
            continue;
        in->run = op->run;
        in->detail = op->detail + s->modifiers[OFFSET] + s->modifiers[GPR_IDX];
        in->first_read = op->run == permute_backwards;
        for (int i = 0; i < s->operand_count; i++)
            fit_constant(&in->operands[i], op->bits, op->run == multiply_matrices, false);
        return true;
    }
    return false;
}
