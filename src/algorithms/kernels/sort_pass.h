/* One pass of sort.h, for keys of type KEY with values of VALUE_BYTES. */
#define HP_SUFFIX HPI_JOIN(KEY_SUFFIX, HPI_JOIN(_, VALUE_BYTES))
#define BYTES ((int)sizeof(KEY) + VALUE_BYTES)
#define TILE HPI_SORT_TILE(BYTES)

HP_FUNCTION void HP_INSTANCE(order_tile)(hp_group g, KEY *keys, VALUE *values, int *starts, const KEY *from,
                                         const VALUE *from_values, bool reads_values, int64_t first, int count,
                                         const hpi_digits *digits)
{
    hp_for_each_binned(g, i, place, count, TILE, KEYED(digit_of)(from[first + i], digits, 0), starts) {
        keys[place] = from[first + i];
        if (VALUE_BYTES)
            values[place] = reads_values ? from_values[first + i] : (VALUE)(first + i);
    }
}

HP_FUNCTION void HP_INSTANCE(write_tile)(hp_group g, KEY *to, VALUE *to_values, const KEY *keys, const VALUE *values,
                                         const int64_t *shifts, int count, const hpi_digits *digits)
{
    hp_for_each_upto_nowait(g, i, count, TILE) {
        const int64_t place = shifts[KEYED(digit_of)(keys[i], digits, 0)] + i;
        to[place] = keys[i];
        if (VALUE_BYTES)
            to_values[place] = values[i];
    }
}

/* Its digit is the first of `digits`. A whole tile has code of its own, with no tests. */
HP_KERNEL(HP_INSTANCE(hpi_sort_digit), HP_GROUP(g, HPI_SORT_ITEMS(BYTES)), HP_RESIDENT_GROUPS(HPI_SORT_RESIDENT(BYTES)),
          HP_OUT(KEY, to), HP_OUT(VALUE, to_values), HP_IN(KEY, from), HP_IN(VALUE, from_values),
          HP_INOUT(uint64_t, board), HP_VALUE(hpi_digits, digits))
{
    hp_local KEY keys[TILE];
    hp_local VALUE values[VALUE_BYTES ? TILE : 1];
    hp_local int starts[HPI_RADIX + 1];
    hp_local int64_t shifts[HPI_RADIX], ticket;
    hp_once(g)
        ticket = (int64_t)hp_atomic_add(&board[digits.pass], 1);
    const int64_t tile = hp_uniform(g, ticket), first = tile * TILE;
    const int count = (int)hp_min(digits.count - first, TILE);
    if (count < TILE)
        HP_INSTANCE(order_tile)(g, keys, values, starts, from, from_values, from_values != NULL, first, count, &digits);
    else if (VALUE_BYTES && from_values)
        HP_INSTANCE(order_tile)(g, keys, values, starts, from, from_values, true, first, TILE, &digits);
    else
        HP_INSTANCE(order_tile)(g, keys, values, starts, from, from_values, false, first, TILE, &digits);
    find_shifts(g, shifts, starts, board, tile, digits.pass);
    if (count < TILE)
        HP_INSTANCE(write_tile)(g, to, to_values, keys, values, shifts, count, &digits);
    else
        HP_INSTANCE(write_tile)(g, to, to_values, keys, values, shifts, TILE, &digits);
}

#undef TILE
#undef BYTES
#undef HP_SUFFIX
#undef VALUE
#undef VALUE_BYTES
