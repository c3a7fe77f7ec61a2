/* What the files that map a loop nest to a GPU's threads share. */
#ifndef HIPAR_LAUNCH_MAPPING_H
#define HIPAR_LAUNCH_MAPPING_H

#include "launch.h"

#include <hipar/tuning/gpu.h>

/* What a launch's range and arguments say. */
typedef struct hpi_survey {
    bool narrow;        /* indices, row numbers and pitches fit 32 bits */
    bool small;         /* so do whole offsets */
    bool aligned;       /* for vectors, at index zero */
    bool rows_in_phase; /* all rows of the first written array are aligned alike */
    bool is_one_run;    /* the rows that are written lie end to end, are not aligned, and take several groups */
    int64_t phase;      /* an x at which its first row is best aligned */
    int written_bytes;  /* of its elements */
    int arrays_read;
    int64_t cell_bytes; /* of the arrays that are read */
} hpi_survey;

static inline int64_t hpi_modulo(int64_t a, int64_t b)
{
    return (a % b + b) % b;
}

static inline bool hpi_wastes_little(int64_t count, int64_t padded)
{
    return padded - count <= count / HPI_WASTE_SHARE;
}

static inline int hpi_vector_cells(const hpi_loaded *kernel)
{
    return (int)kernel->traits >> HPI_VECTOR_CELLS_SHIFT;
}

/* Whether the range leaves enough threads, if each takes so many cells. */
static inline bool hpi_fills_device(const hpi_dispatch *dispatch, int64_t cells)
{
    return dispatch->results / cells >= (int64_t)dispatch->kernel->device->info.compute_units * HPI_LEAST_THREADS;
}

/* ---- survey.c ---- */

/* The bytes that one cell moves to and from memory, if the caches keep what its neighbours touch. `dispatch` may be
 * NULL. */
double hpi_cell_traffic(const hpi_loaded *kernel, const hpi_dispatch *dispatch);

hpi_survey hpi_survey_of(const hpi_dispatch *dispatch);

/* How many slabs a plane of so many cells is walked in, so that a few planes of a slab stay in the last cache. */
int64_t hpi_slabs_for(const hpi_dispatch *dispatch, const hpi_survey *found, int64_t nx, int64_t ny);

/* ---- cells.c and tiles.c. Each gives false if there are too many threads to number. `asked` is a group, or zeros. */

bool hpi_lay_out_cells(hpi_dispatch *dispatch, const hpi_survey *found, const int asked[3]);
bool hpi_lay_out_tiles(hpi_dispatch *dispatch, enum hpi_mapping mapping, const hpi_survey *found, const int asked[3]);

/* Whether most tiles are whole, and there are enough of them to fill the device. */
bool hpi_tiles_fill(const hpi_dispatch *dispatch, enum hpi_mapping mapping);

/* Whether every cell touches an array by its own index along an axis, and then the farthest that it goes past that. */
bool hpi_reaches_along(const hpi_loaded *kernel, const hpi_parameter *array, int axis, int *farthest);

#endif
