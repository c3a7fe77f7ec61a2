/* A transpose, where local memory does pay: without it either the reads or the writes go down columns. */
#include "example.h"

HP_DECLARE_KERNEL(transpose_tiled);
HP_DECLARE_KERNEL(transpose_direct);

/* Element i of the input is i, modulo what a float holds exactly. */
static float element(int i)
{
    return (float)(i % (1 << 24));
}

static bool is_transposed(hp_queue *queue, hp_buffer *out, int width, int height)
{
    float *result = allocate((size_t)width * height, sizeof *result);
    download(queue, out, result);
    bool right = true;
    for (int x = 0; x < width; x++)
        for (int y = 0; y < height; y++)
            right &= result[x * height + y] == element(y * width + x);
    free(result);
    return right;
}

int main(void)
{
    hp_queue *queue = open_queue();
    const int width = size_for(queue, 100, 3000, 8000), height = size_for(queue, 75, 2000, 6000);
    const size_t bytes = (size_t)width * height * sizeof(float);

    float *matrix = allocate(bytes, 1);
    for (int i = 0; i < width * height; i++)
        matrix[i] = element(i);
    hp_buffer *in = new_buffer(queue, bytes, matrix), *out = new_buffer(queue, bytes, NULL);
    free(matrix);

    double tiled, direct;
    TIME(queue, tiled, hp_launch(queue, &transpose_tiled, hp_elements(width, height), in, out));
    bool right = is_transposed(queue, out, width, height);
    poison(queue, out);
    TIME(queue, direct, hp_launch(queue, &transpose_direct, hp_elements(width, height), in, out, width, height));
    right &= is_transposed(queue, out, width, height);

    printf("%d x %d floats\n", width, height);
    print_rate("through local memory", tiled, 2.0 * bytes, "GB/s");
    print_rate("directly", direct, 2.0 * bytes, "GB/s");

    hp_buffer_destroy(out);
    hp_buffer_destroy(in);
    return finish(queue, right);
}
