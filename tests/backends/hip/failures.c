/* Failing each call to the runtime, and each allocation on the host, in turn. */
#include "heap.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 8, CELLS = SIDE * SIDE * 4, CALLERS_GPU = 1, NEVER_CAME = 3 };

/* A program that makes every kind of call, on the GPU that is not current and across to the one that is. */
typedef struct program {
    hp_queue *first, *second, *across, *host;
    hp_buffer *cube, *pinned, *alias, *sum, *far, *on_host, *mirrored;
    hp_event *start, *end;
    hp_recording *recording;
    int array[CELLS], face[SIDE * 4], result, row[3];
} program;

static const char *failing_call; /* NULL: an allocation */
static long skipped;

/* Whatever a call returns, the program finds the runtime as it left it. */
static bool succeeded(hp_status status, const char *call)
{
    const char *failed = fake_hip_failed_call();
    const bool cannot_switch_back = failed && strcmp(failed, "hipSetDevice") == 0;
    if (hipGetLastError() != hipSuccess || (fake_hip_current_device() != CALLERS_GPU && !cannot_switch_back))
        FAIL("%s changed the last error or the current device", call);
    return status == HP_OK;
}

#define TRY(call) \
    do { \
        const hp_status status = (call); \
        if (!succeeded(status, #call)) \
            return status; \
    } while (0)

static hp_status create_handles(program *p)
{
    static const hp_hint urgent = {HP_HINT_PRIORITY, 1};
    hp_device *host;
    TRY(hp_device_find("host", &host));
    TRY(hp_queue_create(OPTIONS(hp_queue_options, .device = host), &p->host));
    TRY(hp_queue_create(OPTIONS(hp_queue_options, .device = gpu(0)), &p->first));
    TRY(hp_queue_create(OPTIONS(hp_queue_options, .device = gpu(0), .hints = &urgent, .hint_count = 1), &p->second));
    TRY(hp_queue_borrow(NULL, NULL, &p->across));
    TRY(hp_buffer_create_shaped(p->first, sizeof(int), hp_shape_of(SIDE, SIDE, 4), NULL, &p->cube));
    TRY(hp_buffer_borrow(p->first, sizeof p->array, p->array, OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED),
                         &p->pinned));
    TRY(hp_buffer_create(p->first, sizeof(int), OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED), &p->sum));
    TRY(hp_buffer_create(p->across, sizeof p->array, NULL, &p->far));
    TRY(hp_buffer_borrow(p->across, sizeof p->array, hp_buffer_pointer(p->far), NULL, &p->alias));
    TRY(hp_buffer_create(p->host, sizeof p->array, NULL, &p->on_host));
    return HP_OK;
}

/* Leaves 33, 32, 31, 30 over and over in the cube. */
static bool did_without_memory;

/* With no memory for a graph, it makes the calls in turn. */
static hp_status replay(program *p)
{
    const bool had_failed = heap_has_failed();
    const hp_status status = hp_recording_replay(p->first, p->recording, HP_NO_WAIT, NULL);
    did_without_memory |= status == HP_OK && !had_failed && heap_has_failed();
    return status;
}

static hp_status compute(program *p)
{
    static const hp_hint few = {HP_HINT_OCCUPANCY, 1};
    static const int pattern[] = {0, 1, 2, 3};
    int done;
    double seconds;
    TRY(hp_buffer_fill_async(p->first, p->cube, 0, 2, &(short){0x102}, 2, HP_NO_WAIT, NULL));
    TRY(hp_buffer_fill_async(p->first, p->cube, 0, sizeof p->array, pattern, sizeof pattern, HP_NO_WAIT, &p->start));
    TRY(hp_launch_with(p->second, &mirror, hp_groups(1), OPTIONS(hp_launch_options, .hints = &few, .hint_count = 1),
                       hp_after(p->start), &p->end, p->cube, hp_arg_local(0)));
    TRY(hp_event_query(p->end, &done));
    TRY(hp_queue_begin_recording(p->first));
    TRY(hp_launch(p->first, &increase, hp_elements(CELLS), p->cube, 10));
    TRY(hp_launch(p->first, &sum_up, hp_elements(CELLS), p->cube, p->sum));
    TRY(hp_queue_end_recording(p->first, &p->recording));
    TRY(replay(p));
    TRY(hp_recording_set_arg(p->recording, 0, 1, hp_arg_of(20)));
    TRY(replay(p));
    TRY(hp_event_elapsed(p->start, p->end, &seconds));
    return HP_OK;
}

