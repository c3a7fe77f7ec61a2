/* First drafts for teams. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

HP_KERNEL(softmax, HP_GROUP(g, 128), HP_COVERS(4), HP_OUT(float, out), HP_IN(float, in), HP_VALUE(int, width))
{
    hp_for_teams(g, team, 32, index, hp_group_extent(g, 0)) {
        const int64_t first = (hp_group_first(g, 0) + index) * width;
        hp_private(team, float, value, SOFTMAX_WIDEST);
        float most = -INFINITY, sum = 0;
        hp_reduce(team, hp_max, most)
            hp_for_each(team, i, width) {
                hp_mine(value) = in[first + i];
                hp_part(most) = hp_max(hp_part(most), hp_mine(value));
            }
        hp_reduce(team, hp_sum, sum)
            hp_for_each(team, i, width) {
                hp_mine(value) = hp_exp(hp_mine(value) - most);
                hp_part(sum) += hp_mine(value);
            }
        const float scale = 1 / sum;
        hp_for_each(team, i, width)
            out[first + i] = hp_mine(value) * scale;
    }
}

/* With no pivoting, of matrices that are stored by columns. */
HP_KERNEL(factor, HP_GROUP(g, 128), HP_COVERS(8), HP_OUT(double, out), HP_IN(double, in))
{
    hp_for_teams(g, team, SIDE, index, hp_group_extent(g, 0)) {
        const int64_t first = (hp_group_first(g, 0) + index) * SIDE * SIDE;
        hp_private(team, double[SIDE], row);
        hp_for_each(team, y, SIDE)
            for (int x = 0; x < SIDE; x++)
                hp_mine(row)[x] = in[first + x * SIDE + y];
        HP_UNROLL
        for (int k = 0; k < SIDE - 1; k++) {
            double pivot[SIDE];
            for (int x = k; x < SIDE; x++)
                pivot[x] = hp_broadcast(team, row, k)[x];
            hp_for_each(team, y, SIDE)
                if (y > k) {
                    hp_mine(row)[k] /= pivot[k];
                    for (int x = k + 1; x < SIDE; x++)
                        hp_mine(row)[x] -= hp_mine(row)[k] * pivot[x];
                }
        }
        hp_for_each(team, y, SIDE)
            for (int x = 0; x < SIDE; x++)
                out[first + x * SIDE + y] = hp_mine(row)[x];
    }
}

/* Each cell takes a part of those to its left and above it. */
HP_KERNEL(sweep, HP_GROUP(g, 128), HP_COVERS(8), HP_OUT(float, out), HP_IN(float, in))
{
    hp_local float tiles[8][SIDE][SIDE];
    hp_for_teams(g, team, SIDE, index, hp_group_extent(g, 0)) {
        const int64_t first = (hp_group_first(g, 0) + index) * SIDE * SIDE;
        hp_for_each_2d(team, x, y, SIDE, SIDE)
            tiles[index][y][x] = in[first + y * SIDE + x];
        for (int diagonal = 0; diagonal < 2 * SIDE - 1; diagonal++) {
            const int left = hp_max(diagonal - (SIDE - 1), 0);
            hp_for_each(team, i, hp_min(diagonal, SIDE - 1) - left + 1) {
                const int x = left + i, y = diagonal - x;
                tiles[index][y][x] +=
                    SWEEP_WEIGHT * ((x ? tiles[index][y][x - 1] : 0) + (y ? tiles[index][y - 1][x] : 0));
            }
        }
        hp_for_each_2d(team, x, y, SIDE, SIDE)
            out[first + y * SIDE + x] = tiles[index][y][x];
    }
}
