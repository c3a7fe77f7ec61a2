/* A helper that owns a local array, sized by a compile-time parameter, called from a kernel that has its own. */
#include "example.h"

HP_DECLARE_KERNEL(smooth_rings);

int main(void)
{
    hp_queue *queue = open_queue();
    hp_kernel_info kernel = {.size = sizeof kernel};
    MUST(hp_kernel_get_info(&smooth_rings, hp_queue_device(queue), &kernel));
    const int ring = kernel.cover[0], n = ring * size_for(queue, 5, 1000, 1000);
    printf("%d rings of %d; the kernel and its helpers take %zu bytes of local memory\n", n / ring, ring,
           kernel.static_local_bytes);

    int *values = allocate(n, sizeof *values), *sums = allocate(n, sizeof *sums);
    for (int i = 0; i < n; i++)
        values[i] = random_below(1000);

    hp_buffer *rings = new_buffer(queue, n * sizeof *values, values);
    MUST(hp_launch(queue, &smooth_rings, hp_elements(n), rings));
    download(queue, rings, sums);

    bool right = true;
    for (int i = 0; i < n; i++) {
        int expected = 0;
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 8; b++)
                expected += values[i / ring * ring + (i + a + b) % ring];
        right &= sums[i] == expected;
    }

    hp_buffer_destroy(rings);
    free(sums);
    free(values);
    return finish(queue, right);
}
