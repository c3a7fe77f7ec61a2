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
    HPI_REDUCE_ROUNDS = 8,
    /* A reduction's workers, over the groups that are resident at once: the last round then leaves little idle. */
    HPI_WORKER_ROUNDS = 16,

    /* Segments and scans wait for memory, so those that fold at most 4 bytes, or 8, trade registers for this many
     * resident groups. A scan's tile leaves room for only the second number. */
    HPI_NARROW_RESIDENT_GROUPS = 8,
    HPI_WIDE_RESIDENT_GROUPS = 6,
    /* The most owners that hp_for_spans lays end to end at a time, which takes 4 KiB of local memory. */
    HPI_MOST_OWNERS = 256,

    /* A cache line, which is what one prefetch brings. */
    HPI_GPU_LINE_BYTES = 128
};

/* A scan's tile takes 31 KiB. Each item folds a run of it, of odd length so that the runs start in different banks. */
#define HPI_SCAN_ROUNDS(bytes) ((bytes) <= 4 ? 61 : (int)(244 / ((bytes) + ((bytes) == 0)) - 1) | 1)

#endif
