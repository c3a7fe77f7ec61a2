/* The matrix product C = A B, twice: by hand with tiles in local memory, and with hp_matrix_multiply(). */
#include "example.h"

HP_DECLARE_KERNEL(multiply_tiled);
HP_DECLARE_KERNEL(multiply_in_registers);

/* Small whole numbers, so that every sum is exact. */
static hp_buffer *random_matrix(hp_queue *queue, int rows, int columns)
{
    float *values = allocate((size_t)rows * columns, sizeof *values);
    for (int i = 0; i < rows * columns; i++)
        values[i] = (float)(random_below(9) - 4);
    hp_buffer *matrix = new_array(queue, sizeof *values, hp_shape_of(columns, rows, 1), values);
    free(values);
    return matrix;
}

/* The matrix times a vector, on the host. The caller frees it. */
static double *times(hp_queue *queue, hp_buffer *matrix, const double *vector)
{
    const hp_shape shape = hp_buffer_shape(matrix);
    float *values = allocate(hp_buffer_bytes(matrix), 1);
    double *product = allocate(shape.ny, sizeof *product);
    download(queue, matrix, values);
    for (int64_t y = 0; y < shape.ny; y++)
        for (int64_t x = 0; x < shape.nx; x++)
            product[y] += values[y * shape.nx + x] * vector[x];
    free(values);
    return product;
}

/* Compares C v with A (B v) for a random v, which is far less work than a second product. */
static bool is_product(hp_queue *queue, hp_buffer *a, hp_buffer *b, hp_buffer *c)
{
    const hp_shape shape = hp_buffer_shape(c);
    double *v = allocate(shape.nx, sizeof *v);
    for (int64_t x = 0; x < shape.nx; x++)
        v[x] = 1 + random_below(1000000);
    double *bv = times(queue, b, v), *abv = times(queue, a, bv), *cv = times(queue, c, v);

    bool right = true;
    for (int64_t y = 0; y < shape.ny; y++)
        right &= cv[y] == abv[y];
    free(cv);
    free(abv);
    free(bv);
    free(v);
    return right;
}

static bool multiply(hp_queue *queue, const char *label, const hp_kernel *kernel, hp_buffer *a, hp_buffer *b)
{
    const int64_t rows = hp_buffer_shape(a).ny, depth = hp_buffer_shape(a).nx, columns = hp_buffer_shape(b).nx;
    hp_buffer *c = new_array(queue, sizeof(float), hp_shape_of(columns, rows, 1), NULL);

    double seconds;
    TIME(queue, seconds, hp_launch(queue, kernel, hp_elements(columns, rows), a, b, c));
    print_rate(label, seconds, 2.0 * rows * columns * depth, "GFLOP/s");

    const bool right = is_product(queue, a, b, c);
    hp_buffer_destroy(c);
    return right;
}

int main(void)
{
    hp_queue *queue = open_queue();
    const int rows = size_for(queue, 21, 500, 4000), columns = size_for(queue, 131, 600, 4200);
    const int depth = size_for(queue, 19, 400, 3000);
    hp_buffer *a = random_matrix(queue, rows, depth), *b = random_matrix(queue, depth, columns);

    printf("%d x %d times %d x %d floats\n", rows, depth, depth, columns);
    bool right = multiply(queue, "one output an item", &multiply_tiled, a, b);
    right &= multiply(queue, "hp_matrix_multiply", &multiply_in_registers, a, b);

    hp_buffer_destroy(b);
    hp_buffer_destroy(a);
    return finish(queue, right);
}
