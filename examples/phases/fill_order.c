/* Fills an array with the number of the item that wrote each element. A GPU wants neighbouring items to touch
 * neighbouring elements, and a CPU wants each to touch a run. hp_for_each gives each device the order that it wants. */
#include "example.h"

HP_DECLARE_KERNEL(fill_blocked);
HP_DECLARE_KERNEL(fill_interleaved);
HP_DECLARE_KERNEL(fill_logical);

static bool fill(hp_queue *queue, const char *label, const hp_kernel *kernel, bool blocked)
{
    hp_kernel_info info = {.size = sizeof info};
    MUST(hp_kernel_get_info(kernel, hp_queue_device(queue), &info));
    const int items = info.group[0], run = blocked ? info.cover[0] / items : 1;
    const int n = size_for(queue, 20000, 10000000, 50000000);

    hp_buffer *out = new_buffer(queue, n * sizeof(int), NULL);
    double seconds;
    TIME(queue, seconds, hp_launch(queue, kernel, hp_elements(n), out));
    print_rate(label, seconds, (double)n * sizeof(int), "GB/s");

    int *writers = allocate(n, sizeof *writers);
    download(queue, out, writers);
    bool right = true;
    for (int i = 0; i < n; i++)
        right &= writers[i] == i / run % items;

    free(writers);
    hp_buffer_destroy(out);
    return right;
}

int main(void)
{
    hp_queue *queue = open_queue();
    bool right = fill(queue, "blocked", &fill_blocked, true);
    right &= fill(queue, "interleaved", &fill_interleaved, false);
    right &= fill(queue, "hp_for_each", &fill_logical, false);
    return finish(queue, right);
}
