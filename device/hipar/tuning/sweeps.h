/* What is tuned for a nest with an ordered axis on a GPU, for the runtime and for simt/ alike. The values follow from
 * the sizes of a cache line and of local memory, and are unmeasured. */
#ifndef HIPAR_TUNING_SWEEPS_H
#define HIPAR_TUNING_SWEEPS_H

enum {
    /* There are few lines beside cells, so a group is small, and compute units get equal numbers. It is one of AMD's
     * waves. */
    HPI_SWEEP_ITEMS = 64,
    /* The steps of a light body whose loads may overlap. */
    HPI_SWEEP_UNROLLED_STEPS = 4,

    /* Along x, a group takes this many lines, so that it can stage a whole cache line of each for several arrays. With
     * many arrays it stages less, down to one sector. */
    HPI_STAGED_LINES = 32,
    HPI_STAGED_ROW_BYTES = 128,
    HPI_LEAST_STAGED_ROW_BYTES = 32,
    HPI_STAGED_BYTES = 32 << 10,
    HPI_MOST_STAGED_STEPS = 64,
    /* The farthest from its own cell that a body may reach in an array that is staged. */
    HPI_MOST_STAGED_REACH = 8
};

#define HPI_LINES_OF_A_GROUP(axis) ((axis) == 0 ? (int)HPI_STAGED_LINES : (int)HPI_SWEEP_ITEMS)

#endif
