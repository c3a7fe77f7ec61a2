/* Rule 3: how a phase is left, and what it may hold. Also the size of its range. */
#include <hipar/kernel.h>

HP_KERNEL(return_from_phase, HP_GROUP(g, 64), HP_OUT(int, out), HP_VALUE(int, n))
{
    hp_for_items(g, it) {
        if (it.x >= n)
#if FAULTY
            return; /* error: 'return' leaves hp_for_items, whose items do not run in turn; write 'continue' */
#else
            continue;
#endif
        out[it.x] = 1;
    }
}

HP_KERNEL(break_from_phase, HP_GROUP(g, 64), HP_INOUT(int, data))
{
    for (int turn = 0; turn < 2; turn++) {
        hp_for_each(g, i, 100) {
            if (data[i] < 0)
#if FAULTY
                break; /* error: 'break' leaves hp_for_each */
#else
                continue;
#endif
            data[i]++;
        }
    }
}

#if FAULTY
#define SKIP_UNLESS(condition) \
    if (!(condition)) \
    return 0
#else
#define SKIP_UNLESS(condition) \
    if (!(condition)) \
    continue
#endif

HP_FUNCTION int clear_some(hp_group g, int *out)
{
    hp_for_each(g, i, 9) {
        for (int k = 0; k < 2; k++) {
            SKIP_UNLESS(i > k); /* error: 'return' leaves hp_for_each */
            out[i] = 0;
        }
    }
    return 1;
}

HP_KERNEL(goto_from_phase, HP_GROUP(g, 64), HP_INOUT(int, data))
{
    hp_once(g) {
        if (!*data)
            goto done; /* error: 'goto' leaves hp_once */
        *data = 0;
#if !FAULTY
    done:;
#endif
    }
#if FAULTY
done:;
#endif
}

HP_KERNEL(jump_into_phase, HP_GROUP(g, 64), HP_OUT(int, out), HP_VALUE(int, mode))
{
#if FAULTY
    if (mode < 0)
        goto inside; /* error: 'goto' jumps into hp_once; move the label */
    switch (mode) {
        hp_once(g) {
        case 1: /* error: 'switch' jumps into hp_once */
        inside:
            *out = 1;
        }
    }
#else
    if (mode < 0 || mode == 1)
        hp_once(g)
            *out = 1;
#endif
}

HP_KERNEL(nested_phase, HP_GROUP(g, 64), HP_OUT(int, out))
{
    hp_for_each(g, y, 8) {
#if FAULTY
        hp_for_each(g, x, 8) /* error: hp_for_each of 'g' stands inside a phase; write a plain loop */
#else
        for (int x = 0; x < 8; x++)
#endif
            out[8 * y + x] = 0;
    }
}

HP_FUNCTION void clear(hp_group g, int *out)
{
    hp_for_items(g, it) /* note: here, in 'clear' */
        out[it.x] = 0;
}

HP_KERNEL(group_call_in_phase, HP_GROUP(g, 64), HP_OUT(int, out))
{
#if FAULTY
    hp_once(g)
        clear(g, out); /* error: 'clear' holds hp_for_items of 'g' and is called inside a phase; call it at group */
#else
    clear(g, out);
#endif
}

HP_KERNEL(uniform_in_phase, HP_GROUP(g, 64), HP_INOUT(int, data))
{
    hp_for_items(g, it)
#if FAULTY
        data[it.x + 1] = hp_uniform(g, data[0]); /* error: hp_uniform of 'g' stands inside a phase; read the value */
#else
        data[it.x + 1] = data[0];
#endif
}

HP_KERNEL(local_in_phase, HP_GROUP(g, 64), HP_OUT(int, out))
{
    hp_for_items(g, it) {
#if FAULTY
        hp_local int twice; /* error: hp_local 'twice' stands inside a phase; declare it at group scope */
#else
        int twice;
#endif
        twice = 2 * it.x;
        out[it.x] = twice;
    }
}

HP_FUNCTION int doubled(int x)
{
#if FAULTY
    hp_local int scratch; /* note: here, in 'doubled' */
#else
    int scratch;
#endif
    scratch = 2 * x;
    return scratch;
}

HP_KERNEL(local_in_helper_of_phase, HP_GROUP(g, 64), HP_OUT(int, out))
{
    hp_for_items(g, it)
        out[it.x] = doubled(it.x); /* error: 'doubled' holds hp_local 'scratch' and is called inside a phase */
}

#if FAULTY
hp_local int everyones; /* error: hp_local 'everyones' stands outside any function */
#endif

HP_KERNEL(local_declared_wrongly, HP_GROUP(g, 64))
{
#if FAULTY
    hp_local int count = 0;   /* error: hp_local 'count' has an initialiser; set it in a phase */
    static hp_local int kept; /* error: hp_local 'kept' is static */
#else
    hp_local int count, kept;
#endif
    hp_once(g)
        count = kept = 0;
}

HP_KERNEL(wide_argument, HP_GROUP(g, 64), HP_OUT(char, out), HP_VALUE(size_t, n))
{
#if FAULTY
    hp_for_each(g, i, n) /* error: as wide as the 64-bit 'n', and its index is an int; use hp_for_each_64 */
#else
    hp_for_each_64(g, i, n)
#endif
        out[i] = 0;
}

HP_FUNCTION void clear_bytes(hp_group g, char *out, int count)
{
    hp_for_each(g, i, count) /* error: as wide as the 64-bit 'n' */
        out[i] = 0;
}

HP_KERNEL(wide_argument_cut, HP_GROUP(g, 64), HP_OUT(char, out), HP_VALUE(int64_t, n))
{
    const int64_t first = hp_group_first(g, 0);
    if (n == 0)
        return;
#if FAULTY
    clear_bytes(g, out + first, n - first); /* note: 'clear_bytes' is called here */
#else
    clear_bytes(g, out + first, (int)hp_min(n - first, 64));
#endif
}

HP_KERNEL(wide_constant, HP_GROUP(g, 64), HP_OUT(char, out))
{
#if FAULTY
    hp_for_each(g, i, 1ull << 31) /* error: hp_for_each has 2147483648 items, and its index is an int */
        out[i] = 0;
    hp_for_each_2d(g, x, y, 65536, 65536) /* error: hp_for_each_2d has 4294967296 items */
        out[(int64_t)y * 65536 + x] = 0;
#else
    hp_for_each_64(g, i, 1ull << 32)
        out[i] = 0;
#endif
}
