/* A histogram of bytes, as a reduction into an array. */
#include "example.h"

#include <string.h>

HP_DECLARE_KERNEL(count_bytes);

static hp_status histogram(hp_queue *queue, hp_buffer *bytes, hp_buffer *bins)
{
    const unsigned zero = 0;
    MUST(hp_buffer_fill_async(queue, bins, 0, hp_buffer_bytes(bins), &zero, sizeof zero, HP_NO_WAIT, NULL));
    return hp_launch(queue, &count_bytes, hp_elements(hp_buffer_bytes(bytes)), bytes, bins);
}

int main(void)
{
    hp_queue *queue = open_queue();
    const int n = size_for(queue, 150000, 30000000, 150000000);

    unsigned expected[256] = {0}, counts[256];
    uint8_t *values = allocate(n, 1);
    for (int i = 0; i < n; i++) {
        values[i] = (uint8_t)random_below(256);
        expected[values[i]]++;
    }
    hp_buffer *bytes = new_buffer(queue, n, values), *bins = new_buffer(queue, sizeof counts, NULL);

    double seconds;
    TIME(queue, seconds, histogram(queue, bytes, bins));
    download(queue, bins, counts);

    printf("%d bytes, of which %u are zero\n", n, counts[0]);
    print_rate("histogram", seconds, n, "GB/s");

    hp_buffer_destroy(bins);
    hp_buffer_destroy(bytes);
    free(values);
    return finish(queue, memcmp(counts, expected, sizeof counts) == 0);
}
