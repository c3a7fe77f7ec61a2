/* Rule 2: a phase does not change a group-scope variable. */
#include <hipar/kernel.h>

HP_KERNEL(add_to_variable, HP_GROUP(g, 64), HP_IN(int, in), HP_OUT(int, out))
{
    int sum = 0;
#if FAULTY
    hp_for_each(g, i, 100)
        sum += in[i]; /* error: 'sum' belongs to group scope and a phase assigns to it; declare it hp_local or use */
#else
    hp_reduce(g, hp_sum, sum)
        hp_for_each(g, i, 100)
            hp_part(sum) += in[i];
#endif
    hp_once(g)
        *out = sum;
}

HP_KERNEL(forgotten_local, HP_GROUP(g, 64), HP_OUT(int, out))
{
#if FAULTY
    int tile[64];
#else
    hp_local int tile[64];
#endif
    hp_for_items(g, it)
        tile[it.x] = it.x; /* error: 'tile' belongs to group scope */
    hp_for_items(g, it)
        out[it.x] = tile[63 - it.x];
}

HP_KERNEL(member_in_once, HP_GROUP(g, 64), HP_OUT(int64_t, out))
{
#if FAULTY
    hp_point corner;
#else
    hp_local hp_point corner;
#endif
    hp_once(g)
        corner.x = 5; /* error: 'corner' belongs to group scope */
    hp_for_items(g, it)
        out[it.x] = corner.x;
}

HP_KERNEL(outer_loop_counter, HP_GROUP(g, 64), HP_OUT(int, out))
{
#if FAULTY
    int k;
    hp_for_items(g, it)
        for (k = 0; k < 4; k++) /* error: 'k' belongs to group scope */
#else
    hp_for_items(g, it)
        for (int k = 0; k < 4; k++)
#endif
            out[4 * it.x + k] = k;
}

HP_KERNEL(advance_argument, HP_GROUP(g, 64), HP_OUT(int, out))
{
    hp_for_items(g, it) {
#if FAULTY
        *out++ = it.x; /* error: 'out' belongs to group scope */
#else
        out[it.x] = it.x;
#endif
    }
}

HP_KERNEL(change_index, HP_GROUP(g, 64), HP_OUT(int, out))
{
#if FAULTY
    hp_for_each(g, i, 100)
        out[i++] = 0; /* error: 'i' is an index, which is read-only; copy it */
    hp_for_items(g, it)
        out[it.x += 64] = 0; /* error: 'it' is an index */
    hp_for_each_2d_nowait(g, x, y, 4, 4)
        y = x; /* error: 'y' is an index */
#else
    hp_for_each(g, i, 50)
        out[2 * i] = 0;
#endif
}

HP_KERNEL(change_value, HP_GROUP(g, 64), HP_OUT(int, out), HP_VALUE(int, n))
{
#if FAULTY
    n /= 2; /* error: 'n' is an HP_VALUE, which is read-only */
    hp_for_each(g, i, n)
#else
    hp_for_each(g, i, n / 2)
#endif
        out[i] = 0;
}

HP_KERNEL(address_kept, HP_GROUP(g, 64), HP_OUT(int, out))
{
#if FAULTY
    int flag = 0;
#else
    hp_local int flag;
#endif
    int *where = &flag; /* error: 'flag' belongs to group scope, and its address becomes a pointer that could */
    hp_once(g)
        *where = 1; /* error: 'flag' (through 'where') belongs to group scope */
    hp_once(g)
        *out = flag;
}

HP_KERNEL(array_decays, HP_GROUP(g, 64), HP_OUT(float, out))
{
    float weights[2] = {1, 2};
#if FAULTY
    float *last;
#else
    const float *last;
#endif
    last = weights + 1; /* error: 'weights' belongs to group scope, and its address */
    hp_once(g)
        *out = *last;
}

HP_FUNCTION void bump(int *counter)
{
    ++*counter; /* note: here, in 'bump' */
}

HP_KERNEL(address_passed, HP_GROUP(g, 64))
{
#if FAULTY
    int calls = 0;
#else
    hp_local int calls;
#endif
    hp_once(g)
        bump(&calls); /* error: 'calls' (through 'counter') belongs to group scope */
}

HP_KERNEL(address_in_struct, HP_GROUP(g, 64), HP_OUT(int, out))
{
    int limit = 3;
    const struct {
#if FAULTY
        int *limit;
#else
        const int *limit;
#endif
    } settings = {.limit = &limit}; /* error: 'limit' belongs to group scope, and its address */
    hp_once(g)
        *out = *settings.limit;
}

HP_KERNEL(const_cast_away, HP_GROUP(g, 64))
{
#if FAULTY
    int found = 0;
#else
    hp_local int found;
#endif
    const int *view = &found;
    hp_once(g)
        *(int *)(uintptr_t)view = 1; /* error: 'found' */
}

HP_FUNCTION void count_down(hp_group g, int left, int *out)
{
    hp_for_items(g, it) {
#if FAULTY
        out[it.x] = --left; /* error: 'left' belongs to group scope */
#else
        out[it.x] = left - 1 - it.x;
#endif
    }
}

HP_KERNEL(parameter_of_helper, HP_GROUP(g, 64), HP_OUT(int, out))
{
    count_down(g, 64, out); /* note: 'count_down' is called here */
}

#define KEEP_LARGER(best, x) \
    do { \
        if ((x) > best) \
            best = (x); \
    } while (0)

HP_KERNEL(assigned_in_macro, HP_GROUP(g, 64), HP_IN(int, in), HP_OUT(int, out))
{
    int best = 0;
#if FAULTY
    hp_for_items(g, it)
        KEEP_LARGER(best, in[it.x]); /* error: 'best' belongs to group scope */
#else
    hp_reduce(g, hp_max, best)
        hp_for_items(g, it)
            KEEP_LARGER(hp_part(best), in[it.x]);
#endif
    hp_once(g)
        *out = best;
}

HP_KERNEL(atomic_on_variable, HP_GROUP(g, 64))
{
#if FAULTY
    int hits = 0;
#else
    hp_local int hits;
#endif
    hp_for_items(g, it)
        hp_atomic_add(&hits, 1); /* error: hp_atomic_add works on 'hits', of which each thread */
}

#if FAULTY
static int launches;

HP_KERNEL(store_to_static, HP_GROUP(g, 64))
#else
HP_KERNEL(store_to_static, HP_GROUP(g, 64), HP_INOUT(int, counter))
#define launches *counter
#endif
{
    hp_once(g)
        launches += 1; /* error: stores to the static 'launches' */
}
