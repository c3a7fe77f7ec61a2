/* What a launch accepts and refuses, and its limits. */
#include "support.h"

#include <math.h>

TEST_ON_DEVICES(launches, numbers_convert_within_range)
{
    hp_buffer *out = test_buffer(queue, 5 * sizeof(double), NULL);
    CHECK_OK(hp_launch(queue, &echo, hp_groups(1), out, -128L, 65535.0, 3, 1ULL << 40, 1));
    CHECK_STATUS(hp_launch(queue, &echo, hp_groups(1), out, 128, 0, 0, 0, 0), HP_ERROR_INVALID, "2 (tiny)", "128");
    CHECK_STATUS(hp_launch(queue, &echo, hp_groups(1), out, -129, 0, 0, 0, 0), HP_ERROR_INVALID, "-129");
    CHECK_STATUS(hp_launch(queue, &echo, hp_groups(1), out, 0, 0.5, 0, 0, 0), HP_ERROR_INVALID, "small", "0.5");
    CHECK_STATUS(hp_launch(queue, &echo, hp_groups(1), out, 0, NAN, 0, 0, 0), HP_ERROR_INVALID, "nan");
    CHECK_STATUS(hp_launch(queue, &echo, hp_groups(1), out, 0, 0, 1e300, 0, 0), HP_ERROR_INVALID, "is float");
    CHECK_STATUS(hp_launch(queue, &echo, hp_groups(1), out, 0, 0, 0, -1, 0), HP_ERROR_INVALID,
                 "echo: argument 5 (n) is size_t, but the launch passed -1");
    CHECK_STATUS(hp_launch(queue, &echo, hp_groups(1), out, 0, 0, 0, 0, 2), HP_ERROR_INVALID, "flag");
    const double *actual = test_read(queue, out, 5 * sizeof(double)), expected[] = {-128, 65535, 3, 0x1p40, 1};
    CHECK_ARRAY_EQ(actual, expected, 5);
}

TEST_ON_DEVICES(launches, wrong_arguments_run_nothing)
{
    hp_buffer *data = test_buffer(queue, 16, NULL), *none = NULL;
    const hp_range one = hp_elements(1);
    CHECK_STATUS(hp_launch(queue, &add, one, data), HP_ERROR_INVALID, "add: takes 2", "passed 1");
    CHECK_STATUS(hp_launch(queue, &add, one, 1, 1), HP_ERROR_INVALID, "(data) is a buffer of int");
    CHECK_STATUS(hp_launch(queue, &add, one, data, data), HP_ERROR_INVALID, "(amount) is int", "a buffer");
    CHECK_STATUS(hp_launch(queue, &add, one, none, 1), HP_ERROR_INVALID, "NULL buffer");
    CHECK_STATUS(hp_launch(queue, &add, one, view_of(data, 1, 4), 1), HP_ERROR_INVALID, "multiple of 4");
    CHECK_STATUS(hp_launch(queue, &store_through, hp_groups(1), hp_arg_struct(one)), HP_ERROR_INVALID, "24 bytes");
    CHECK_STATUS(hp_launch(queue, &count_ones, hp_groups(1), data, 4, 4), HP_ERROR_INVALID, "hp_arg_local");
    CHECK_STATUS(hp_launch(queue, &total, one, data, view_of(data, 8, 2)), HP_ERROR_INVALID, "2 bytes");
    CHECK_OK(hp_launch(queue, &add, one, data, 5));
    CHECK_EQ(int_at(queue, data, 0), 5);
}

TEST_ON_DEVICES(launches, wrong_ranges_run_nothing)
{
    hp_buffer *data = test_buffer(queue, 4, NULL);
    const int64_t huge = INT64_C(1) << 40;
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(-1), data, 1), HP_ERROR_INVALID, "negative");
    CHECK_STATUS(hp_launch(queue, &add, hp_groups(1), data, 1), HP_ERROR_INVALID, "hp_elements()");
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(1, 2), data, 1), HP_ERROR_INVALID, "dimensions");
    CHECK_STATUS(hp_launch(queue, &report_groups, hp_groups(huge, huge), data, 1), HP_ERROR_LIMIT, "INT64_MAX");
    CHECK_OK(hp_launch(queue, &report_groups, hp_groups(5, 0, 3), data, 1));
    CHECK_EQ(int_at(queue, data, 0), 0);
}

