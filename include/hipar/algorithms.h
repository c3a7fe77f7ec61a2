/* Sorting, binning and random numbers, over whole buffers or views that have a type and no gaps.
 *
 * Each call submits launches, and can be recorded. It waits only to free more memory than hipar keeps: see `spare`. One
 * that is refused, or finds no memory, changes no buffer and leaves no step. An element's index counts on from its
 * buffer's first index along x. Selection, and reduction into an array, are forms of the kernel language. */
#ifndef HIPAR_ALGORITHMS_H
#define HIPAR_ALGORITHMS_H

#include <hipar/buffer.h>

enum hp_sort_flag {
    HP_SORT_DESCENDING = 1,
    HP_SORT_GIVE_ORDER =
        2 /* `values`, of 32- or 64-bit integers, is not read, and gets each key's former index in `keys` */
};

typedef struct hp_sort_options {
    size_t size;
    unsigned flags;      /* hp_sort_flag */
    int first_bit, bits; /* only these of an integer key count; zero bits means all from the first on */
    /** A call needs about as much memory again as it sorts. Past HP_KEPT_BYTES, it must allocate that and wait to free
     *  it. With `spare`, it keeps that memory in `*spare` instead, which starts as NULL, and which the caller
     *  destroys. */
    hp_buffer **spare;
} hp_sort_options;

/** Sorts reals, or 32- or 64-bit integers, in place, and keeps equal keys in their order. Reals rise as IEEE 754's
 * total order has them: NaNs whose sign is set, the numbers with -0 before 0, and the other NaNs. Unless `values` is
 * NULL, it has as many elements, of any type, which move with their keys. */
HP_API hp_status hp_keys_sort(hp_queue *queue, hp_buffer *keys, hp_buffer *values, const hp_sort_options *options);

/** From each item's cell in `cells`, makes `order`: the items by cell, and within a cell by index. Cell c has those
 *  from offsets[c] to offsets[c + 1] - 1, so `offsets` has one more element than there are cells, and suits
 *  hp_segments. An item is an index of `cells`, a cell one of `offsets`, and an offset one of `order`. All three hold
 * signed integers of 32 or 64 bits; the outputs' are alike. A cell out of range is a fault, which the next wait
 * reports. Of the options, only `spare` applies. */
HP_API hp_status hp_cells_bin(hp_queue *queue, hp_buffer *offsets, hp_buffer *order, hp_buffer *cells,
                              const hp_sort_options *options);

/** A uniform integer has every bit random, and a uniform real is from 0 to below 1. Only a real can be normal. */
typedef enum hp_distribution { HP_RANDOM_UNIFORM = 1, HP_RANDOM_NORMAL = 2 } hp_distribution;

/** Fills a buffer of reals, or of 32- or 64-bit integers, with what <hipar/shared.h> draws from a stream, one after
 * another, leaving out the first `skipped` draws. So a rank fills its part of a longer array by skipping the parts
 * before it. The buffer's origin plays no part. A sixteen-bit real is the float's draw, rounded; a uniform one stays
 * below 1. */
HP_API hp_status hp_random_fill(hp_queue *queue, hp_buffer *buffer, hp_distribution distribution, uint64_t seed,
                                uint64_t stream, uint64_t skipped);

#endif
