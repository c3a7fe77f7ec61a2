/* tensor.c compiles this with ORDER defined, so that the loops unroll and each line stays in registers. */
#include <hipar/kernel.h>

enum { NODES = ORDER + 1, FACE = NODES * NODES, ROW = NODES | 1, PLANE = ROW * NODES };

HP_FUNCTION void apply_to_line(const double *matrix, double *first, int stride)
{
    double line[NODES];
    HP_UNROLL
    for (int k = 0; k < NODES; k++)
        line[k] = first[k * stride];
    HP_UNROLL
    for (int i = 0; i < NODES; i++) {
        double sum = 0;
        HP_UNROLL
        for (int k = 0; k < NODES; k++)
            sum += matrix[i * NODES + k] * line[k];
        first[i * stride] = sum;
    }
}

/* Applies a matrix along each axis of each element. */
HP_KERNEL(contract, HP_GROUP(g, NODES, NODES), HP_IN(double, matrix), HP_IN(double, in), HP_OUT(double, out))
{
    hp_local double cube[PLANE * NODES];
    hp_local double weights[FACE];
    const int64_t first = hp_group_id(g, 0) * FACE * NODES;

    hp_for_items(g, it) {
        weights[it.index] = matrix[it.index];
        for (int z = 0; z < NODES; z++)
            cube[z * PLANE + it.y * ROW + it.x] = in[first + z * FACE + it.index];
    }
    hp_for_items(g, it)
        apply_to_line(weights, &cube[it.index * ROW], 1);
    hp_for_items(g, it)
        apply_to_line(weights, &cube[it.y * PLANE + it.x], ROW);
    hp_for_items(g, it) {
        apply_to_line(weights, &cube[it.y * ROW + it.x], PLANE);
        for (int z = 0; z < NODES; z++)
            out[first + z * FACE + it.index] = cube[z * PLANE + it.y * ROW + it.x];
    }
}
