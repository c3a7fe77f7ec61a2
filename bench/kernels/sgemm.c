/* C = A B, for square row-major matrices whose side is a multiple of TILE. */
#include <hipar/kernel.h>

/* A step takes DEPTH columns of A and rows of B. An item computes 8 rows of C, by RUNS runs of 4 columns. */
#ifndef DEPTH
#define DEPTH 16
#define RUNS 2
#endif

enum { TILE = 128, QUADS = TILE / 4, ACROSS = QUADS / RUNS, ITEMS = 16 * ACROSS, LOADS = DEPTH * QUADS / ITEMS };

/* Four floats that move as one. */
typedef struct quad {
    _Alignas(16) float at[4];
} quad;

/* One step's part of A, transposed and padded so that its stores do not conflict, and of B. */
typedef struct panels {
    quad a[DEPTH][QUADS + 1], b[DEPTH][QUADS];
} panels;

/* What an item carries from global memory to the panels. */
typedef struct cargo {
    quad a[LOADS], b[LOADS];
} cargo;

/* An item's part of C. Its rows are two runs of four, half a tile apart. */
typedef struct block {
    float at[8][4 * RUNS];
} block;

/* 32 neighbouring items take 8 x 4 quads, in an order that lets pairs share their reads of local memory. */
HP_FUNCTION int quad_column(int item)
{
    return (item >> 5) % (ACROSS / 8) * 8 + (item >> 1 & 7);
}

HP_FUNCTION int quad_row(int item)
{
    return (item >> 5) / (ACROSS / 8) * 4 + (item >> 4 & 1) * 2 + (item & 1);
}

/* Pairs of items share a row of A, and 32 a row of B. */
HP_FUNCTION cargo fetch(const quad *a, const quad *b, int pitch, int item)
{
    cargo next;
    HP_UNROLL
    for (int i = 0; i < LOADS; i++) {
        next.a[i] = (a + (i * ITEMS / 2 % TILE * pitch + i * ITEMS / 2 / TILE * 2))[(item >> 1) * pitch + (item & 1)];
        next.b[i] = (b + i * ITEMS / QUADS * pitch)[(item >> 5) * pitch + (item & 31)];
    }
    return next;
}

HP_FUNCTION void deposit(panels *to, cargo next, int item)
{
    HP_UNROLL
    for (int i = 0; i < LOADS; i++) {
        const int depth = i * ITEMS / 2 / TILE * 8 + 4 * (item & 1), row = i * ITEMS / 8 % QUADS + (item >> 3);
        HP_UNROLL
        for (int k = 0; k < 4; k++)
            to->a[depth + k][row].at[item >> 1 & 3] = next.a[i].at[k];
        to->b[i * ITEMS / QUADS + (item >> 5)][item & 31] = next.b[i];
    }
}

HP_FUNCTION void multiply(block *sums, const panels *from, int item)
{
    const int row = quad_row(item), column = quad_column(item);
    HP_UNROLL
    for (int k = 0; k < DEPTH; k++) {
        const quad a[2] = {from->a[k][row], from->a[k][row + QUADS / 2]};
        quad b[RUNS];
        HP_UNROLL
        for (int run = 0; run < RUNS; run++)
            b[run] = from->b[k][column + run * ACROSS];
        HP_UNROLL
        for (int y = 0; y < 8; y++) {
            HP_UNROLL
            for (int i = 0; i < 4 * RUNS; i++) {
                /* Turning at the end of a row reuses the operand there. */
                const int x = y % 2 ? 4 * RUNS - 1 - i : i;
                sums->at[y][x] += a[y / 4].at[y % 4] * b[x / 4].at[x % 4];
            }
        }
    }
}

/* A step is one phase: its loads are in flight while it multiplies, and then go to the other pair of panels. */
HP_KERNEL(sgemm, HP_GROUP(g, ITEMS), HP_COVERS(TILE, TILE), HP_RESIDENT_GROUPS(2), HP_OUT(float, c), HP_IN(quad, a),
          HP_IN(quad, b), HP_VALUE(int, n))
{
    hp_local panels both[2];
    hp_private(g, block, sums);
    const int pitch = n / 4, steps = n / DEPTH;
    const int64_t top = hp_group_first(g, 1), left = hp_group_first(g, 0);
    const quad *a_part = a + top * pitch, *b_part = b + left / 4;

    hp_for_items(g, it) {
        const block zeros = {{{0}}};
        hp_mine(sums) = zeros;
        deposit(&both[0], fetch(a_part, b_part, pitch, it.x), it.x);
    }
    for (int step = 0; step < steps; step++) {
        /* The last step fetches its own part again, which is cheaper than a branch. */
        const int ahead = step + 1 < steps ? DEPTH : 0;
        a_part += ahead / 4;
        b_part += ahead * pitch;
        hp_for_items(g, it) {
            const cargo next = fetch(a_part, b_part, pitch, it.x);
            multiply(&hp_mine(sums), &both[step & 1], it.x);
            deposit(&both[~step & 1], next, it.x);
        }
    }
    /* Storing quads would tie the sums to registers whose banks conflict with B's. */
    hp_for_items(g, it) {
        float *const corner = c + (top + 4 * quad_row(it.x)) * n + left + 4 * quad_column(it.x);
        HP_UNROLL
        for (int y = 0; y < 8; y++) {
            HP_UNROLL
            for (int x = 0; x < 4 * RUNS; x++)
                (corner + (y / 4 * (TILE / 2) + y % 4) * n)[x / 4 * 4 * ACROSS + x % 4] = hp_mine(sums).at[y][x];
        }
    }
}