TEST_ON_DEVICES(launches, overlap_needs_the_kernels_consent)
{
    hp_buffer *data = test_buffer(queue, 32, counting(8));
    CHECK_STATUS(hp_launch(queue, &mix, hp_elements(4), view_of(data, 0, 16), view_of(data, 12, 16), 0),
                 HP_ERROR_INVALID, "to and from overlap");
    CHECK_OK(hp_launch(queue, &mix, hp_elements(4), view_of(data, 0, 16), view_of(data, 16, 16), 0));
    CHECK_OK(hp_launch(queue, &add_aliased, hp_elements(8), data, data));
    CHECK_EQ(int_at(queue, data, 1), 31 + 5 + 1);
}

TEST_ON_DEVICES(launches, the_reported_local_limit_is_exact)
{
    hp_kernel_info info = {.size = sizeof info};
    CHECK_OK(hp_kernel_get_info(&count_ones, hp_queue_device(queue), &info));
    CHECK_STR_EQ(info.name, "count_ones");
    CHECK(info.group[0] == 96 && info.argument_count == 3 && info.resident_groups >= 1);
    const size_t most = info.max_local_bytes, limit = info_of(queue)->local_bytes;
    hp_buffer *out = test_buffer(queue, sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &count_ones, hp_groups(1), out, hp_arg_local(most), most));
    CHECK_STATUS(hp_launch(queue, &count_ones, hp_groups(1), out, hp_arg_local(most + 1), 0), HP_ERROR_LIMIT,
                 test_format("needs %zu", limit + 1), test_format("has %zu", limit));
    CHECK_STATUS(hp_launch(queue, &count_ones, hp_groups(10), out, hp_arg_local(1 << 20), 0), HP_ERROR_LIMIT,
                 "1048576");
    CHECK_STATUS(hp_launch(queue, &count_ones, hp_groups(1), out, hp_arg_local(INT64_MAX), 0), HP_ERROR_LIMIT);
    CHECK_STATUS(hp_launch(queue, &count_ones, hp_groups(1), out, hp_arg_local(-1), 0), HP_ERROR_INVALID, "-1");
    CHECK_EQ(int_at(queue, out, 0), most);
}

static hp_status report(hp_queue *queue, hp_range range, int x, int y, int z, hp_buffer *out, int64_t stride)
{
    return hp_launch_with(queue, &report_groups, range, OPTIONS(hp_launch_options, .group = {x, y, z}), HP_NO_WAIT,
                          NULL, out, stride);
}

TEST_ON_DEVICES(launches, shapes_have_the_same_limits_everywhere)
{
    hp_buffer *out = test_buffer(queue, sizeof(int), NULL);
    CHECK_STATUS(report(queue, hp_groups(1), 64, 64, 64, out, 1), HP_ERROR_LIMIT, "64 x 64 x 64", "1024");
    CHECK_STATUS(report(queue, hp_groups(1), 1, 1, 65, out, 1), HP_ERROR_LIMIT, "64 in z");
    CHECK_STATUS(report(queue, hp_groups(1), -1, -1, 1, out, 1), HP_ERROR_INVALID, "-1");
    CHECK_STATUS(hp_launch_with(queue, &count_ones, hp_groups(1), OPTIONS(hp_launch_options, .group = {32}), HP_NO_WAIT,
                                NULL, out, hp_arg_local(0), 0),
                 HP_ERROR_INVALID, "96 x 1 x 1");
    CHECK_OK(report(queue, hp_groups(1), 8, 2, 64, out, 1));
    CHECK_EQ(int_at(queue, out, 0), 1024);
}

