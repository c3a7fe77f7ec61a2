/* The kernels of a radix sort; sort.h has the idea. */
#include "sort.h"
#include "words.h"

#define KEYED(name) HPI_JOIN(name, KEY_SUFFIX)
/* Of the counts, so that neighbouring items seldom meet. */
#define COPIES (32 / (int)sizeof(KEY))
#define TAG_UNIT ((uint64_t)1 << 56)

/* The keys of one value in the tiles before `tile`. Several rows are read at once, since each read is a long wait. */
HP_FUNCTION uint64_t look_back(const uint64_t *column, int64_t tile, uint64_t own_tag)
{
    uint64_t before = 0;
    for (;; tile -= HPI_SORT_LOOK) {
        uint64_t words[HPI_SORT_LOOK];
        HP_UNROLL
        for (int i = 0; i < HPI_SORT_LOOK; i++)
            words[i] = hp_atomic_load(&column[hp_max(tile - 1 - i, 0) * HPI_RADIX]);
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

/* Gives what turns a place in the ordered tile into one in the output. The first tile's totals start from the counts.
 */
HP_FUNCTION void find_shifts(hp_group g, int64_t *shifts, const int *starts, uint64_t *board, int64_t tile, int pass)
{
    const uint64_t own_tag = (uint64_t)(2 * pass + 1) * TAG_UNIT;
    if (tile == 0) {
        hp_for_each(g, bin, HPI_RADIX)
            shifts[bin] = (int64_t)board[HPI_COUNTS_AT + pass * HPI_RADIX + bin];
        hp_scan_exclusive(g, hp_sum, shifts, HPI_RADIX);
    }
    hp_for_each(g, bin, HPI_RADIX) {
        uint64_t *const column = board + HPI_TILES_AT + bin;
        const uint64_t own = (uint64_t)(starts[bin + 1] - starts[bin]);
        if (tile > 0)
            hp_atomic_store(&column[tile * HPI_RADIX], own_tag + own);
        const uint64_t before = tile > 0 ? look_back(column, tile, own_tag) : (uint64_t)shifts[bin];
        hp_atomic_store(&column[tile * HPI_RADIX], own_tag + TAG_UNIT + before + own);
        shifts[bin] = (int64_t)before - starts[bin];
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

/* Over the words of all the values. */
HP_KERNEL(hpi_gather_values, HP_RANGE(i), HP_OUT(char, to), HP_IN(char, from), HP_IN(char, order),
          HP_VALUE(int, index_bytes), HP_VALUE(int, word_bytes), HP_VALUE(int64_t, words))
{
    const int64_t source = index_at(order, index_bytes, i / words) * words + i % words;
    hpi_move_words(word_bytes, to + i * word_bytes, 0, from + source * word_bytes, 0, 1, 0);
}

/* Whatever the sorted cells hold, the offsets lie from 0 to `count`. */
HP_KERNEL(hpi_find_offsets, HP_RANGE(cell), HP_OUT(char, offsets), HP_VALUE(int, index_bytes), HP_IN(char, cells),
          HP_VALUE(int, cell_bytes), HP_VALUE(int64_t, count))
{
    int64_t low = 0;
    for (int64_t high = count; low < high;) {
        const int64_t middle = (low + high) >> 1;
        if (index_at(cells, cell_bytes, middle) < cell)
            low = middle + 1;
        else
            high = middle;
    }
    hpi_set_words(index_bytes, offsets + cell * index_bytes, 0, 1, (uint64_t)low);
}
