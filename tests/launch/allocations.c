/* Failing each of the library's allocations in turn, and counting them. */
#include "../existing/graph_model.h"
#include "support.h"

#include <errno.h>
#include <stdlib.h>

static long allocations, live, failing = -1;

static bool may_allocate(void)
{
    return allocations++ != failing;
}

static void *counted(void *memory)
{
    live += memory != NULL;
    return memory;
}

#define WRAP(result, name, ...) \
    result __real_##name(__VA_ARGS__); \
    __attribute__((visibility("default"))) result __wrap_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t bytes)
{
    return may_allocate() ? counted(__real_malloc(bytes)) : NULL;
}

WRAP(void *, calloc, size_t count, size_t bytes)
{
    return may_allocate() ? counted(__real_calloc(count, bytes)) : NULL;
}

WRAP(void *, aligned_alloc, size_t alignment, size_t bytes)
{
    return may_allocate() ? counted(__real_aligned_alloc(alignment, bytes)) : NULL;
}

WRAP(void *, realloc, void *old, size_t bytes)
{
    if (!may_allocate())
        return NULL;
    live += !old;
    return __real_realloc(old, bytes);
}

WRAP(int, posix_memalign, void **out, size_t alignment, size_t bytes)
{
    const int error = may_allocate() ? __real_posix_memalign(out, alignment, bytes) : ENOMEM;
    live += !error;
    return error;
}

WRAP(void, free, void *memory)
{
    live -= memory != NULL;
    __real_free(memory);
}

static int failures;

/* A call that ran out of memory has changed nothing, so it works when tried again. */
#define RETRY(call) \
    do { \
        const hp_status first_try = (call); \
        if (first_try != HP_OK) { \
            failures++; \
            CHECK_STATUS(first_try, HP_ERROR_OUT_OF_MEMORY); \
            CHECK_OK(call); \
        } \
    } while (0)

/* The values take a second launch to move, so a failure between the two would part them from their keys. */
static void sort_and_bin(hp_queue *queue)
{
    int keys[] = {1, 0, 1}, offsets[3], order[3];
    char values[] = "abc";
    void *const arrays[] = {keys, offsets, order, values};
    hp_buffer *buffers[4];
    for (size_t i = 0; i < COUNT(buffers); i++) {
        RETRY(hp_buffer_create_typed(queue, i < 3 ? hp_type_of(int) : hp_type_of(char), hp_shape_of(3), NULL,
                                     &buffers[i]));
        if (i % 3 == 0)
            RETRY(hp_buffer_write(queue, buffers[i], 0, hp_buffer_bytes(buffers[i]), arrays[i]));
    }
    RETRY(hp_cells_bin(queue, buffers[1], buffers[2], buffers[0], NULL));
    RETRY(hp_keys_sort(queue, buffers[0], buffers[3], NULL));
    for (size_t i = 0; i < COUNT(buffers); i++) {
        RETRY(hp_buffer_read(queue, buffers[i], 0, hp_buffer_bytes(buffers[i]), arrays[i]));
        hp_buffer_destroy(buffers[i]);
    }
    CHECK(keys[0] == 0 && offsets[1] == 1 && order[0] == 1);
    CHECK_STR_EQ(values, "bac");
}

