/* Kernels whose arrays, ranges and mappings must suit each other. */
#include <hipar/kernel.h>

#define IN(name) HP_IN_ARRAY(int, name)
#define SEVEN(n) IN(n##0), IN(n##1), IN(n##2), IN(n##3), IN(n##4), IN(n##5), IN(n##6)
#define AT(name) hp_at(name, x, y, 1, 2)
#define SUM(n) (AT(n##0) + AT(n##1) + AT(n##2) + AT(n##3) + AT(n##4) + AT(n##5) + AT(n##6))

HP_KERNEL(sum_of_63, HP_RANGE(x, y), HP_OUT_ARRAY(int, out), SEVEN(a), SEVEN(b), SEVEN(c), SEVEN(d), SEVEN(e), SEVEN(f),
          SEVEN(g), SEVEN(h), SEVEN(i))
{
    AT(out) = SUM(a) + SUM(b) + SUM(c) + SUM(d) + SUM(e) + SUM(f) + SUM(g) + SUM(h) + SUM(i);
}

HP_FUNCTION int first_row(HP_ARRAY(const int, u), int64_t x)
{
    return hp_at(u, x);
}

HP_KERNEL(one_index, HP_RANGE(x), HP_OUT(int, out), HP_IN_ARRAY(int, u))
{
    if (x >= 0)
        out[x] = first_row(hp_pass(u), x);
}

/* The shape is a value, which the lint cannot know. */
HP_KERNEL(one_index_unseen, HP_RANGE(x), HP_OUT(int, out), HP_IN(int, u), HP_VALUE(hp_shape, shape))
{
    out[x] = hp_at(hp_pitched(u, shape), x);
}

HP_KERNEL(mark_cells, HP_RANGE(x, y), HP_RESIDENT_GROUPS(8), HP_OUT_ARRAY(int, out))
{
    hp_at(out, x, y) = 1;
}

HP_KERNEL(mark_tiles, HP_GROUP(g, 4, 2), HP_COVERS(4, 4), HP_OUT_ARRAY(int, out), HP_LOCAL(int, unused))
{
    hp_for_each_2d(g, x, y, hp_group_extent(g, 0), hp_group_extent(g, 1))
        hp_at(out, hp_group_first(g, 0) + x, hp_group_first(g, 1) + y) = 1;
}
