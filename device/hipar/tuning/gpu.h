/* What is tuned for GPUs, for the runtime and for simt/ alike. The check device follows it too. A value is for every
 * card, and was measured on an H100, unless it says otherwise. What differs between cards is in the table at the end.
 * AMD's values come from its documents and its compiler's output, and are unmeasured. */
#ifndef HIPAR_TUNING_GPU_H
#define HIPAR_TUNING_GPU_H

enum {
    /* The items of a group whose shape is left to the library: eight such groups fill a compute unit. */
    HPI_USUAL_ITEMS = 256,
    /* The same for ranges and segments, and for scans. They are in the signature, so every target has them. */
    HPI_FORM_ITEMS = 256,
    HPI_SCAN_ITEMS = 128,
    /* The elements that an item takes. With more, a map's groups spread over more memory at once, which is slower. */
    HPI_MAP_ROUNDS = 4,
    /* A reduction's workers, over the groups that are resident at once: the last round then leaves little idle. */
    HPI_WORKER_ROUNDS = 16,

    /* Segments and scans wait for memory, so those that fold at most 8 bytes trade registers for this many resident
     * groups. A scan's tile leaves room for no more. */
    HPI_SEGMENT_RESIDENT_GROUPS = 8,
    HPI_SCAN_RESIDENT_GROUPS = 6,
    /* The most owners that hp_for_spans lays end to end at a time, which takes 4 KiB of local memory. */
    HPI_MOST_OWNERS = 256,

    /* A cache line, which is what one prefetch brings, and the least that the cache writes back. */
    HPI_GPU_LINE_BYTES = 128,
    HPI_GPU_SECTOR_BYTES = 32
};

/* The elements that an item of a reduction takes, by the sizes of its inputs. Bytes need more, to keep as much in
 * flight. */
#define HPI_REDUCE_ROUNDS(sizes) ((sizes) == 1 ? 32 : (sizes) == 2 ? 16 : 8)

/* ---- Loop nests, measured on an H200 and an H100 ---- */

/* The cells of a thread's tile along y, and along z or the second of two axes; `cells` is a vector's. Two rows of four
 * were best or near it for stars and boxes alike. Deeper tiles are slower, since a cut one is walked cell by cell. */
#define HPI_TILE_ROWS(mapping, dimensions, cells) ((dimensions) < 3 || (mapping) == HPI_BY_CELL || (cells) > 4 ? 1 : 2)
#define HPI_TILE_DEPTH(mapping, dimensions, cells) \
    ((dimensions) < 2 || (mapping) == HPI_BY_CELL      ? 1 \
     : (mapping) == HPI_BY_COLUMN && (dimensions) == 2 ? 8 \
     : (cells) > 8                                     ? 2 \
                                                       : 4)

/* A group's threads, and how many of them lie along x where it is a rectangle. That is one of AMD's waves. With 128 or
 * 256, the corpus's cells take from 0.85 to 1.8 of the time on an H200. */
#define HPI_TILE_ITEMS(mapping, dimensions) ((mapping) == HPI_BY_VECTOR && (dimensions) >= 3 ? 128 : 256)
enum { HPI_TILE_WIDTH = 64 };

enum {
    /* Tiles are built for a body of up to this size, work and loads, as facts.h counts them. A box of 27 points is
     * within them, and a lattice Boltzmann step is not. A star of 49 points takes 0.7 of its cells' time in columns,
     * and 1.8 in vectors. Three axes of floats take vectors from so many loads on: a star of 25 points gains from them,
     * and one of 7 does not. */
    HPI_LIGHT_SIZE = 400,
    HPI_LIGHT_WORK = 1000,
    HPI_LIGHT_LOADS = 64,
    HPI_VECTOR_LOADS = 40,
    HPI_MANY_LOADS = 12,
    /* On an H200, columns take 0.45 to 0.95 of the cells' time up to two doubles a cell, and 0.9 to 1.5 past that. A
     * cell that loads this many times what it moves waits for the first cache, whatever it moves. */
    HPI_LITTLE_TRAFFIC = 18,
    HPI_MUCH_SHARING = 8,
    /* Up to this many loads, odd rows that lie end to end take 0.6 to 0.85 of their cells' time as stretches. */
    HPI_FEW_LOADS = 8,
    HPI_LEAST_STRETCH_CELLS = 32, /* for each of the threads that fill the device */
    /* A grid with more groups along y or z is launched in pieces. */
    HPI_MOST_GROUPS_DOWN = 65535,
    /* Vectors are compiled so that this many threads fit a compute unit. With fewer, a wide star takes half as long
       again. */
    HPI_VECTOR_RESIDENT_THREADS = 384,
    /* A range is worth tiles if it leaves this many threads for each compute unit, and rows of this many tiles. */
    HPI_LEAST_THREADS = 512,
    HPI_LEAST_ROW = 16,
    /* A cut vector holds up its wave, which matters little in a row of this many. */
    HPI_MANY_VECTORS = 512,
    HPI_SHORT_VECTOR = 4,
    /* A wave's row starts on a multiple of this many tiles, unless that or a rectangle idles more than one thread in so
       many. */
    HPI_ALIGNED_CELLS = 32,
    HPI_WASTE_SHARE = 8
};

