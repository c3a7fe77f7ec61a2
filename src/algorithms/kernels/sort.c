/* The kernels of a radix sort; sort.h has the idea. */
#include "sort.h"
#include "words.h"

#define KEYED(name) HPI_JOIN(name, KEY_SUFFIX)
#define COPIES (HPI_COUNT_COPY_BYTES / (int)sizeof(KEY))
static_assert((int)HPI_SORT_LOOK <= HPI_MOST_DIGITS + 1, "a look back stays on the board");
#define TAG_UNIT ((uint64_t)1 << 56)

/* The keys of one value in the tiles before `tile`. Several rows are read at once, since each read is a long wait.
 * Those before the first are of the counts, and are never used. */
HP_FUNCTION uint64_t look_back(const uint64_t *column, int64_t tile, uint64_t own_tag)
{
    uint64_t before = 0;
    for (;; tile -= HPI_SORT_LOOK) {
        uint64_t words[HPI_SORT_LOOK];
        HP_UNROLL
        for (int i = 0; i < HPI_SORT_LOOK; i++)
            words[i] = hp_atomic_load(&column[(tile - 1 - i) * HPI_RADIX]);
        HP_UNROLL
        for (int i = 0; i < HPI_SORT_LOOK; i++) {
            const uint64_t word =
                words[i] >= own_tag ? words[i] : hp_atomic_await(&column[(tile - 1 - i) * HPI_RADIX], own_tag);
            before += word % TAG_UNIT;
            if (word >= own_tag + TAG_UNIT)
                return before;
        }
    }
}

/* Where each digit's keys start in the ordered tile, and what turns a place there into one in the output. */
typedef struct places {
    int starts[HPI_RADIX + 1];
    int64_t shifts[HPI_RADIX];
} places;

HP_FUNCTION uint64_t tag_of(int pass)
{
    return (uint64_t)(2 * pass + 1) * TAG_UNIT;
}

/* As early as can be, since later tiles wait for it. The first tile's totals start from the counts. */
HP_FUNCTION void publish_counts(hp_group g, places *known, uint64_t *board, int64_t tile, int pass)
{
    if (tile == 0) {
        hp_for_each(g, bin, HPI_RADIX)
            known->shifts[bin] = (int64_t)board[HPI_COUNTS_AT + pass * HPI_RADIX + bin];
        hp_scan_exclusive(g, hp_sum, known->shifts, HPI_RADIX);
    } else {
        hp_for_each_nowait(g, bin, HPI_RADIX)
            hp_atomic_store(&board[HPI_TILES_AT + tile * HPI_RADIX + bin],
                            tag_of(pass) + (uint64_t)(known->starts[bin + 1] - known->starts[bin]));
    }
}

HP_FUNCTION void find_shifts(hp_group g, places *known, uint64_t *board, int64_t tile, int pass)
{
    hp_for_each(g, bin, HPI_RADIX) {
        uint64_t *const column = board + HPI_TILES_AT + bin;
        const uint64_t own = (uint64_t)(known->starts[bin + 1] - known->starts[bin]);
        const uint64_t before = tile > 0 ? look_back(column, tile, tag_of(pass)) : (uint64_t)known->shifts[bin];
        hp_atomic_store(&column[tile * HPI_RADIX], tag_of(pass) + TAG_UNIT + before + own);
        known->shifts[bin] = (int64_t)before - known->starts[bin];
    }
}

#define KEY uint32_t
#define KEY_SUFFIX _4
#include "sort_key.h"
#define KEY uint64_t
#define KEY_SUFFIX _8
#include "sort_key.h"

HP_FUNCTION int64_t index_at(const char *indices, int bytes, int64_t i)
{
    return bytes == 8 ? ((const int64_t *)indices)[i] : ((const uint32_t *)indices)[i];
}

HP_KERNEL(hpi_resize_keys, HP_RANGE(i), HP_OUT(char, to), HP_IN(char, from), HP_VALUE(bool, widens))
{
    if (widens)
        ((uint32_t *)to)[i] = (uint32_t)((const uint16_t *)from)[i] << 16;
    else
        ((uint16_t *)to)[i] = (uint16_t)(((const uint32_t *)from)[i] >> 16);
}

/* Over the words of all the values. */
HP_KERNEL(hpi_gather_values, HP_RANGE(i), HP_OUT(char, to), HP_IN(char, from), HP_IN(char, order),
          HP_VALUE(int, index_bytes), HP_VALUE(int, word_bytes), HP_VALUE(int64_t, words))
{
    const int64_t source = index_at(order, index_bytes, i / words) * words + i % words;
    hpi_move_words(word_bytes, to + i * word_bytes, 0, from + source * word_bytes, 0, 1, 0);
}

/* Whatever the sorted cells hold, the offsets lie from `first_place` to `count` past it. */
HP_KERNEL(hpi_find_offsets, HP_RANGE(cell), HP_OUT(char, offsets), HP_VALUE(int, index_bytes), HP_IN(char, cells),
          HP_VALUE(int, cell_bytes), HP_VALUE(int64_t, count), HP_VALUE(uint64_t, first_cell),
          HP_VALUE(uint64_t, first_place))
{
    const uint64_t all_bits = cell_bytes == 8 ? UINT64_MAX : UINT32_MAX;
    int64_t low = 0;
    for (int64_t high = count; low < high;) {
        const int64_t middle = (low + high) >> 1;
        if ((((uint64_t)index_at(cells, cell_bytes, middle) - first_cell) & all_bits) < (uint64_t)cell)
            low = middle + 1;
        else
            high = middle;
    }
    hpi_set_words(index_bytes, offsets + cell * index_bytes, 0, 1, first_place + (uint64_t)low);
}
