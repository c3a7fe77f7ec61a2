/* The kernels of sort.h for keys of type KEY, whose names end in KEY_SUFFIX. */
HP_FUNCTION KEY KEYED(in_order)(KEY key, const hpi_digits *digits)
{
    const KEY negative = (KEY)0 - (key >> (8 * sizeof key - 1));
    return (key ^ (negative & (KEY)digits->flipped_if_negative) ^ (KEY)digits->flipped) - (KEY)digits->least;
}

HP_FUNCTION unsigned KEYED(digit_in)(KEY ordered, const hpi_digits *digits, int pass)
{
    return (unsigned)(ordered >> digits->shifts[pass]) & digits->masks[pass] % HPI_RADIX;
}

HP_FUNCTION unsigned KEYED(digit_of)(KEY key, const hpi_digits *digits)
{
    return KEYED(digit_in)(KEYED(in_order)(key, digits), digits, 0);
}

/* The word after the counts tells of a key that is too large. */
HP_FUNCTION void KEYED(count_tile)(hp_group g, unsigned *counts, const KEY *keys, int count, const hpi_digits *digits)
{
    hp_private(g, KEY, ordered, HPI_COUNT_TILE);
    hp_for_each_upto_nowait(g, i, count, HPI_COUNT_TILE)
        hp_mine(ordered) = KEYED(in_order)(keys[i], digits);
    HP_UNROLL
    for (int pass = 0; pass < (int)sizeof(KEY); pass++)
        if (pass < digits->passes)
            hp_for_each_upto_nowait(g, i, count, HPI_COUNT_TILE)
                hp_atomic_add(&counts[(pass * HPI_RADIX + KEYED(digit_in)(hp_mine(ordered), digits, pass)) * COPIES +
                                      (unsigned)i % COPIES],
                              1u, HP_SCOPE_GROUP);
    hp_for_each_upto_nowait(g, i, count, HPI_COUNT_TILE)
        if (hp_mine(ordered) > (KEY)digits->most)
            hp_atomic_store(&counts[sizeof(KEY) * HPI_RADIX * COPIES], 1u, HP_SCOPE_GROUP);
}

HP_FUNCTION int64_t KEYED(as_signed)(KEY key)
{
    return sizeof key == 4 ? (int32_t)key : (int64_t)key;
}

HP_FUNCTION void KEYED(report_stray)(const KEY *keys, int64_t at, int64_t end, const hpi_digits *digits)
{
    HPI_NO_UNROLL
    while (at + 1 < end && KEYED(in_order)(keys[at], digits) <= (KEY)digits->most)
        at++;
    const KEY first_cell = keys[at] - KEYED(in_order)(keys[at], digits);
    hpi_raise_at("hp_cells_bin: an item's cell is before the first, or past the last one that the offsets have",
                 hpi_stray_of(KEYED(as_signed)(keys[at]), KEYED(as_signed)(first_cell), (int64_t)digits->most + 1, -1));
}

/* Each group takes an equal run of the tiles, which has fewer than 2^32 keys. */
HP_KERNEL(KEYED(hpi_count_digits), HP_GROUP(g, HPI_COUNT_ITEMS), HP_INOUT(uint64_t, board), HP_IN(KEY, keys),
          HP_VALUE(hpi_digits, digits))
{
    hp_local unsigned counts[sizeof(KEY) * HPI_RADIX * COPIES + 1];
    hp_for_each(g, i, sizeof counts / sizeof *counts)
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
    hp_once_nowait(g)
        if (counts[sizeof(KEY) * HPI_RADIX * COPIES])
            KEYED(report_stray)(keys, hp_group_id(g, 0) * share, end, &digits);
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
