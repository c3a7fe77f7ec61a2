/* One pass of sort.h, for keys of type KEY with values of VALUE_BYTES. */
#define HP_SUFFIX HPI_JOIN(KEY_SUFFIX, HPI_JOIN(_, VALUE_BYTES))
#define WIDEST (VALUE_BYTES > sizeof(KEY) ? VALUE_BYTES : sizeof(KEY))
#define TILE HPI_SORT_TILE(HPI_HAS_MAPPINGS, WIDEST, VALUE_BYTES)

/* The keys, and then the values, pass through the same local memory. */
typedef union HP_INSTANCE(tile) {
    KEY keys[TILE];
    VALUE values[VALUE_BYTES ? TILE : 1];
} HP_INSTANCE(tile);

HP_FUNCTION void HP_INSTANCE(sort_tile)(hp_group g, HP_INSTANCE(tile) * room, places *known, KEY *to, VALUE *to_values,
                                        const KEY *from, const VALUE *from_values, uint64_t *board, int64_t tile,
                                        int count, const hpi_digits *digits)
{
    const int64_t first = tile * TILE;
    if (VALUE_BYTES && from_values)
        hp_tile_prefetch(g, hp_packed(from_values, TILE), hp_packed(from_values, digits->count), hp_origin(first));
    if (digits->ahead)
        hp_tile_prefetch(g, hp_packed(from, TILE), hp_packed(from, digits->count), hp_origin(first + digits->ahead));
    hp_private_order(g, order, i, count, TILE, KEYED(digit_of)(from[first + i], digits), known->starts);
    publish_counts(g, known, board, tile, digits->pass);
    hp_for_order(g, order, i, place)
        room->keys[place] = from[first + i];
    find_shifts(g, known, board, tile, digits->pass);
    hp_private(g, unsigned, digit, TILE);
    hp_for_each_nowait(g, i, count) {
        hp_mine(digit) = KEYED(digit_of)(room->keys[i], digits);
        to[known->shifts[hp_mine(digit)] + i] = room->keys[i];
    }
    if (!VALUE_BYTES)
        return;
    hp_once(g) {
    }
    if (from_values) {
        hp_for_order(g, order, i, place)
            room->values[place] = from_values[first + i];
    } else {
        hp_for_order(g, order, i, place)
            room->values[place] = (VALUE)(digits->first_index + first + i);
    }
    hp_for_each_nowait(g, i, count)
        to_values[known->shifts[hp_mine(digit)] + i] = room->values[i];
}

/* Its digit is the first of `digits`. A whole tile has code of its own, with no tests. */
HP_KERNEL(HP_INSTANCE(hpi_sort_digit), HP_GROUP(g, HPI_SORT_ITEMS(VALUE_BYTES)),
          HP_RESIDENT_GROUPS(HPI_SORT_RESIDENT(VALUE_BYTES)), HP_OUT(KEY, to), HP_OUT(VALUE, to_values),
          HP_IN(KEY, from), HP_IN(VALUE, from_values), HP_INOUT(uint64_t, board), HP_VALUE(hpi_digits, digits))
{
    hp_local HP_INSTANCE(tile) room;
    hp_local places known;
    hp_local int64_t ticket;
    hp_once(g)
        ticket = (int64_t)hp_atomic_add(&board[digits.pass], 1);
    const int64_t tile = hp_uniform(g, ticket);
    const int count = (int)hp_min(digits.count - tile * TILE, TILE);
    if (count < TILE)
        HP_INSTANCE(sort_tile)(g, &room, &known, to, to_values, from, from_values, board, tile, count, &digits);
    else
        HP_INSTANCE(sort_tile)(g, &room, &known, to, to_values, from, from_values, board, tile, TILE, &digits);
}

#undef TILE
#undef WIDEST
#undef HP_SUFFIX
#undef VALUE
#undef VALUE_BYTES
