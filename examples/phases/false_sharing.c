/* Each group counts its share of an array into four counters of its own. Packed, the counters of several groups lie in
 * one cache line, which their processors then take from each other. A line for each group avoids that. */
#include "example.h"

HP_DECLARE_KERNEL(count_quarters);

enum { QUARTERS = 4 };

static bool count(hp_queue *queue, const char *label, int stride, hp_buffer *input, const unsigned char *bytes,
                  int share)
{
    const int groups = hp_device_get_info(hp_queue_device(queue))->compute_units;
    hp_buffer *counters = new_buffer(queue, (size_t)groups * stride * sizeof(int), NULL);
    double seconds;
    TIME(queue, seconds, hp_launch(queue, &count_quarters, hp_groups(groups), counters, stride, input, share));
    print_rate(label, seconds, (double)groups * share, "G counts/s");

    int *counts = allocate((size_t)groups * stride, sizeof *counts);
    download(queue, counters, counts);
    for (int i = 0; i < groups * share; i++)
        counts[i / share * stride + bytes[i] / 64]--;
    bool right = true;
    for (int i = 0; i < groups * QUARTERS; i++)
        right &= counts[i / QUARTERS * stride + i % QUARTERS] == 0;

    free(counts);
    hp_buffer_destroy(counters);
    return right;
}

int main(void)
{
    hp_queue *queue = open_queue();
    const hp_device_info *device = hp_device_get_info(hp_queue_device(queue));
    const int share = size_for(queue, 500, 1000000, 100000), n = device->compute_units * share;
    unsigned char *bytes = allocate(n, 1);
    for (int i = 0; i < n; i++)
        bytes[i] = (unsigned char)random_below(256);
    hp_buffer *input = new_buffer(queue, n, bytes);

    bool right = count(queue, "packed", QUARTERS, input, bytes, share);
    right &= count(queue, "a line each", (int)(device->cache_line_bytes / sizeof(int)), input, bytes, share);

    free(bytes);
    hp_buffer_destroy(input);
    return finish(queue, right);
}
