/* Sparse matrices in compressed rows, on the host and on a device. */
#ifndef CSR_H
#define CSR_H

#include "example.h"

/** Row r has the entries from offsets[r] to offsets[r + 1] - 1, in no order. Entries at one place add up. */
typedef struct csr {
    int rows, cols, entries;
    int *offsets, *columns;
    double *values;
} csr;

typedef struct entry {
    int row, column;
    double value;
} entry;

/** Each of these gives a matrix for csr_free(). */
csr csr_from_entries(int rows, int cols, const entry *entries, int count);
/** Square, with a few huge rows, many short ones and some empty ones, shuffled. */
csr csr_power_law(int rows);
/** The 5-point Laplacian on a square grid, which is symmetric and positive definite. */
csr csr_laplacian(int side);

void csr_free(csr *matrix);

/** y = A x, on the host. */
void csr_multiply(const csr *matrix, const double *x, double *y);

typedef struct device_csr {
    hp_buffer *offsets, *columns, *values;
    hp_segments *rows;
} device_csr;

/** `flags` are those of hp_segments_description. */
device_csr csr_upload(hp_queue *queue, const csr *matrix, unsigned flags);
void device_csr_destroy(device_csr *matrix);

#endif
