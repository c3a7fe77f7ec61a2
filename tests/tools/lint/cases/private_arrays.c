/* Private arrays, whose layout is the library's. */
#include <hipar/kernel.h>

HP_FUNCTION float first_two(const float *values)
{
    return values[0] + values[1];
}

HP_KERNEL(pencils, HP_GROUP(g, 64), HP_OUT(float, out))
{
    hp_private_array(g, float, u, 2);
    hp_for_items(g, it)
        hp_mine_at(u, 0) = hp_mine_at(u, 1) = (float)it.x;
#if FAULTY
    hp_mine_at(u, 0) = 1; /* error: hp_mine_at(u) stands at group scope */
    hp_for_items(g, it)
        out[it.x] = first_two(&hp_mine_at(u, 0)); /* error: takes the address of an hp_mine_at */
#else
    hp_for_items(g, it) {
        const float copy[] = {hp_mine_at(u, 0), hp_mine_at(u, 1)};
        out[it.x] = first_two(copy);
    }
#endif
}