static void use_a_batch_and_boxes(hp_queue *queue)
{
    int cells[2][4] = {{0}};
    hp_field fields[2] = {{.faces.all.rule = HP_GHOSTS_CLAMPED}, {.faces.all.rule = HP_GHOSTS_CLAMPED}};
    hp_buffer *view;
    for (int f = 0; f < 2; f++)
        RETRY(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(4), cells[f], NULL, &fields[f].buffer));
    RETRY(hp_buffer_view(fields[0].buffer, 4, 8, &view));
    RETRY(hp_queue_begin_batch(queue));
    for (int i = 0; i < 5; i++)
        RETRY(hp_launch(queue, &add, hp_elements(2), view, 1));
    RETRY(hp_ghosts_fill_fields(queue, fields, 2, hp_box_between(1, 3), NULL));
    const hp_status ended = hp_queue_end_batch(queue);
    failures += ended != HP_OK;
    CHECK(ended == HP_OK || ended == HP_ERROR_OUT_OF_MEMORY);
    RETRY(hp_buffer_use_on_host(queue, view, HP_ACCESS_READ_WRITE, NULL));
    cells[0][1]++;
    RETRY(hp_buffer_use_on_host(queue, fields[0].buffer, HP_ACCESS_READ, NULL));
    CHECK_ARRAY_EQ(cells[0], ((int[]){5, 6, 5, 5}), 4);
    RETRY(hp_buffer_use_on_host(queue, fields[1].buffer, HP_ACCESS_READ, NULL));
    hp_buffer_destroy(view);
    hp_buffer_destroy(fields[0].buffer);
    hp_buffer_destroy(fields[1].buffer);
}

static void use_everything(void)
{
    static const int offsets[] = {0, 1, 4}, second_row = 1;
    hp_queue *queue;
    hp_buffer *data, *view, *sums, *rows, *active, *borrowed, *mirror, *own_mirror;
    hp_event *event;
    hp_segments *segments;
    hp_recording *recording;
    void *mapped;
    int results[2] = {0}, array[3] = {0, 5, 0};
    RETRY(hp_queue_create(NULL, &queue));
    RETRY(hp_buffer_create_from(queue, 16, ((int[]){1, 2, 3, 4}), NULL, &data));
    RETRY(hp_buffer_create_from(queue, sizeof offsets, offsets, NULL, &rows));
    RETRY(hp_buffer_create_from(queue, sizeof second_row, &second_row, NULL, &active));
    RETRY(hp_buffer_create_shaped(queue, sizeof(int), hp_shape_of(2, 1, 1), NULL, &sums));
    RETRY(hp_buffer_borrow(queue, sizeof results, results, NULL, &borrowed));
    RETRY(hp_buffer_view(data, 8, 8, &view));
    RETRY(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(3), array, NULL, &mirror));
    RETRY(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(3), NULL, NULL, &own_mirror));
    RETRY(hp_ghosts_fill(queue, mirror, hp_box_between(1, 2), &(hp_faces){.all.rule = HP_GHOSTS_CLAMPED}));
    RETRY(hp_buffer_copy(queue, own_mirror, 0, mirror, 0, sizeof array));
    RETRY(hp_buffer_use_on_host(queue, own_mirror, HP_ACCESS_READ_WRITE, &mapped));
    CHECK_EQ(((int *)mapped)[2], 5);
    /* Destroying makes up for a failure by itself. */
    const long before = allocations;
    hp_buffer_destroy(mirror);
    failures += failing >= before && failing < allocations;
    CHECK(array[0] == 5 && array[2] == 5);
    RETRY(hp_launch_with(queue, &add, hp_elements(2), NULL, HP_NO_WAIT, &event, view, 10));
    RETRY(hp_launch(queue, &total, hp_elements(4), data, sums));
    RETRY(hp_launch(queue, &total, hp_elements(4), data, hp_arg_result(&results[0])));
    CHECK_EQ(results[0], 30);
    RETRY(hp_segments_create(
        queue, OPTIONS(hp_segments_description, .index_bytes = 4, .count = 2, .entries = 4, .offsets = rows),
        &segments));
    RETRY(hp_segments_set_active(segments, active, 1, NULL));
    RETRY(hp_segments_validate(queue, segments));
    RETRY(hp_buffer_map(queue, sums, HP_ACCESS_READ_WRITE, &mapped));
    RETRY(hp_buffer_unmap(queue, sums));
    RETRY(hp_queue_begin_recording(queue));
    RETRY(hp_launch(queue, &add, hp_elements(4), data, 1));
    RETRY(hp_launch(queue, &row_sums, hp_segments_range(segments), data, sums));
    RETRY(hp_buffer_copy_async(queue, borrowed, 0, sums, 0, sizeof results, HP_NO_WAIT, NULL));
    RETRY(hp_queue_end_recording(queue, &recording));
    RETRY(hp_recording_set_arg(recording, 0, 1, hp_arg_of(100)));
    RETRY(hp_recording_replay(queue, recording, hp_after(event), NULL));
    RETRY(hp_queue_wait(queue));
    CHECK(results[0] == 30 && results[1] == 329);

    hp_recording_destroy(recording);
    hp_segments_destroy(segments);
    hp_event_destroy(event);
    hp_buffer *buffers[] = {data, view, sums, rows, active, borrowed, own_mirror};
    for (size_t i = 0; i < COUNT(buffers); i++)
        hp_buffer_destroy(buffers[i]);
    /* So does an allocation, if memory that was kept can go back. */
    const long before_sorts = allocations;
    sort_and_bin(queue);
    use_a_batch_and_boxes(queue);
    failures |= failing >= before_sorts && failing < allocations;
    RETRY(hp_queue_begin_recording(queue));
    hp_queue_destroy(queue);
}

