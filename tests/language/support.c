#include "support.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { SENTINEL_BYTES = 256 };

const hp_device_info *device_info(hp_queue *queue)
{
    return hp_device_get_info(hp_queue_device(queue));
}

hp_kernel_info kernel_info(hp_queue *queue, const hp_kernel *kernel)
{
    hp_kernel_info info = {.size = sizeof info};
    CHECK_OK(hp_kernel_get_info(kernel, hp_queue_device(queue), &info));
    return info;
}

void need_facts(hp_queue *queue, const hp_kernel *kernel)
{
    if (!kernel_info(queue, kernel).reach_known)
        SKIP("the lint did not see the kernel");
}

int64_t size_for(hp_queue *queue, int64_t check, int64_t host, int64_t gpu)
{
    const hp_device_kind kind = device_info(queue)->kind;
    if (kind == HP_DEVICE_CHECK || getenv("HIPAR_TEST_SMALL"))
        return check;
    return kind == HP_DEVICE_HOST ? host : gpu;
}

void skip_if_small(hp_queue *queue)
{
    if (size_for(queue, true, false, false))
        SKIP("too large for HIPAR_TEST_SMALL");
}

group_shape awkward_shape(hp_queue *queue, const hp_kernel *kernel, int index)
{
    static const group_shape shapes[AWKWARD_SHAPES] = {{1, 1, 1, 1},     {3, 1, 1, 3},     {33, 1, 1, 33},
                                                       {65, 1, 1, 65},   {127, 1, 1, 127}, {1000, 1, 1, 1000},
                                                       {256, 1, 1, 256}, {7, 9, 1, 63},    {5, 3, 7, 105}};
    const int most = kernel_info(queue, kernel).max_group;
    CHECK(most >= 256);
    return shapes[index].items <= most ? shapes[index] : row_of(most - 1);
}

group_shape default_shape(hp_queue *queue, const hp_kernel *kernel)
{
    const hp_kernel_info info = kernel_info(queue, kernel);
    return (group_shape){info.group[0], info.group[1], info.group[2], info.group[0] * info.group[1] * info.group[2]};
}

const hp_launch_options *options_for(group_shape shape)
{
    hp_launch_options *options = test_alloc(sizeof *options);
    *options = (hp_launch_options){.size = sizeof *options, .group = {shape.x, shape.y, shape.z}};
    return options;
}

guarded guard_skewed(hp_queue *queue, size_t bytes, const void *data, size_t skew)
{
    guarded memory = {.offset = SENTINEL_BYTES + skew, .bytes = bytes};
    const size_t total = memory.offset + bytes + SENTINEL_BYTES;
    char *image = memset(test_alloc(total), UNTOUCHED, total);
    if (data)
        memcpy(image + memory.offset, data, bytes);
    memory.whole = test_buffer(queue, total, image);
    CHECK_OK(hp_buffer_view(memory.whole, memory.offset, bytes, &memory.buffer));
    test_keep(memory.buffer);
    return memory;
}

guarded guard(hp_queue *queue, size_t bytes, const void *data)
{
    return guard_skewed(queue, bytes, data, 0);
}

guarded guard_zeros(hp_queue *queue, size_t bytes)
{
    return guard(queue, bytes, test_alloc(bytes));
}

void *unguard(hp_queue *queue, guarded output)
{
    unsigned char *image = test_read(queue, output.whole, output.offset + output.bytes + SENTINEL_BYTES);
    unsigned char *contents = image + output.offset;
    for (size_t i = 0; i < output.offset; i++)
        if (image[i] != UNTOUCHED)
            FAIL("a kernel wrote %zu bytes before an output", output.offset - i);
    for (size_t i = 0; i < SENTINEL_BYTES; i++)
        if (contents[output.bytes + i] != UNTOUCHED)
            FAIL("a kernel wrote %zu bytes past an output of %zu", i, output.bytes);
    return contents;
}

hp_buffer *shaped_view(guarded memory, size_t element_bytes, hp_shape shape)
{
    hp_buffer *view = NULL;
    CHECK_OK(hp_buffer_view_shaped(memory.buffer, 0, element_bytes, shape, &view));
    test_keep(view);
    return view;
}

void *random_bytes(size_t bytes)
{
    uint64_t *words = test_alloc(bytes + sizeof *words);
    for (size_t i = 0; i <= bytes / sizeof *words; i++)
        words[i] = test_random();
    return words;
}

double *mixed_magnitudes(int64_t count)
{
    double *values = test_alloc(count * sizeof *values);
    for (int64_t i = 0; i < count; i++) {
        const double fraction = test_random_real() - 0.5;
        values[i] = ldexp(fraction, (int)test_random_in(-33, 33));
    }
    return values;
}

/* OpenMP's runtime is the library's, so these are looked up. */
static void *openmp_function(const char *name)
{
    void *program = dlopen(NULL, RTLD_NOW), *function = dlsym(program, name);
    dlclose(program);
    return function;
}

static void set_threads(void *count)
{
    void (*set)(int);
    *(void **)&set = openmp_function("omp_set_num_threads");
    set(*(int *)count);
}

void use_threads(int count)
{
    int (*get)(void), *before = test_alloc(sizeof *before);
    *(void **)&get = openmp_function("omp_get_max_threads");
    if (!get)
        SKIP("hipar was built without OpenMP");
    *before = get();
    test_defer(set_threads, before);
    set_threads(&count);
}
