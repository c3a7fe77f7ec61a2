/* What is tuned for GPUs, for the runtime and for simt/ alike. The check device follows it too. Measurements are from
 * an H100; AMD's cards take the same values, unmeasured. */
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
#define HPI_TILE_ROWS(way, dimensions, cells) ((dimensions) < 3 || (way) == HPI_BY_CELL || (cells) > 4 ? 1 : 2)
#define HPI_TILE_DEPTH(way, dimensions, cells) \
    ((dimensions) < 2 || (way) == HPI_BY_CELL      ? 1 \
     : (way) == HPI_BY_COLUMN && (dimensions) == 2 ? 8 \
     : (cells) > 8                                 ? 2 \
                                                   : 4)

/* A group's threads, and how many of them lie along x in a range of three axes or more. A row of a patch is at least
 * one of AMD's waves. */
#define HPI_TILE_ITEMS(way, dimensions) ((way) == HPI_BY_VECTOR && (dimensions) >= 3 ? 128 : 256)
#define HPI_TILE_WIDTH(way) ((way) == HPI_BY_CELL ? 256 : 64)

enum {
    /* Columns and vectors are built for a body of up to this `size`, and three axes of floats take vectors from this
     * many `loads` on; facts.h has both. */
    HPI_LIGHT_SIZE = 400,
    HPI_MANY_LOADS = 12,
    /* A body is light if one cell, and a column, take no more registers: half of a compute unit's threads then fit. */
    HPI_NVIDIA_LIGHT_REGISTERS = 64,
    /* On gfx90a and gfx942, five of a SIMD's eight waves then fit. */
    HPI_AMD_LIGHT_REGISTERS = 96,
    /* Vectors are compiled so that this many threads fit a compute unit. With fewer, a wide star takes half as long
       again. */
    HPI_VECTOR_RESIDENT_THREADS = 384,
    /* A range is worth tiles if it leaves this many threads for each compute unit, and rows of this many tiles. */
    HPI_LEAST_THREADS = 512,
    HPI_LEAST_ROW = 16,
    /* A cut vector holds up its wave, which matters little in a row of this many. */
    HPI_MANY_VECTORS = 512,
    /* A wave's row starts on a multiple of this many tiles, unless that or a patch idles more than one thread in so
       many. */
    HPI_ALIGNED_CELLS = 32,
    HPI_WASTE_SHARE = 8,
    /* A slab has from one to two times this of each plane that is read. Half of it costs 5%, and so do four times it.
     * An MI250X has 8 MiB of last cache, where an H100 has 50. */
    HPI_NVIDIA_SLAB_BYTES = 2 << 20,
    HPI_AMD_SLAB_BYTES = 512 << 10
};

/* A private variable that takes more of a thread than this would not stay in registers, so no phase unrolls for it. */
enum { HPI_MOST_UNROLLED_SLOTS = 64, HPI_MOST_PRIVATE_BYTES = 512 };

/* A product stages this many bytes of each row of A at a time, in up to three stages. That pays from this many elements
 * of C on. */
enum { HPI_STAGE_DEPTH_BYTES = 64, HPI_STAGING_BYTES = 40 << 10, HPI_LEAST_STAGED_CELLS = 48 * 48 };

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

#endif
