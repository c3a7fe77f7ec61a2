/* What is tuned for CPUs, for the runtime and for cpu/ alike. None of it depends on the number of threads, so neither
 * does a sum. Measurements are from x86-64 with AVX2 and AVX-512, and gcc 12. */
#ifndef HIPAR_TUNING_CPU_H
#define HIPAR_TUNING_CPU_H

enum {
    /* The most workers of a reduction or scan: several for each thread of a large node, and few enough that one thread
     * soon folds their partials. */
    HPI_CPU_WORKERS = 1024,
    /* The same for segments, which threads take unevenly. Each costs a binary search. */
    HPI_CPU_SEGMENT_WORKERS = 2048,
    /* A small range still gets this many groups, so that it reaches the threads of a socket. */
    HPI_CPU_SPREAD = 64,
    /* A nest is cut into about this many pieces if its cells do equal work, and into this many if they may not. Pieces
     * are shorter than a vector only while there would be fewer than the second of each pair. */
    HPI_CPU_EVEN_PIECES = 256,
    HPI_CPU_FEW_EVEN_PIECES = 64,
    HPI_CPU_UNEVEN_PIECES = 16384,
    HPI_CPU_FEW_UNEVEN_PIECES = 1024,
    HPI_CPU_VECTOR_CELLS = 16,
    HPI_CPU_LONGEST_PIECE = 1024,
    /* The operations that hide the start of a piece, and of a reduction's worker. */
    HPI_CPU_PIECE_WORK = 8192,
    HPI_CPU_WORKER_WORK = 65536,
    /* Up to this many operations, a cell takes about as long whichever way it branches. */
    HPI_CPU_LIGHT_WORK = 100,

    /* Of uneven work, a thread first takes this part of its share, and then portions that last about this long. */
    HPI_CPU_FIRST_PORTIONS = 32,
    HPI_CPU_PORTION_NANOSECONDS = 20000,
    /* Before it takes another's work, a thread waits this long, and this part of the time that its own took. */
    HPI_CPU_PATIENT_NANOSECONDS = 10000,
    HPI_CPU_PATIENT_SHARE = 8,
    /* The most threads whose slots a caller's stack is asked to hold. */
    HPI_CPU_MOST_BALANCED = 1024,

    /* The shortest stretch of segments. Threads own runs of workers, so few entries must still reach them all. */
    HPI_CPU_LEAST_STRETCH = 64,

    /* The strands of a reduction that run side by side: four AVX2 vectors of floats, which hide an addition's latency.
     */
    HPI_STRANDS = 32,
    /* A group's sum that rounds gets as many strands as a GPU's group has threads, and so is as accurate. */
    HPI_MOST_STRANDS = 256,
    /* A strand takes this many terms before it is gathered, which keeps five digits in a float sum of 2^28. */
    HPI_MOST_TERMS = 256,
    /* From this length on, a segment's entries go to this many strands, whose folds do not wait for each other. */
    HPI_LONG_ROW = 32,
    HPI_ROW_STRANDS = 4,

    /* A slab's share of one plane of what a nest reads, so that nine planes fit a core's second cache. With 16 threads,
     * a wide star takes half as long again in whole planes. */
    HPI_CPU_SLAB_BYTES = 128 << 10,
    HPI_CPU_LEAST_SLAB_ROWS = 16,
    /* Along an ordered x, this many lines go in step, which hides a division's latency. */
    HPI_CPU_LINES_IN_STEP = 4,
    /* The widest border, given as a constant, whose test costs nothing. An aligned row is aligned there too. */
    HPI_INNER_X = 8,
    /* A shorter row is quicker as one loop with masks than as a border, an interior and their remainders. */
    HPI_CPU_SPLIT_ROW = 160,

    /* The most that a thread's copies of the arrays of a reduction take, and that all threads' do. */
    HPI_CPU_COPY_BYTES = 32 << 20,
    HPI_CPU_COPIES_BYTES = 512 << 20,

    /* A CPU clears and folds about this many cells of a copy in the time of one atomic. Copies lie this far apart, so
     * that no prefetcher takes another thread's lines. */
    HPI_CPU_CELLS_FOR_AN_ATOMIC = 16,
    HPI_CPU_APART_BYTES = 256,

    /* A sort's tile, which is larger than a GPU's, for longer runs of each digit. */
    HPI_CPU_SORT_TILE_BYTES = 128 << 10,

    /* The ghost cells, and the words of a message, that one item moves. One thread fills this few ghosts sooner than it
     * wakes the others. */
    HPI_CPU_GHOST_RUN = 256,
    HPI_CPU_MESSAGE_RUN = 32,
    HPI_CPU_FEW_GHOSTS = 1024,

    /* A product takes this much of B's rows at a time, as two vectors, and keeps the sums of this many rows of C. */
    HPI_PANEL_BYTES = 64,
    HPI_PANEL_DEPTH = 128,
    HPI_PANEL_ROWS = 4,

    /* A cache line, which is what one prefetch brings. */
    HPI_CPU_LINE_BYTES = 64
};

#endif
