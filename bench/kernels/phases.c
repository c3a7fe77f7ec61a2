/* Kernels made of plain phases. Each but `staged` has a twin in baselines/twins.hip. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

HP_KERNEL(stage, HP_GROUP(g, 256), HP_OUT(int, out), HP_IN(int, in))
{
    hp_local int tile[256];
    const int64_t first = hp_group_first(g, 0);
    hp_for_items(g, it)
        tile[it.x] = in[first + it.x];
    hp_for_items(g, it)
        tile[it.x] += 1;
    hp_for_items(g, it)
        out[first + it.x] = tile[it.x];
}

/* The same as a first draft, which covers many elements with a group and takes any length. */
HP_KERNEL(staged, HP_GROUP(g, 256), HP_COVERS(2048), HP_OUT(int, out), HP_IN(int, in))
{
    hp_local int run[2048];
    const int64_t start = hp_group_first(g, 0);
    const int length = hp_group_extent(g, 0);
    hp_for_each(g, i, length)
        run[i] = in[start + i];
    hp_for_each(g, i, length)
        run[i] += 1;
    hp_for_each(g, i, length)
        out[start + i] = run[i];
}

HP_KERNEL(triad, HP_GROUP(g, 256), HP_OUT(double, a), HP_IN(double, b), HP_IN(double, c))
{
    hp_for_items(g, it) {
        const int64_t i = hp_group_first(g, 0) + it.x;
        a[i] = b[i] + TRIAD_FACTOR * c[i];
    }
}

HP_KERNEL(transpose, HP_GROUP(g, 32, 8), HP_COVERS(32, 32), HP_OUT(float, out), HP_IN(float, in), HP_VALUE(int, n))
{
    hp_local float tile[32][33];
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1);
    hp_for_items(g, it) {
        HP_UNROLL
        for (int row = 0; row < 32; row += 8)
            tile[it.y + row][it.x] = in[(top + it.y + row) * n + left + it.x];
    }
    hp_for_items(g, it) {
        HP_UNROLL
        for (int row = 0; row < 32; row += 8)
            out[(left + it.y + row) * n + top + it.x] = tile[it.x][it.y + row];
    }
}

HP_KERNEL(stencil, HP_GROUP(g, 32, 8), HP_OUT(double, out), HP_IN(double, in), HP_VALUE(int, n))
{
    hp_local double tile[10][34];
    hp_private(g, double, below);
    hp_private(g, double, centre);
    hp_private(g, double, above);
    const int left = (int)hp_group_first(g, 0), top = (int)hp_group_first(g, 1), slice = n * n;
    hp_for_items_nowait(g, it) {
        hp_mine(below) = 0;
        hp_mine(centre) = in[(top + it.y) * n + left + it.x];
    }
    for (int z = 0; z < n; z++) {
        hp_for_items(g, it) {
            const int x = left + it.x, y = top + it.y, i = z * slice + y * n + x;
            hp_mine(above) = z + 1 < n ? in[i + slice] : 0;
            /* All three loads start before any is needed. */
            const int dx = (it.x == 31) - (it.x == 0), dy = (it.y == 7) - (it.y == 0);
            const double halo_x = dx && (unsigned)(x + dx) < (unsigned)n ? in[i + dx] : 0;
            const double halo_y = dy && (unsigned)(y + dy) < (unsigned)n ? in[i + dy * n] : 0;
            tile[it.y + 1][it.x + 1] = hp_mine(centre);
            if (dx)
                tile[it.y + 1][it.x + 1 + dx] = halo_x;
            if (dy)
                tile[it.y + 1 + dy][it.x + 1] = halo_y;
        }
        hp_for_items(g, it) {
            const int x = it.x + 1, y = it.y + 1, i = z * slice + (top + it.y) * n + (left + it.x);
            const double around = tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x];
            out[i] = STENCIL_CENTRE * hp_mine(centre) + STENCIL_SIDE * (around + hp_mine(below) + hp_mine(above));
            hp_mine(below) = hp_mine(centre);
            hp_mine(centre) = hp_mine(above);
        }
    }
}

HP_KERNEL(matmul, HP_GROUP(g, 32, 32), HP_OUT(float, c), HP_IN(float, a), HP_IN(float, b), HP_VALUE(int, n))
{
    hp_local float a_tile[32][32], b_tile[32][32];
    hp_private(g, float, sum);
    const int left = (int)hp_group_first(g, 0), top = (int)hp_group_first(g, 1);
    hp_for_items_nowait(g, it)
        hp_mine(sum) = 0;
    for (int first = 0; first < n; first += 32) {
        hp_for_items(g, it) {
            a_tile[it.y][it.x] = a[(top + it.y) * n + first + it.x];
            b_tile[it.y][it.x] = b[(first + it.y) * n + (left + it.x)];
        }
        hp_for_items(g, it) {
            HP_UNROLL
            for (int k = 0; k < 32; k++)
                hp_mine(sum) += a_tile[it.y][k] * b_tile[k][it.x];
        }
    }
    hp_for_items(g, it)
        c[(top + it.y) * n + left + it.x] = hp_mine(sum);
}

HP_KERNEL(tree, HP_GROUP(g, TREE_GROUP), HP_OUT(float, sums), HP_IN(float, in), HP_VALUE(int64_t, n))
{
    hp_local float level[TREE_GROUP];
    hp_for_items(g, it) {
        const int64_t i = hp_group_first(g, 0) + it.x;
        level[it.x] = i < n ? in[i] : 0;
    }
    HP_UNROLL
    for (int half = TREE_GROUP / 2; half > 0; half /= 2) {
        hp_for_each(g, i, half)
            level[i] += level[i + half];
    }
    hp_once(g)
        sums[hp_group_id(g, 0)] = level[0];
}

HP_KERNEL(tiny, HP_GROUP(g, TINY_ITEMS), HP_INOUT(unsigned, sums), HP_IN(unsigned, a), HP_IN(unsigned, b))
{
    hp_for_items(g, it)
        sums[it.x] += a[it.x] + b[it.x];
}