static hp_status move_results(program *p)
{
    void *mapped;
    TRY(hp_buffer_copy_async(p->across, p->far, 0, p->cube, 0, sizeof p->array, HP_NO_WAIT, NULL));
    TRY(hp_buffer_map(p->across, p->far, HP_ACCESS_READ_WRITE, &mapped));
    *(int *)mapped += 100;
    TRY(hp_buffer_unmap(p->across, p->far));
    TRY(hp_buffer_copy(p->host, p->on_host, 0, p->far, 0, sizeof p->array));
    TRY(hp_buffer_copy(p->second, p->pinned, 0, p->on_host, 0, sizeof p->array));
    TRY(hp_buffer_read_box(p->second, p->cube, hp_box_of(1, 1, 0, 1, SIDE - 2, 4), p->face, HP_PACKED));
    TRY(hp_buffer_read(p->first, p->sum, 0, sizeof p->result, &p->result));
    p->row[1] = 5;
    TRY(hp_buffer_create_mirror(p->first, hp_type_of(int), hp_shape_of(3), p->row, NULL, &p->mirrored));
    TRY(hp_ghosts_fill(p->first, p->mirrored, hp_box_between(1, 2), &(hp_faces){.all.rule = HP_GHOSTS_CLAMPED}));
    TRY(hp_buffer_use_on_host(p->second, p->mirrored, HP_ACCESS_READ_WRITE, NULL));
    CHECK(p->row[0] == 5 && p->row[2] == 5);
    int again = 0;
    TRY(hp_launch(p->second, &sum_up, hp_elements(CELLS), p->cube, hp_arg_result(&again)));
    CHECK_EQ(again, p->result);
    TRY(hp_launch(p->first, &increase, hp_elements(1), p->sum, 0));
    const hp_status asserted = hp_queue_wait(p->first);
    CHECK(asserted != HP_OK);
    return asserted == HP_ERROR_KERNEL ? HP_OK : asserted;
}

static void destroy_handles(program *p)
{
    hp_recording_destroy(p->recording);
    hp_event_destroy(p->start);
    hp_event_destroy(p->end);
    hp_buffer *buffers[] = {p->cube, p->pinned, p->alias, p->sum, p->far, p->on_host, p->mirrored};
    for (size_t i = 0; i < COUNT(buffers); i++)
        hp_buffer_destroy(buffers[i]);
    hp_queue *queues[] = {p->first, p->second, p->across, p->host};
    for (size_t i = 0; i < COUNT(queues); i++)
        hp_queue_destroy(queues[i]);
    succeeded(HP_OK, "destroying the handles");
}

/* Either a call fails, or the results are right. */
static hp_status run_program(void)
{
    static program p;
    memset(&p, 0, sizeof p);
    hp_status status = create_handles(&p);
    if (status == HP_OK)
        status = compute(&p);
    if (status == HP_OK)
        status = move_results(&p);
    destroy_handles(&p);
    CHECK(p.row[1] == 0 || p.row[1] == 5);
    for (int i = 0; i < CELLS && status == HP_OK; i++)
        CHECK_EQ(p.array[i], 33 - i % 4 + (i ? 0 : 100));
    CHECK(status != HP_OK || (p.result == CELLS / 4 * 126 && p.face[0] == 32 && p.face[(SIDE - 2) * 4 - 1] == 32));
    return status;
}

static bool is_one_of(const char *call, const char *list)
{
    return call && strstr(list, test_format(" %s ", call));
}

