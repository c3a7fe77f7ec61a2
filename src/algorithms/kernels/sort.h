/* A radix sort, from the lowest digit up. One launch counts every digit's values, and then each digit takes one more.
 *
 * In that, groups take tiles in ticket order. Each orders its tile in local memory, publishes how many keys it has of
 * each value, and adds up its predecessors' counts until it meets a running total. That says where its keys go.
 * Invariant: a group waits only for lower tickets, whose groups are already running. A word of the board carries its
 * pass in its top bits, so an earlier pass's word reads as not yet published, and the board is cleared only once. */
#ifndef HIPAR_ALGORITHMS_SORT_H
#define HIPAR_ALGORITHMS_SORT_H

#include <hipar/shared.h>
#include <hipar/tuning/cpu.h>
#include <hipar/tuning/gpu.h>

/* The board has a ticket for each pass, the counts of each pass, and then a row for each tile. */
enum {
    HPI_RADIX = 256,
    HPI_MOST_DIGITS = 8,
    HPI_COUNTS_AT = 16,
    HPI_TILES_AT = HPI_COUNTS_AT + HPI_MOST_DIGITS * HPI_RADIX
};

/* The keys of a tile, by the bytes of a value, and of the wider of that and a key. */
#define HPI_SORT_TILE(on_gpu, widest, values) \
    (((on_gpu) ? HPI_SORT_ITEMS(values) * HPI_SORT_ITEM_BYTES(values) : (int)HPI_CPU_SORT_TILE_BYTES) / (int)(widest))

/* A key's order is that of its bits once `flipped` are changed, and if its top bit is set `flipped_if_negative` too,
 * less `least`. */
typedef struct hpi_digits {
    int64_t count;
    int64_t ahead;       /* a tile asks the cache for the keys this far on, unless that is zero */
    int64_t first_index; /* of the keys */
    uint64_t flipped, flipped_if_negative, least;
    uint64_t most; /* a key that is larger after those changes is a fault */
    int passes, pass;
    int shifts[HPI_MOST_DIGITS];
    unsigned masks[HPI_MOST_DIGITS];
} hpi_digits;

/* Their names end in the bytes of a key, and of a value. With no values to read, a pass takes the keys' indices. */
HP_DECLARE_KERNEL(hpi_count_digits_4);
HP_DECLARE_KERNEL(hpi_count_digits_8);
HP_DECLARE_KERNEL(hpi_sort_digit_4_0);
HP_DECLARE_KERNEL(hpi_sort_digit_4_4);
HP_DECLARE_KERNEL(hpi_sort_digit_4_8);
HP_DECLARE_KERNEL(hpi_sort_digit_8_0);
HP_DECLARE_KERNEL(hpi_sort_digit_8_4);
HP_DECLARE_KERNEL(hpi_sort_digit_8_8);

HP_DECLARE_KERNEL(hpi_resize_keys, HP_RANGE(i), HP_OUT(char, to), HP_IN(char, from), HP_VALUE(bool, widens));
HP_DECLARE_KERNEL(hpi_gather_values, HP_RANGE(i), HP_OUT(char, to), HP_IN(char, from), HP_IN(char, order),
                  HP_VALUE(int, index_bytes), HP_VALUE(int, word_bytes), HP_VALUE(int64_t, words));
HP_DECLARE_KERNEL(hpi_find_offsets, HP_RANGE(cell), HP_OUT(char, offsets), HP_VALUE(int, index_bytes),
                  HP_IN(char, cells), HP_VALUE(int, cell_bytes), HP_VALUE(int64_t, count),
                  HP_VALUE(uint64_t, first_cell), HP_VALUE(uint64_t, first_place));

#endif
