/* A spectral element's Laplacian. Each item keeps a pencil of points along z, and the group takes a plane at a time.
 * `factors` has the three diagonal geometric factors of each point. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

HP_KERNEL(element, HP_GROUP(g, POINTS, POINTS), HP_OUT(double, out), HP_IN(double, in), HP_IN(double, derivative),
          HP_IN(double, factors))
{
    hp_local double d[POINTS][POINTS], plane[POINTS][POINTS], along_x[POINTS][POINTS], along_y[POINTS][POINTS];
    hp_private_array(g, double, u, POINTS);
    hp_private_array(g, double, sum, POINTS);
    const int64_t first = hp_group_id(g, 0) * POINTS * POINTS * POINTS;
    hp_for_items_nowait(g, it) {
        d[it.y][it.x] = derivative[it.index];
        HP_UNROLL
        for (int k = 0; k < POINTS; k++) {
            hp_mine_at(u, k) = in[first + k * POINTS * POINTS + it.index];
            hp_mine_at(sum, k) = 0;
        }
    }
    HP_UNROLL
    for (int k = 0; k < POINTS; k++) {
        hp_for_items(g, it)
            plane[it.y][it.x] = hp_mine_at(u, k);
        hp_for_items(g, it) {
            const double *factor = factors + 3 * (first + k * POINTS * POINTS + it.index);
            double dx = 0, dy = 0, dz = 0;
            HP_UNROLL
            for (int m = 0; m < POINTS; m++) {
                dx += d[it.x][m] * plane[it.y][m];
                dy += d[it.y][m] * plane[m][it.x];
                dz += d[k][m] * hp_mine_at(u, m);
            }
            along_x[it.y][it.x] = factor[0] * dx;
            along_y[it.y][it.x] = factor[1] * dy;
            HP_UNROLL
            for (int m = 0; m < POINTS; m++)
                hp_mine_at(sum, m) += d[k][m] * (factor[2] * dz);
        }
        hp_for_items_nowait(g, it) {
            HP_UNROLL
            for (int m = 0; m < POINTS; m++)
                hp_mine_at(sum, k) += d[m][it.x] * along_x[it.y][m] + d[m][it.y] * along_y[m][it.x];
        }
    }
    hp_for_items(g, it) {
        HP_UNROLL
        for (int k = 0; k < POINTS; k++)
            out[first + k * POINTS * POINTS + it.index] = hp_mine_at(sum, k);
    }
}
