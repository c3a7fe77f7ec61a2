/* The protocol between the passes of a launch, for the runtime that plans them and the drivers that run them. Like
 * abi.h it is private, and stored modules depend on it.
 *
 * A launch is one or more passes: runs of the same entry point, in order, that differ in their kind and their grid.
 * They talk through scratch memory, in which each worker has a partial result. Workers share out the work by a fixed
 * rule, so results repeat as long as their number depends only on the device, the kernel and the range.
 *
 * In NVIDIA code for sm_90 and later, a pass waits for the one before it, and only then lets the next one start. So
 * it may be started early, and read what all but the one before it wrote. */
#ifndef HIPAR_PASSES_H
#define HIPAR_PASSES_H

#include <hipar/abi.h>

enum hpi_pass_kind {
    HPI_PASS_RUN = 0,
    HPI_PASS_FINISH = 1,
    HPI_PASS_LINK = 2,
    HPI_PASS_MEASURE = 3,
    HPI_PASS_CUT = 4,
    HPI_PASS_WHOLE = 5
};
enum { HPI_MAX_PASSES = 5 };

/* Each protocol lists pass(kind, groups) in order. The groups are those of the range, one for each of the WORKERS or
 * the segments' SHARES, ONE alone, or enough for a thread each for the TIDYING of every worker and one more. A pass
 * with no groups is left out. */

/* The body runs, and that is all. */
#define HPI_PLAIN_PASSES(pass) pass(RUN, RANGE)

/* Each worker leaves its partial, and one group folds them. An empty range has no workers, and still finishes. */
#define HPI_REDUCTION_PASSES(pass) pass(RUN, WORKERS) pass(FINISH, ONE)

/* Where a GPU has few workers, the last to leave its partial folds them all, in the same order. */
#define HPI_SMALL_REDUCTION_PASSES(pass) pass(WHOLE, WORKERS)

/* On a CPU, a launch that reduces into arrays also has each worker fold its slice of all the copies. */
#define HPI_CPU_TALLY_PASSES(pass) pass(RUN, WORKERS) pass(LINK, WORKERS) pass(FINISH, ONE)

/* Each worker stores its own running folds, and leaves its total. Linking turns each total into the fold of those
 * before it, which the last pass folds into the worker's results. */
#define HPI_CPU_SCAN_PASSES(pass) pass(RUN, WORKERS) pass(LINK, ONE) pass(FINISH, WORKERS)

/* A worker for each tile, and scratch that starts as zeros. A selection has this on a CPU too, and at least one tile.
 */
#define HPI_GPU_SCAN_PASSES(pass) pass(RUN, WORKERS)

/* Segments take up to four of these. Unless they are plain CSR, their running lengths are found within each share and
 * then across the shares. Unless a partition is kept, it is cut. The body runs. If it reduces, the segments that
 * several workers shared are closed. */
#define HPI_MEASURING_PASSES(pass) pass(MEASURE, SHARES) pass(LINK, SHARES)
#define HPI_CUTTING_PASSES(pass) pass(CUT, TIDYING)
#define HPI_SEGMENT_PASSES(pass) pass(RUN, WORKERS)
#define HPI_CLOSING_PASSES(pass) pass(FINISH, TIDYING)

/* ---- The queue's scratch ---- */

/* A reduction has a partial for each worker. Segments have two: the fold of the row that it leaves open, and after all
 * of those, its head, the fold of a row that an earlier worker began. */
#define HPI_REDUCTION_BYTES(partial_bytes) (partial_bytes)
#define HPI_SEGMENT_BYTES(partial_bytes) (2 * (partial_bytes))
#define HPI_FIRST_HEAD(workers) (workers)

/* A GPU's scan has the next ticket, and from HPI_SCAN_BOARD_AT a word of 8 bytes for each 4 of each tile's total. */
enum { HPI_SCAN_BOARD_AT = 16 };
#define HPI_SCAN_WORDS(partial_bytes) (((partial_bytes) + 3) / 4)
#define HPI_SCAN_BYTES(partial_bytes) (8 * HPI_SCAN_WORDS(partial_bytes))

/* ---- The segments' own scratch ---- */

/* `cuts` holds the row in which each worker starts, and the last one stops; the line's length; and a stretch's. */
#define HPI_LINE_LENGTH_AT(workers) ((workers) + 1)
#define HPI_STRETCH_LENGTH_AT(workers) ((workers) + 2)
#define HPI_CUT_COUNT(workers) ((workers) + 3)

/* `offsets` holds a running length for each row and for the end, and then each share's sum. */
#define HPI_SHARE_SUMS_AT(rows) ((rows) + 1)
#define HPI_OFFSET_COUNT(rows) (HPI_SHARE_SUMS_AT(rows) + HPI_SEGMENT_SHARES)

#endif
