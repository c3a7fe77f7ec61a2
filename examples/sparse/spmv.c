/* spmv [FILE.mtx]: a sparse matrix times a vector, with one item a row and with the balanced loop. With no file it
 * makes a matrix whose row lengths follow a power law. */
#include "matrix_market.h"

#include <float.h>
#include <math.h>

HP_DECLARE_KERNEL(spmv_balanced);
HP_DECLARE_KERNEL(spmv_by_row);

/* Whether y is A x, within the rounding that another order of addition allows. No x is larger than one. */
static bool is_product(const csr *a, const double *x, const double *y)
{
    double *expected = allocate(a->rows, sizeof *expected);
    csr_multiply(a, x, expected);
    bool right = true;
    for (int row = 0; row < a->rows; row++) {
        double rounding = 0;
        for (int k = a->offsets[row]; k < a->offsets[row + 1]; k++)
            rounding += 2 * DBL_EPSILON * fabs(a->values[k]) + DBL_TRUE_MIN;
        const int length = a->offsets[row + 1] - a->offsets[row];
        right &= y[row] == expected[row] || fabs(y[row] - expected[row]) <= length * rounding;
    }
    free(expected);
    return right;
}

int main(int argc, char **argv)
{
    if (argc > 2)
        fail("usage: %s [FILE.mtx]", argv[0]);
    hp_queue *queue = open_queue();
    csr matrix = argc > 1 ? matrix_market_load(argv[1]) : csr_power_law(size_for(queue, 2000, 300000, 1000000));
    device_csr a = csr_upload(queue, &matrix, 0);
    const hp_range rows = hp_segments_range(a.rows);

    double *host_x = allocate(matrix.cols, sizeof(double)), *host_y = allocate(matrix.rows, sizeof(double));
    for (int i = 0; i < matrix.cols; i++)
        host_x[i] = 1;
    hp_buffer *x = new_buffer(queue, matrix.cols * sizeof(double), host_x);
    hp_buffer *y = new_buffer(queue, matrix.rows * sizeof(double), NULL);

    MUST(hp_launch(queue, &spmv_balanced, rows, a.columns, a.values, x, y));
    download(queue, y, host_y);
    bool right = is_product(&matrix, host_x, host_y);
    long double sum = 0;
    for (int row = 0; row < matrix.rows; row++)
        sum += host_y[row];
    printf("rows %d cols %d entries %d sum %.13g\n", matrix.rows, matrix.cols, matrix.entries, (double)sum);

    /* Ones would hide a wrong column. */
    for (int i = 0; i < matrix.cols; i++)
        host_x[i] = random_real();
    MUST(hp_buffer_write(queue, x, 0, hp_buffer_bytes(x), host_x));

    double by_row, balanced;
    poison(queue, y);
    TIME(queue, by_row, hp_launch(queue, &spmv_by_row, hp_elements(matrix.rows), a.offsets, a.columns, a.values, x, y));
    download(queue, y, host_y);
    right &= is_product(&matrix, host_x, host_y);

    poison(queue, y);
    TIME(queue, balanced, hp_launch(queue, &spmv_balanced, rows, a.columns, a.values, x, y));
    download(queue, y, host_y);
    right &= is_product(&matrix, host_x, host_y);

    print_rate("one item a row", by_row, matrix.entries, "G entries/s");
    print_rate("balanced", balanced, matrix.entries, "G entries/s");

    hp_buffer_destroy(y);
    hp_buffer_destroy(x);
    device_csr_destroy(&a);
    free(host_y);
    free(host_x);
    csr_free(&matrix);
    return finish(queue, right);
}
