/* Flags, axes and formats. */
#include <hipar/kernel.h>

#if FAULTY
#define WRONG(wrong, right) wrong
#else
#define WRONG(wrong, right) right
#endif

HP_FUNCTION void load(hp_group g, HP_ARRAY(int, tile), HP_ARRAY(const int, from), int flags)
{
    hp_tile_load(g, tile, from, hp_origin(0), flags); /* error: write a fill value after HP_EDGE_FILL */
}

HP_KERNEL(families_of_flags, HP_GROUP(g, 4), HP_IN_ARRAY(int, x), HP_INOUT_ARRAY(int, y), HP_VALUE(bool, periodic))
{
    hp_local_tile(int, t, 4);
    hp_tile_load(g, t, x, hp_origin(-2), WRONG(1, HP_EDGE_FILL)); /* error: write a fill value after HP_EDGE_FILL */
    hp_tile_load(g, t, x, hp_origin(-2), WRONG(-1, 0));           /* error: hp_tile_load takes one HP_EDGE_ flag */
    hp_tile_load(g, t, x, hp_origin(-2), WRONG(HP_STREAMING, HP_NOWAIT));         /* error: hp_tile_load takes */
    hp_tile_load(g, t, x, hp_origin(-2), HP_EDGE_WRAP | WRONG(HP_EDGE_CLAMP, 0)); /* error: hp_tile_load takes */
    hp_tile_load(g, t, x, hp_origin(-2), periodic ? HP_EDGE_WRAP : HP_EDGE_CLAMP, 7);
    hp_tile_store(g, t, y, hp_origin(0), WRONG(HP_EDGE_WRAP, HP_TRANSPOSED)); /* error: stores nothing outside */
    load(g, hp_pass(t), hp_pass(x), WRONG(7, HP_EDGE_CLAMP));                 /* note: 'load' is called here */
    hp_once(g) {
        hp_atomic_add(y, 1, WRONG(HP_NOWAIT, HP_ACQ_REL | HP_SCOPE_SYSTEM));    /* error: joins one order */
        hp_atomic_add(y, 1, WRONG(__ATOMIC_SEQ_CST, HP_SEQ_CST));               /* error: joins one order */
        hp_atomic_load(y, HP_SCOPE_GROUP | WRONG(HP_SCOPE_SYSTEM, HP_RELAXED)); /* error: joins one order */
    }
}

HP_KERNEL(axes, HP_GROUP(g), HP_OUT(int64_t, out))
{
    hp_once(g) {
        *out = hp_group_id(g, WRONG(3, 2)); /* error: there is no axis 3; write 0 for x, 1 for y or 2 for z */
        for (int axis = 0; axis < 3; axis++)
            *out += hp_group_extent(g, axis);
    }
}

HP_KERNEL(formats, HP_RANGE(i), HP_IN(float, x), HP_IN(char, name))
{
    hp_printf("%d %ld %zu %5.2f %-8s %c %p %.*s 100%%\n", i, 1, sizeof i, x[i], "a", 'b', x, 2, name);
    printf("%ld %lg %#x\n", i, x[i], 1u);
    hp_printf(WRONG("%d", "%g"), x[i]);   /* error: cannot print a value of type 'const float' with '%d'; write '%g' */
    hp_printf(WRONG("%f", "%d"), i);      /* error: with '%f'; write '%ld' */
    hp_printf(WRONG("%s", "%p"), x);      /* error: with '%s'; write '%p' */
    printf(WRONG("%d", "%ld"), i);        /* error: with '%d'; write '%ld' */
    hp_printf(WRONG("%d %d", "%d"), 1);   /* error: hp_printf has no value for '%d' */
    hp_printf(WRONG("%d", "%d%d"), 1, 2); /* error: has more values than its format prints */
    hp_printf(WRONG("%n", "%p"), x);      /* error: has no conversion '%n' */
    hp_printf(WRONG("50%\n", "50%%\n"));  /* error: and %% for a percent sign */
    hp_printf(WRONG(name, "%s"), name);   /* error: must be a string literal */
}
