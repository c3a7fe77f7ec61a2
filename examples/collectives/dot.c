/* A dot product: one launch, whose result stays on the device and repeats to the bit. */
#include "example.h"

#include <math.h>

HP_DECLARE_KERNEL(dot);

int main(void)
{
    hp_queue *queue = open_queue();
    const int n = size_for(queue, 20000, 5000000, 30000000);

    double *host_x = allocate(n, sizeof(double)), *host_y = allocate(n, sizeof(double));
    long double expected = 0;
    for (int i = 0; i < n; i++) {
        host_x[i] = random_real();
        host_y[i] = random_real();
        expected += host_x[i] * host_y[i];
    }
    hp_buffer *x = new_buffer(queue, n * sizeof(double), host_x), *y = new_buffer(queue, n * sizeof(double), host_y);
    hp_buffer *sum = new_buffer(queue, sizeof(double), NULL);

    double first, last, seconds;
    MUST(hp_launch(queue, &dot, hp_elements(n), x, y, sum));
    download(queue, sum, &first);
    poison(queue, sum);
    TIME(queue, seconds, hp_launch(queue, &dot, hp_elements(n), x, y, sum));
    download(queue, sum, &last);

    printf("%d doubles give %.17g\n", n, first);
    print_rate("dot product", seconds, 2.0 * n * sizeof(double), "GB/s");

    hp_buffer_destroy(sum);
    hp_buffer_destroy(y);
    hp_buffer_destroy(x);
    free(host_y);
    free(host_x);
    return finish(queue, fabsl(first - expected) <= 1e-11 * expected && last == first);
}