static void check_grid(hp_queue *queue, int64_t x, int64_t y, int64_t z, int items, int64_t stride)
{
    test_context("%ld x %ld x %ld groups", x, y, z);
    const size_t count = (size_t)((x * y * z - 1) / stride + 1);
    hp_buffer *out = test_buffer(queue, (count + 1) * sizeof(int), NULL);
    CHECK_OK(report(queue, hp_groups(x, y, z), items, 1, 1, out, stride));
    const int *actual = test_read(queue, out, (count + 1) * sizeof(int));
    for (size_t i = 0; i <= count; i++)
        CHECK_EQ(actual[i], i < count ? items : 0);
}

TEST_ON("host,amd,nvidia", launches, grids_past_the_vendors_limits)
{
    check_grid(queue, 2, 70000, 1, 1, 1);
    check_grid(queue, 1, 2, 140000, 1, 1);
    if (on_gpu(queue)) {
        check_grid(queue, (1 << 22) + 1, 1, 1, 1024, 1 << 10);
        check_grid(queue, (INT64_C(1) << 31) + 1, 1, 1, 1, 1 << 20);
    }
}

TEST_ON_DEVICES(launches, ten_thousand_increments)
{
    const int count = info_of(queue)->kind == HP_DEVICE_CHECK ? 200 : 10000;
    hp_buffer *counter = test_buffer(queue, sizeof(int), NULL);
    for (int i = 0; i < count; i++)
        CHECK_OK(hp_launch(queue, &add, hp_elements(1), counter, 1));
    CHECK_EQ(int_at(queue, counter, 0), count);
}

TEST_ON_DEVICES(launches, a_fault_fails_one_wait)
{
    hp_buffer *data = test_buffer(queue, 16, counting(4));
    for (int round = 0; round < 2; round++) {
        CHECK_OK(hp_launch(queue, &demand_positive, hp_elements(4), data));
        CHECK_OK(hp_queue_wait(queue_on(device)));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "kernels.c", "data[i] > 0");
        CHECK_OK(hp_queue_wait(queue));
    }
    CHECK_OK(hp_launch(queue, &demand_positive, hp_elements(3), view_of(data, 4, 12)));
    CHECK_OK(hp_queue_wait(queue));
}

static hp_status load_altered(hp_queue *queue, hpi_kernel_body body)
{
    void *state = NULL;
    body.state = &state;
    const hp_kernel kernel = {HPI_OBJECT_MAGIC, HPI_OBJECT_VERSION, &body};
    return hp_kernel_get_info(&kernel, hp_queue_device(queue), &(hp_kernel_info){.size = sizeof(hp_kernel_info)});
}

TEST_ON("check,amd,nvidia", launches, missing_and_mismatched_images)
{
    const hpi_kernel_body *real = add.hpi_body;
    const hpi_image images[] = {{HPI_IMAGE_AMD, "gfx803", "", 1}, {HPI_IMAGE_NVIDIA, "sm_35,compute_9990", "", 1}};
    void *state = NULL;
    const hpi_module foreign = {
        .source_name = "foreign.c", .images = images, .image_count = COUNT(images), .state = &state};
    CHECK_STATUS(load_altered(queue, (hpi_kernel_body){.signature = real->signature, .module = &foreign}),
                 HP_ERROR_IMAGE, "add", "gfx803", "sm_35", info_of(queue)->target);

    hpi_signature *altered = memcpy(test_alloc(real->signature->bytes), real->signature, real->signature->bytes);
    ((hpi_parameter *)(altered + 1))[1].size = 2;
    CHECK_STATUS(load_altered(queue, (hpi_kernel_body){.signature = altered, .module = real->module}), HP_ERROR_IMAGE,
                 "disagree", "amount");
}

TEST_ON("host", launches, other_objects_are_refused)
{
    CHECK_STATUS(hp_launch(queue, &(hp_kernel){0}, hp_groups(1)), HP_ERROR_INVALID, "not the address of a kernel");
    hp_kernel later = add;
    later.hpi_version++;
    CHECK_STATUS(hp_launch(queue, &later, hp_groups(1)), HP_ERROR_IMAGE, "format");
}
