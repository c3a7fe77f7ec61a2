/* Rule 1: group scope only computes. */
#include <hipar/kernel.h>

HP_KERNEL(store_to_output, HP_GROUP(g, 64), HP_OUT(int, out))
{
#if FAULTY
    out[0] = 1; /* error: group scope only computes, and this stores to 'out'; do that in a phase, such as hp_once */
#else
    hp_once(g)
        out[0] = 1;
#endif
}

HP_KERNEL(increment_local, HP_GROUP(g, 64))
{
    hp_local int count;
    hp_once(g)
        count = 0;
#if FAULTY
    count++; /* error: stores to 'count' */
#else
    hp_once(g)
        count++;
#endif
}

HP_KERNEL(read_local, HP_GROUP(g, 64), HP_OUT(int, out), HP_LOCAL(int, tile))
{
    hp_for_items(g, it)
        tile[it.x] = it.x;
#if FAULTY
    const int last = tile[63]; /* error: group scope reads 'tile', which phases write; read it with hp_uniform */
#else
    const int last = hp_uniform(g, tile[63]);
#endif
    hp_once(g)
        *out = last;
}

HP_KERNEL(read_in_bound, HP_GROUP(g, 64), HP_INOUT(int, data))
{
#if FAULTY
    hp_for_each(g, i, *data) /* error: reads 'data', which the kernel may write */
#else
    hp_for_each(g, i, hp_uniform(g, *data))
#endif
        data[i + 1] = 0;
}

HP_KERNEL(read_in_condition, HP_GROUP(g, 64), HP_OUT(int, out))
{
    hp_local struct {
        bool again;
    } state;
    do {
        hp_once(g)
            state.again = ++*out < 10;
#if FAULTY
    } while (state.again); /* error: reads 'state' */
#else
    } while (hp_uniform(g, state.again));
#endif
}

HP_FUNCTION int first_of(const int *values)
{
    return values[0]; /* note: here, in 'first_of' */
}

HP_KERNEL(read_in_plain_helper, HP_GROUP(g, 64), HP_IN(int, in), HP_INOUT(int, data))
{
    int first = first_of(in);
#if FAULTY
    first += first_of(data); /* error: reads 'data' (through 'values') */
#else
    first += hp_uniform(g, first_of(data));
#endif
    hp_once(g)
        data[1] = first;
}

HP_FUNCTION void subtract_first(hp_group g, const float *values, float *out)
{
#if FAULTY
    const float first = values[0]; /* error: reads 'tile' (through 'values') */
#else
    const float first = hp_uniform(g, values[0]);
#endif
    hp_for_items(g, it)
        out[it.x] = values[it.x] - first;
}

HP_KERNEL(read_in_group_helper, HP_GROUP(g, 64), HP_IN(float, in), HP_OUT(float, out))
{
    hp_local float tile[64];
    subtract_first(g, in, tile);
    subtract_first(g, tile, out); /* note: 'subtract_first' is called here */
}

HP_FUNCTION void put(int cells[4], int at)
{
    cells[at] = 1; /* note: here, in 'put' */
}

HP_FUNCTION void put_both(int *cells)
{
    put(cells + 2, 1); /* note: here, in 'put_both' */
}

HP_KERNEL(store_two_calls_down, HP_GROUP(g, 64), HP_OUT(int, out))
{
#if FAULTY
    put_both(out); /* error: stores to 'out' (through 'cells') */
#else
    hp_once(g)
        put_both(out);
#endif
}

#define SET(place, to) place = to
#define CLEAR(array) SET((array)[0], 0)

HP_KERNEL(store_in_macro, HP_GROUP(g, 64), HP_OUT(int, out))
{
#if FAULTY
    CLEAR(out); /* error: stores to 'out' */
#else
    hp_once(g)
        CLEAR(out);
#endif
}

HP_KERNEL(read_on_later_turn, HP_GROUP(g, 64), HP_IN(int, in), HP_OUT(int, out))
{
    const int *from = in;
    for (int turn = 0; turn < 2; turn++) {
#if FAULTY
        const int first = *from; /* error: reads 'out' (through 'from') */
#else
        const int first = hp_uniform(g, *from);
#endif
        hp_once(g)
            *out = first + 1;
        from = out;
    }
}

typedef struct pair {
    const int *in;
    int *out;
} pair;

HP_KERNEL(read_through_struct, HP_GROUP(g, 64), HP_IN(int, in), HP_OUT(int, out))
{
    const pair both = {in, out};
    int sum = both.in[0];
#if FAULTY
    sum += both.out[0]; /* error: reads 'out' (through 'both') */
#else
    sum += hp_uniform(g, both.out[0]);
#endif
    hp_once(g)
        *out = sum;
}

#if FAULTY
#define MAYBE_ALIASED HP_IN_ALIASED
#else
#define MAYBE_ALIASED HP_IN
#endif

HP_KERNEL(read_aliased, HP_GROUP(g, 64), MAYBE_ALIASED(int, in), HP_OUT_ALIASED(int, out))
{
    const int first = in[0]; /* error: reads 'in', which may overlap an output */
    hp_once(g)
        *out = first;
}

HP_KERNEL(atomic_at_group_scope, HP_GROUP(g, 64), HP_INOUT(int, counter))
{
#if FAULTY
    hp_atomic_add(counter, 1);                     /* error: hp_atomic_add stores to 'counter' */
    hp_uniform(g, hp_atomic_exchange(counter, 1)); /* error: hp_atomic_exchange stores to 'counter' */
    if (hp_atomic_load(counter))                   /* error: reads 'counter' */
        return;
#else
    hp_once(g)
        hp_atomic_add(counter, 1);
#endif
}

HP_KERNEL(library_store, HP_GROUP(g, 64))
{
    hp_local int bins[16];
#if FAULTY
    __builtin_memset(bins, 0, sizeof bins); /* error: memset stores to 'bins' */
#else
    hp_once(g)
        __builtin_memset(bins, 0, sizeof bins);
#endif
}

HP_KERNEL(print_at_group_scope, HP_GROUP(g, 64))
{
#if FAULTY
    hp_printf("started\n"); /* error: hp_printf there would repeat; print in a phase */
#else
    hp_once(g)
        hp_printf("started\n");
#endif
}

HP_KERNEL(store_to_input, HP_GROUP(g, 64),
#if FAULTY
          HP_IN(int, data))
#else
          HP_INOUT(int, data))
#endif
{
    hp_for_items(g, it)
        ((char *)data)[it.x] = 0; /* error: 'data', which is read-only; declare it HP_INOUT */
}

/* No kernel calls it. */
HP_FUNCTION int uncalled(hp_group g, int *out)
{
    hp_local int shared;
    hp_once(g)
        shared = *out;
#if FAULTY
    return shared; /* error: reads 'shared' */
#else
    return hp_uniform(g, shared);
#endif
}
