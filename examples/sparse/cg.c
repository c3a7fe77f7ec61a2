/* Conjugate gradients for Poisson's equation on a square. An iteration is four launches and no wait: its scalars stay
 * on the device, and the host looks at the residual only after every ten. */
#include "csr.h"

#include <math.h>

HP_DECLARE_KERNEL(spmv_balanced);
HP_DECLARE_KERNEL(cg_dot);
HP_DECLARE_KERNEL(cg_advance);
HP_DECLARE_KERNEL(cg_turn);

enum { BETWEEN_LOOKS = 10 };
static const double tolerance = 1e-8;

/* Solves A x = b from x = 0, which `solution` holds on entry, and gives the number of iterations. */
static int solve(hp_queue *queue, const csr *matrix, const double *b, double *solution)
{
    /* The rows never change, so the first product's partition serves all the others. */
    device_csr a = csr_upload(queue, matrix, HP_SEGMENTS_KEEP_PARTITION);
    const hp_range all = hp_elements(matrix->rows);
    const size_t bytes = matrix->rows * sizeof(double);
    hp_buffer *x = new_buffer(queue, bytes, solution), *r = new_buffer(queue, bytes, b);
    hp_buffer *p = new_buffer(queue, bytes, b), *q = new_buffer(queue, bytes, NULL);
    hp_buffer *pq = new_buffer(queue, sizeof(double), NULL);
    hp_buffer *rr[2] = {new_buffer(queue, sizeof(double), NULL), new_buffer(queue, sizeof(double), NULL)};

    double residual;
    MUST(hp_launch(queue, &cg_dot, all, r, r, rr[0]));
    download(queue, rr[0], &residual);

    int i = 0;
    for (const double goal = residual * tolerance * tolerance; residual > goal && i < matrix->rows;) {
        for (const int end = i + BETWEEN_LOOKS; i < end; i++) {
            hp_buffer *old_rr = rr[i % 2], *new_rr = rr[1 - i % 2];
            MUST(hp_queue_begin_batch(queue));
            MUST(hp_launch(queue, &spmv_balanced, hp_segments_range(a.rows), a.columns, a.values, p, q));
            MUST(hp_launch(queue, &cg_dot, all, p, q, pq));
            MUST(hp_launch(queue, &cg_advance, all, old_rr, pq, p, q, x, r, new_rr));
            MUST(hp_launch(queue, &cg_turn, all, old_rr, new_rr, r, p));
            MUST(hp_queue_end_batch(queue));
        }
        download(queue, rr[i % 2], &residual);
    }
    download(queue, x, solution);

    hp_buffer *const buffers[] = {x, r, p, q, pq, rr[0], rr[1]};
    for (size_t k = 0; k < sizeof buffers / sizeof *buffers; k++)
        hp_buffer_destroy(buffers[k]);
    device_csr_destroy(&a);
    return i;
}

int main(void)
{
    hp_queue *queue = open_queue();
    csr matrix = csr_laplacian(size_for(queue, 6, 150, 1000));
    const int n = matrix.rows;

    double *b = allocate(n, sizeof *b), *x = allocate(n, sizeof *x), *ax = allocate(n, sizeof *ax);
    for (int i = 0; i < n; i++)
        b[i] = random_real() - 0.5;
    const int iterations = solve(queue, &matrix, b, x);

    csr_multiply(&matrix, x, ax);
    double left = 0, whole = 0;
    for (int i = 0; i < n; i++) {
        left += (b[i] - ax[i]) * (b[i] - ax[i]);
        whole += b[i] * b[i];
    }
    const double residual = sqrt(left / whole);
    printf("%d unknowns, %d iterations, relative residual %.2e\n", n, iterations, residual);

    free(ax);
    free(x);
    free(b);
    csr_free(&matrix);
    return finish(queue, residual < 2 * tolerance);
}