/* After these, hipar goes on without what it asked for, or has nobody to tell. */
static const char dispensable[] =
    " hipDeviceGetStreamPriorityRange hipStreamCreateWithPriority hipModuleOccupancyMaxActiveBlocksPerMultiprocessor"
    " hipRuntimeGetVersion hipStreamGetPriority hipStreamBeginCapture hipStreamEndCapture hipGraphInstantiate"
    " hipHostGetDevicePointer hipPointerGetAttributes hipDeviceSynchronize hipFree hipHostFree hipHostUnregister"
    " hipStreamDestroy hipEventDestroy hipGraphDestroy hipGraphExecDestroy ";

/* These also serve a capture, which falls back on plain replay, or a call that destroys a handle. */
static const char sometimes_dispensable[] = " hipModuleLaunchKernel hipStreamSynchronize hipGetDevice hipSetDevice ";

static int blocks_kept; /* for loaded kernels, by a process in which nothing failed */

static void start_runtime(void)
{
    use_version(HIP_7_14);
    gpu(0);
    CHECK_HIP(hipSetDevice(CALLERS_GPU));
    heap_watch();
}

static void count_blocks_kept(void)
{
    start_runtime();
    CHECK_OK(run_program());
    const int kept = heap_live_blocks();
    CHECK_OK(run_program());
    CHECK_EQ(heap_live_blocks(), kept);
    check_all_released();
    printf("%d", kept);
}

static void fail_once(void)
{
    start_runtime();
    if (failing_call)
        fake_hip_fail(failing_call, skipped, hipErrorUnknown);
    else
        heap_fail(skipped);
    const hp_status status = run_program();
    if (!fake_hip_failed_call() && !heap_has_failed())
        _exit(NEVER_CAME);
    if (!failing_call)
        CHECK_STATUS(status, did_without_memory ? HP_OK : HP_ERROR_OUT_OF_MEMORY);
    else if (status == HP_OK)
        CHECK(is_one_of(failing_call, dispensable) || is_one_of(failing_call, sometimes_dispensable));
    else if (!is_one_of(failing_call, " hipHostGetDevicePointer hipMemGetAddressRange "))
        CHECK_STATUS(status, HP_ERROR_DEVICE, "amd:", "failed", "fake error 999");

    CHECK_HIP(hipSetDevice(CALLERS_GPU));
    CHECK_OK(run_program());
    CHECK_EQ(heap_live_blocks(), blocks_kept);
    CHECK(fake_hip_count(0).modules == 2 && fake_hip_count(1).modules == 0);
    /* A handle whose device cannot be made current cannot be given back to the runtime. */
    if (status != HP_OK || !is_one_of(failing_call, " hipGetDevice hipSetDevice "))
        check_all_released();
}

/* Returns how many there were to fail. */
static long fail_each(const char *call, void (*body)(void))
{
    failing_call = call;
    /* These two surround every other call, through one function. */
    const int stride = is_one_of(call, " hipGetDevice hipSetDevice ") ? 7 : 1;
    for (skipped = 0;; skipped += stride) {
        test_context("failing %s after %ld that succeed", call ? call : "a call", skipped);
        const test_result result = run_in_child(body);
        if (result.status == NEVER_CAME)
            return skipped;
        if (result.status != 0)
            FAIL("status %d:\n%s", result.status, result.output);
    }
}

static void measure_clean_run(void)
{
    const test_result result = run_in_child(count_blocks_kept);
    if (result.status != 0)
        FAIL("status %d:\n%s", result.status, result.output);
    blocks_kept = atoi(result.output);
    CHECK(blocks_kept > 0);
}

TEST(failures, of_each_runtime_call)
{
    /* These cannot fail, or come only when the backend opens, or serve modules that are built at run time and a
     * program's own kernels. */
    static const char elsewhere[] =
        " hipGetLastError hipGetErrorString hipGetDeviceCount hipDeviceGet hipDeviceGetName hipDeviceTotalMem"
        " hipGetDeviceProperties hipGetDevicePropertiesR0600 hipDeviceGetAttribute hipModuleUnload"
        " hipFuncGetAttributes hipOccupancyMaxActiveBlocksPerMultiprocessor hipLaunchKernel ";
    measure_clean_run();
    for (const char **call = plugin_calls(); *call; call++)
        if (!fail_each(*call, fail_once) && !is_one_of(*call, elsewhere))
            FAIL("the program never makes the plugin call %s", *call);
}

