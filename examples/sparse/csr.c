#include "csr.h"

static csr csr_allocate(int rows, int cols, int entries)
{
    return (csr){.rows = rows,
                 .cols = cols,
                 .entries = entries,
                 .offsets = allocate((size_t)rows + 1, sizeof(int)),
                 .columns = allocate(entries, sizeof(int)),
                 .values = allocate(entries, sizeof(double))};
}

csr csr_from_entries(int rows, int cols, const entry *entries, int count)
{
    /* Each offset first marks its row's end, and moves to the start as the row fills. */
    const csr matrix = csr_allocate(rows, cols, count);
    for (int i = 0; i < count; i++)
        matrix.offsets[entries[i].row]++;
    for (int row = 0; row < rows; row++)
        matrix.offsets[row + 1] += matrix.offsets[row];
    for (int i = count - 1; i >= 0; i--) {
        const int k = --matrix.offsets[entries[i].row];
        matrix.columns[k] = entries[i].column;
        matrix.values[k] = entries[i].value;
    }
    return matrix;
}

csr csr_power_law(int rows)
{
    int *lengths = allocate(rows, sizeof *lengths), entries = 0;
    for (int rank = 0; rank < rows; rank++) {
        const int length = rows / 10 * 9 / (rank + 4), other = random_below(rank + 1);
        lengths[rank] = lengths[other];
        lengths[other] = length;
        entries += length;
    }

    const csr matrix = csr_allocate(rows, rows, entries);
    for (int row = 0; row < rows; row++)
        matrix.offsets[row + 1] = matrix.offsets[row] + lengths[row];
    for (int k = 0; k < entries; k++) {
        matrix.columns[k] = random_below(rows);
        matrix.values[k] = random_real();
    }
    free(lengths);
    return matrix;
}

csr csr_laplacian(int side)
{
    const int n = side * side;
    entry *entries = allocate(n, 5 * sizeof *entries);
    int count = 0;
    for (int i = 0; i < n; i++) {
        entries[count++] = (entry){i, i, 4};
        if (i % side > 0) {
            entries[count++] = (entry){i, i - 1, -1};
            entries[count++] = (entry){i - 1, i, -1};
        }
        if (i >= side) {
            entries[count++] = (entry){i, i - side, -1};
            entries[count++] = (entry){i - side, i, -1};
        }
    }
    const csr matrix = csr_from_entries(n, n, entries, count);
    free(entries);
    return matrix;
}

void csr_free(csr *matrix)
{
    free(matrix->values);
    free(matrix->columns);
    free(matrix->offsets);
}

void csr_multiply(const csr *matrix, const double *x, double *y)
{
    for (int row = 0; row < matrix->rows; row++) {
        y[row] = 0;
        for (int k = matrix->offsets[row]; k < matrix->offsets[row + 1]; k++)
            y[row] += matrix->values[k] * x[matrix->columns[k]];
    }
}

device_csr csr_upload(hp_queue *queue, const csr *matrix, unsigned flags)
{
    device_csr copy = {.offsets = new_buffer(queue, (matrix->rows + 1) * sizeof(int), matrix->offsets),
                       .columns = new_buffer(queue, matrix->entries * sizeof(int), matrix->columns),
                       .values = new_buffer(queue, matrix->entries * sizeof(double), matrix->values)};
    const hp_segments_description rows = {.size = sizeof rows,
                                          .index_bytes = sizeof(int),
                                          .count = matrix->rows,
                                          .entries = matrix->entries,
                                          .offsets = copy.offsets,
                                          .flags = flags};
    MUST(hp_segments_create(queue, &rows, &copy.rows));
    return copy;
}

void device_csr_destroy(device_csr *matrix)
{
    hp_segments_destroy(matrix->rows);
    hp_buffer_destroy(matrix->values);
    hp_buffer_destroy(matrix->columns);
    hp_buffer_destroy(matrix->offsets);
}