/* The largest body, as facts.h counts it, that is compiled once more for whole groups, or for offsets of 32 bits. */
enum { HPI_TWICE_COMPILED_SIZE = 1000 };

/* A private variable that takes more of a thread than this would not stay in registers, so no phase unrolls for it. */
enum { HPI_MOST_UNROLLED_SLOTS = 64, HPI_MOST_PRIVATE_BYTES = 512 };

/* A product stages this many bytes of each row of A at a time, in rows that are padded by so many elements. That pays
 * from this many elements of C on. */
enum {
    HPI_STAGE_DEPTH_BYTES = 64,
    HPI_STAGE_PADDING = 4,
    HPI_MOST_STAGES = 3,
    HPI_STAGING_BYTES = 40 << 10,
    HPI_LEAST_STAGED_CELLS = 48 * 48
};

/* A selection's tile takes at most this much, and a thread has a batch of its elements' loads in flight. */
enum { HPI_SELECT_TILE_BYTES = 32 << 10 };
#define HPI_SELECT_ROUNDS(bytes) \
    ((bytes) <= 4 ? 32 : (bytes) <= 8 ? 16 : (bytes) <= 16 ? 8 : (bytes) <= 32 ? 4 : (bytes) <= 64 ? 2 : 1)
#define HPI_SELECT_BATCH(rounds) ((rounds) < 16 ? (rounds) : 16)

/* A group's copies of the arrays that a launch reduces into: six groups then fit a compute unit. With a copy for each
 * bank, no two lanes of a wave ever meet. */
enum { HPI_TALLY_LOCAL_BYTES = 33 << 10, HPI_TALLY_MOST_SHIFT = 5 };

/* A scan's tile takes 31 KiB. Each item folds a run of it, of odd length so that the runs start in different banks. */
#define HPI_SCAN_ROUNDS(bytes) ((bytes) <= 4 ? 61 : (int)(244 / ((bytes) + ((bytes) == 0)) - 1) | 1)

/* ---- The library's own kernels, measured on an H200 ---- */

/* The items of a sort's group, and the bytes of keys that each takes, by whether there are values. */
#define HPI_SORT_ITEMS(values) ((values) ? 512 : 256)
#define HPI_SORT_ITEM_BYTES(values) ((values) ? 64 : 80)

enum {
    /* The earlier tiles whose counts a sort reads at once, since each read is a long wait. */
    HPI_SORT_LOOK = 4,
    /* Tiles start in order, so one can fetch the keys this far on for another that is about to. */
    HPI_SORT_AHEAD_BYTES = 4 << 20,
    /* Counting a sort's digits: a group's items and keys, and the groups for each compute unit. There is a copy of the
     * counts for each key in so many bytes, so that neighbouring items seldom meet. */
    HPI_COUNT_ITEMS = 512,
    HPI_COUNT_TILE = 8 * HPI_COUNT_ITEMS,
    HPI_COUNT_GROUPS = 4,
    HPI_COUNT_COPY_BYTES = 32,

    HPI_GHOST_ITEMS = 256,
    HPI_DRAW_BLOCKS = 1024 /* of random numbers, for each group */
};

/* ---- By card ---- */

enum {
    /* NVIDIA's H100 and H200.
     * - A body is light if one cell, and a column, take no more registers: half of a compute unit's threads then fit.
     * - A slab has from one to two times this of each plane that is read. Half of it costs 5%, and so do four times it.
     */
    HPI_NVIDIA_LIGHT_REGISTERS = 64,
    HPI_NVIDIA_SLAB_BYTES = 2 << 20,

    /* AMD's gfx90a and gfx942.
     * - Five of a SIMD's eight waves fit.
     * - An MI250X has 8 MiB of last cache, where an H100 has 50.
     * - With no matrix unit, clang loads the factors of every unrolled step of a product first, and runs out of
     * registers. */
    HPI_AMD_LIGHT_REGISTERS = 96,
    HPI_AMD_SLAB_BYTES = 512 << 10,
    HPI_AMD_UNROLLED_STEPS = 2
};

/* A sort's groups on one compute unit. AMD's local memory holds fewer, so there a bound would only spill. */
#ifdef __AMDGCN__
#define HPI_SORT_RESIDENT(values) 1
#else
#define HPI_SORT_RESIDENT(values) ((values) ? 2 : 4)
#endif

#endif
