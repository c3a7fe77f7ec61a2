/* The fake really enforces what the other tests rely on it for. */
#define _GNU_SOURCE
#include "support.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static void *heap_image(void)
{
    const hpi_module *module = ((const hpi_kernel_body *)idle.hpi_body)->module;
    for (const hpi_image *image = module->images; image < module->images + module->image_count; image++)
        if (image->kind == HPI_IMAGE_AMD && strcmp(image->target, TESTED_PROCESSOR) == 0)
            return memcpy(test_alloc(image->length), image->data, image->length);
    FAIL("the kernels have no code for " TESTED_PROCESSOR);
    return NULL;
}

static hipModule_t load(const void *image)
{
    hipModule_t module;
    CHECK_HIP(hipModuleLoadData(&module, image));
    return module;
}

static hipFunction_t function_of(hipModule_t module, const char *name)
{
    hipFunction_t function;
    CHECK_HIP(hipModuleGetFunction(&function, module, name));
    return function;
}

#define ABORT_TEST(name, message) \
    static void name(void); \
    TEST(rules, name##_aborts) \
    { \
        const test_result result = run_in_child(name); \
        CHECK_CONTAINS(result.output, "fake HIP: ", message); \
        CHECK_EQ(result.status, 128 + SIGABRT); \
    } \
    static void name(void)

ABORT_TEST(a_module_of_another_device, "a module of device 0 was used with device 1")
{
    hipModule_t module = load(heap_image());
    CHECK_HIP(hipSetDevice(1));
    function_of(module, "hpi_entry_idle");
}

ABORT_TEST(an_image_that_does_not_fit, "no code object fits gfx1012")
{
    use_version(HIP_5_2);
    setenv("FAKE_HIP_PROCESSORS", "gfx1012", 1);
    load(heap_image());
}

ABORT_TEST(an_image_that_is_not_kept, "freed or changed")
{
    char *image = heap_image();
    hipModule_t module = load(image);
    image[0] = 0;
    function_of(module, "hpi_entry_idle");
}

ABORT_TEST(a_kernel_fault, "memory access fault")
{
    hp_queue *queue = queue_on_gpu(1);
    void *elsewhere;
    CHECK_HIP(hipMalloc(&elsewhere, sizeof(int)));
    CHECK_OK(hp_launch(queue, &increase, hp_elements(1), hp_arg_pointer(elsewhere), 1));
    hp_queue_destroy(queue);
}

ABORT_TEST(a_stale_stream, "not a live stream")
{
    hipStream_t stream;
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    CHECK_HIP(hipStreamDestroy(stream));
    CHECK_HIP(hipStreamSynchronize(stream));
}

static void ask_for_the_device(void)
{
    current_gpu();
}

ABORT_TEST(a_call_at_exit, "after the runtime has shut down")
{
    atexit(ask_for_the_device);
    current_gpu();
    exit(0);
}

static void touch_device_memory(void)
{
    void *memory;
    CHECK_HIP(hipMalloc(&memory, 1));
    *(volatile char *)memory = 1;
}

TEST(rules, the_host_cannot_touch_device_memory)
{
    CHECK_EQ(run_in_child(touch_device_memory).status, 128 + SIGSEGV);
}

CHILD_TEST(rules, launches_have_amds_limits)
{
    hipModule_t module = load(heap_image());
    hipFunction_t any = function_of(module, "hpi_entry_idle"), bounded = function_of(module, "hpi_entry_mirror");
    void *arguments[] = {&(hpi_launch){0}};
#define LAUNCH(function, x, y, items) hipModuleLaunchKernel(function, x, y, 1, items, 1, 1, 0, NULL, arguments, NULL)
    CHECK_HIP(LAUNCH(any, (1 << 22) - 1, 1, 1024));
    CHECK_EQ(LAUNCH(any, 1 << 22, 1, 1024), hipErrorInvalidConfiguration);
    CHECK_EQ(LAUNCH(any, 1, 65537, 1), hipErrorInvalidConfiguration);
    CHECK_EQ(LAUNCH(any, 0, 1, 1), hipErrorInvalidValue);
    CHECK_EQ(LAUNCH(bounded, 1, 1, 257), hipErrorLaunchFailure);
    CHECK_HIP(hipSetDevice(1));
    CHECK_EQ(LAUNCH(any, 1, 1, 1), hipErrorInvalidResourceHandle);
}

CHILD_TEST(rules, work_runs_as_late_as_it_may)
{
    hipStream_t first, second;
    int values[] = {1, 2, 3};
    CHECK_HIP(hipStreamCreateWithFlags(&first, hipStreamNonBlocking));
    CHECK_HIP(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
    CHECK_HIP(hipMemcpyAsync(&values[1], &values[0], sizeof(int), hipMemcpyDefault, first));
    CHECK_HIP(hipMemcpyAsync(&values[2], &values[1], sizeof(int), hipMemcpyDefault, second));
    CHECK_HIP(hipStreamSynchronize(second));
    CHECK_HIP(hipStreamSynchronize(first));
    CHECK(values[1] == 1 && values[2] == 2);
}

/* A call that it lacked would go to the real runtime, unnoticed. */
TEST(rules, the_fake_has_every_call_that_the_plugin_makes)
{
    for (const char **call = plugin_calls(); *call; call++) {
        Dl_info library;
        test_context("%s", *call);
        CHECK(dladdr(dlsym(RTLD_DEFAULT, *call), &library));
        CHECK_CONTAINS(library.dli_fname, "libfake-hip");
    }
}