static void fail_each(void)
{
    use_everything(); /* loads the kernels, for good */
    for (long n = 0;; n++) {
        test_context("allocation %ld", n);
        const long before = live;
        allocations = failures = 0;
        failing = n;
        use_everything();
        failing = -1;
        CHECK_EQ(failures, allocations > n);
        CHECK_EQ(live, before);
        if (!failures) {
            CHECK(n > 30);
            return;
        }
    }
}

/* With no queue of the test's own, which would keep the buffers' memory. */
TEST(allocations, each_may_fail)
{
    setenv("HIPAR_DEVICE", "host", 1);
    fail_each();
}

/* This program's copy of the library is not beside the plugins. */
TEST(allocations, each_may_fail_with_work_in_flight)
{
    if (!TEST_HAVE_CHECK)
        SKIP("this build has no check device");
    setenv("HIPAR_PLUGIN_PATH", test_format("%s/lib/hipar", test_prefix()), 1);
    setenv("HIPAR_DEVICE", "check", 1);
    fail_each();
}

#if TEST_HAVE_LINT
static void use_a_graph(void)
{
    hp_queue *queue;
    CHECK_OK(hp_queue_create(NULL, &queue));
    const long n = failing;
    failing = n < 0 ? n : allocations + n;
    CHECK(run_graph_model(queue, 2, 25) <= 1);
    failures = failing >= 0 && failing < allocations; /* some calls make up for it by themselves */
    hp_queue_destroy(queue);
}

TEST(allocations, each_may_fail_in_a_graph_of_mirrors)
{
    setenv("HIPAR_PLUGIN_PATH", test_format("%s/lib/hipar", test_prefix()), 1);
    setenv("HIPAR_DEVICE", TEST_HAVE_CHECK ? "check" : "host", 1);
    use_a_graph();
    long n = 0;
    do {
        const long before = live;
        failing = n++;
        use_a_graph();
        failing = -1;
        CHECK_EQ(live, before);
    } while (failures);
    CHECK(n > 100);
}
#endif

TEST_ON("host", allocations, loading_a_kernel_may_fail)
{
    hp_kernel_info info = {.size = sizeof info};
    const long before = live;
    for (failing = allocations = 0; hp_kernel_get_info(&echo, hp_queue_device(queue), &info) != HP_OK; failing++) {
        CHECK_CONTAINS(hp_last_error(), "out of memory");
        CHECK_EQ(live, before);
        allocations = 0;
    }
    CHECK(failing > 0);
    failing = -1;
}

TEST_ON("host", allocations, a_launch_makes_none)
{
    hp_buffer *data = test_buffer(queue, 40, NULL), *sum = test_buffer(queue, 4, NULL);
    long before = 0;
    for (int i = 0; i < 1000; i++) {
        CHECK_OK(hp_launch(queue, &total, hp_elements(10), data, sum));
        CHECK_OK(hp_launch(queue, &count_ones, hp_groups(1), sum, hp_arg_local(i), i));
        if (i == 0)
            before = allocations;
    }
    CHECK(before > 0 && allocations == before);
}
