/* The kernels of sort.h for keys of type KEY, whose names end in KEY_SUFFIX. */
HP_FUNCTION unsigned KEYED(digit_of)(KEY key, const hpi_digits *digits, int pass)
{
    const KEY negative = (KEY)0 - (key >> (8 * sizeof key - 1));
    const KEY ordered = key ^ (negative & (KEY)digits->flipped_if_negative) ^ (KEY)digits->flipped;
    return (unsigned)(ordered >> digits->shifts[pass]) & digits->masks[pass] % HPI_RADIX;
}

HP_FUNCTION void KEYED(count_tile)(hp_group g, unsigned *counts, const KEY *keys, int count, const hpi_digits *digits)
{
    hp_private(g, KEY, key, HPI_COUNT_TILE);
    hp_for_each_upto_nowait(g, i, count, HPI_COUNT_TILE)
        hp_mine(key) = keys[i];
    hp_for_each_upto_nowait(g, i, count, HPI_COUNT_TILE) {
        if (hp_mine(key) > (KEY)digits->most)
            hpi_raise("hp_cells_bin: an item's cell is negative, or past the last one that the offsets have");
        HP_UNROLL
        for (int pass = 0; pass < (int)sizeof(KEY); pass++)
            if (pass < digits->passes)
                hp_atomic_add(&counts[(pass * HPI_RADIX + KEYED(digit_of)(hp_mine(key), digits, pass)) * COPIES +
                                      (unsigned)i % COPIES],
                              1u, HP_SCOPE_GROUP);
    }
}

/* Each group takes an equal run of the tiles, which has fewer than 2^32 keys. */
HP_KERNEL(KEYED(hpi_count_digits), HP_GROUP(g, HPI_COUNT_ITEMS), HP_INOUT(uint64_t, board), HP_IN(KEY, keys),
          HP_VALUE(hpi_digits, digits))
{
    hp_local unsigned counts[sizeof(KEY) * HPI_RADIX * COPIES];
    hp_for_each(g, i, digits.passes * HPI_RADIX * COPIES)
        counts[i] = 0;
    const int64_t share = (digits.count / HPI_COUNT_TILE / hp_group_count(g, 0) + 1) * HPI_COUNT_TILE;
    const int64_t end = hp_min((hp_group_id(g, 0) + 1) * share, digits.count);
    int64_t first = hp_group_id(g, 0) * share;
    for (; first + HPI_COUNT_TILE <= end; first += HPI_COUNT_TILE)
        KEYED(count_tile)(g, counts, keys + first, HPI_COUNT_TILE, &digits);
    if (first < end)
        KEYED(count_tile)(g, counts, keys + first, (int)(end - first), &digits);
    hp_once(g) {
    }
    hp_for_each_nowait(g, bin, digits.passes * HPI_RADIX) {
        unsigned sum = 0;
        for (int copy = 0; copy < COPIES; copy++)
            sum += counts[bin * COPIES + copy];
        if (sum)
            hp_atomic_add(&board[HPI_COUNTS_AT + bin], (uint64_t)sum);
    }
}

#define VALUE uint32_t
#define VALUE_BYTES 0
#include "sort_pass.h"
#define VALUE uint32_t
#define VALUE_BYTES 4
#include "sort_pass.h"
#define VALUE uint64_t
#define VALUE_BYTES 8
#include "sort_pass.h"
#undef KEY
#undef KEY_SUFFIX