TEST(failures, of_each_host_allocation)
{
    measure_clean_run();
    CHECK(fail_each(NULL, fail_once) > 30);
}

static void fail_while_opening(void)
{
    hp_device *device;
    fake_hip_fail(NULL, skipped, hipErrorUnknown);
    const hp_status status = hp_device_find("amd:0", &device);
    if (!fake_hip_failed_call())
        _exit(NEVER_CAME);
    CHECK_STATUS(status, HP_ERROR_NO_DEVICE, "no amd device", "fake error 999");
    CHECK_OK(hp_device_find("host", &device));
}

TEST(failures, of_each_call_that_opens_the_backend)
{
    CHECK(fail_each(NULL, fail_while_opening) > 10);
}

CHILD_TEST(failures, keep_their_kind)
{
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *buffer;
    fake_hip_fail("hipMalloc", 0, hipErrorOutOfMemory);
    CHECK_STATUS(hp_buffer_create(queue, 12345, NULL, &buffer), HP_ERROR_OUT_OF_MEMORY, "12345", "amd:0");
    fake_hip_fail("hipModuleLoadData", 0, hipErrorNoBinaryForGpu);
    CHECK_STATUS(hp_launch(queue, &idle, hp_groups(1)), HP_ERROR_IMAGE, "idle");
    fake_hip_fail("hipModuleLaunchKernel", 0, hipErrorLaunchOutOfResources);
    CHECK_STATUS(hp_launch(queue, &idle, hp_groups(1)), HP_ERROR_LIMIT, "idle");
    CHECK_OK(hp_launch(queue, &idle, hp_groups(1)));
}

/* One launch, so that the table has it or says that it is missing. */
static void fail_while_timing(void)
{
    setenv("HIPAR_PROFILE", "1", 1);
    hp_queue *queue = queue_on_gpu(0);
    fake_hip_fail(failing_call, skipped, hipErrorUnknown);
    CHECK_OK(hp_launch(queue, &idle, hp_groups(1)));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_STR_EQ(hp_last_error(), "");
    hp_queue_destroy(queue);
    CHECK(fake_hip_failed_call() && fake_hip_count(0).launches == 1);
    check_all_released();
}

TEST(failures, to_time_a_launch_are_counted_and_do_not_stop_it)
{
    static const char *const calls[] = {"hipEventQuery", "hipEventElapsedTime", "hipEventCreateWithFlags",
                                        "hipEventRecord"};
    for (int i = 0; i < 6; i++) {
        failing_call = calls[i < 4 ? i : i - 2];
        skipped = i / 4;
        const test_result result = run_in_child(fail_while_timing);
        test_context("%s", result.output);
        CHECK_EQ(result.status, 0);
        CHECK_CONTAINS(result.output, "calls that could not be timed: 1\n");
    }
}

CHILD_TEST(failures, of_a_kernel_fail_waits_and_let_handles_go)
{
    use_version(HIP_7_14);
    hp_queue *queue = queue_on_gpu(0), *other = queue_on_gpu(0), *healthy = queue_on_gpu(1);
    hp_buffer *data;
    hp_event *event;
    int value;
    CHECK_OK(hp_buffer_create(queue, sizeof value, NULL, &data));
    CHECK_OK(hp_launch_with(queue, &increase, hp_elements(1), NULL, HP_NO_WAIT, &event, hp_arg_pointer(&value), 1));
    CHECK_OK(hp_launch(queue, &increase, hp_elements(1), data, 1));
    CHECK_STATUS(hp_buffer_read(other, data, 0, sizeof value, &value), HP_ERROR_DEVICE, "amd:0");
    CHECK_STATUS(hp_event_wait(event), HP_ERROR_DEVICE);
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_DEVICE);
    CHECK_OK(hp_queue_wait(healthy));
    hp_event_destroy(event);
    hp_buffer_destroy(data);
    hp_queue_destroy(queue);
    hp_queue_destroy(other);
    hp_queue_destroy(healthy);
    check_all_released();
}
