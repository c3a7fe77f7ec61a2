/* Is local memory worth it here? Adds one to an array through local memory and directly, and times both beside the
 * device's own copy. */
#include "example.h"

HP_DECLARE_KERNEL(add_one_staged);
HP_DECLARE_KERNEL(add_one_direct);

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Sixteen elements an item, or fewer if that would leave room for fewer groups on a compute unit. */
static size_t choose_tile(hp_device *device)
{
    hp_kernel_info kernel = {.size = sizeof kernel};
    MUST(hp_kernel_get_info(&add_one_staged, device, &kernel));
    const size_t items = (size_t)kernel.group[0];
    const size_t room = kernel.max_local_bytes / (size_t)kernel.resident_groups / sizeof(int);
    return smaller(16, room / items) * items;
}

static bool is_one_more(hp_queue *queue, hp_buffer *out, const int *values, size_t n)
{
    void *mapped;
    MUST(hp_buffer_map(queue, out, HP_ACCESS_READ, &mapped));
    const int *results = mapped;
    bool right = true;
    for (size_t i = 0; i < n; i++)
        right &= results[i] == values[i] + 1;
    MUST(hp_buffer_unmap(queue, out));
    return right;
}

int main(int argc, char **argv)
{
    hp_queue *queue = open_queue();
    hp_device *device = hp_queue_device(queue);
    const hp_device_info *info = hp_device_get_info(device);

    char *rest = "";
    const long long wanted = argc > 1 ? strtoll(argv[1], &rest, 10) : size_for(queue, 20000, 20000000, 100000000);
    if (argc > 2 || *rest || wanted < 1 || wanted > INT32_MAX)
        fail("usage: %s [COUNT], where COUNT is from 1 to %d", argv[0], INT32_MAX);

    const size_t n = smaller((size_t)wanted, info->memory_bytes / 8 / sizeof(int));
    const size_t bytes = n * sizeof(int), tile = choose_tile(device);
    const hp_range tiles = hp_groups((n + tile - 1) / tile);
    printf("%zu ints in tiles of %zu, on %d compute units with %zu KiB of local memory for a group\n", n, tile,
           info->compute_units, info->local_bytes / 1024);

    int *values = allocate(n, sizeof *values);
    for (size_t i = 0; i < n; i++)
        values[i] = (int)i;

    /* Neither the write nor the launch blocks. The kernel starts when the event says that its input is there. */
    hp_buffer *in, *out = new_buffer(queue, bytes, NULL);
    hp_event *written;
    MUST(hp_buffer_create(queue, bytes, NULL, &in));
    MUST(hp_buffer_write_async(queue, in, 0, bytes, values, HP_NO_WAIT, &written));
    MUST(hp_launch_with(queue, &add_one_staged, tiles, NULL, hp_after(written), NULL, in, out, n, hp_arg_local(tile),
                        tile));
    hp_event_destroy(written);
    bool right = is_one_more(queue, out, values, n);

    double staged, copy, direct;
    TIME(queue, staged, hp_launch(queue, &add_one_staged, tiles, in, out, n, hp_arg_local(tile), tile));
    TIME(queue, copy, hp_buffer_copy_async(queue, out, 0, in, 0, bytes, HP_NO_WAIT, NULL));
    TIME(queue, direct, hp_launch(queue, &add_one_direct, hp_elements(n), in, out));
    right &= is_one_more(queue, out, values, n);

    print_rate("through local memory", staged, 2.0 * bytes, "GB/s");
    print_rate("directly", direct, 2.0 * bytes, "GB/s");
    print_rate("the device's copy", copy, 2.0 * bytes, "GB/s");
    printf("Local memory is %s here: it takes %.2f times as long.\n",
           staged < 0.95 * direct ? "worth it" : "not worth it", staged / direct);

    hp_buffer_destroy(out);
    hp_buffer_destroy(in);
    free(values);
    return finish(queue, right);
}
