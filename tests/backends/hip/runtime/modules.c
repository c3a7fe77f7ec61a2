/* Modules, their functions and launches. */
#define _GNU_SOURCE
#include "state.h"

#include <dlfcn.h>
#include <hipar/abi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GRID_YZ = 65536, FIRST_WITHOUT_ABORT = 50300000 };

struct ihipModule_t {
    int device;
    const void *image; /* the caller's, which must stay equal to `copy` */
    void *copy;
    fake_program program;
    hipFunction_t functions;
    long users;
};

static void (*launch_watcher)(const unsigned grid[3], const void *first_argument);

void fake_hip_watch_launches(void (*watcher)(const unsigned grid[3], const void *first_argument))
{
    launch_watcher = watcher;
}

hipError_t hipModuleLoadData(hipModule_t *out, const void *image)
{
    ENTER();
    const size_t bytes = fake_image_bytes(image);
    REQUIRE(bytes, hipErrorInvalidImage);
    /* The real runtime reopens a mapped file by its name, which can fail. */
    REQUIRE(!dladdr(image, &(Dl_info){0}), hipErrorFileNotFound);
    const bool fits = fake_image_fits(image, fake_devices[fake_current].processor);
    if (!fits && fake_version < FIRST_WITHOUT_ABORT)
        fake_abort("no code object fits %s", fake_devices[fake_current].processor);
    REQUIRE(fits, hipErrorNoBinaryForGpu);
    const size_t loaded_bytes = fake_image_loaded_bytes(image);
    char *loaded = fake_allocate_global(fake_current, loaded_bytes);
    REQUIRE(loaded, hipErrorOutOfMemory);
    fake_memory_open();
    fake_image_load(image, loaded);
    fake_memory_close();
    hipModule_t module = *out = fake_handle_create(sizeof *module);
    module->device = fake_current;
    module->image = image;
    module->copy = memcpy(fake_calloc(bytes), image, bytes);
    module->program = (fake_program){module->copy, loaded, loaded_bytes, NULL};
    fake_devices[fake_current].census.modules++;
    return hipSuccess;
}

static void check_module(hipModule_t module)
{
    fake_handle_check(module, "module");
    if (module->device != fake_current)
        fake_abort("a module of device %d was used with device %d current", module->device, fake_current);
    if (memcmp(module->image, module->copy, fake_image_bytes(module->copy)) != 0)
        fake_abort("a module's image was freed or changed");
}

hipError_t hipModuleUnload(hipModule_t module)
{
    ENTER_ANYWAY();
    check_module(module);
    if (module->users)
        fake_abort("a module was unloaded while its kernels were running");
    for (hipFunction_t next; module->functions; module->functions = next) {
        next = module->functions->next;
        fake_handle_destroy(module->functions);
    }
    fake_forget_program(&module->program);
    fake_release_global(module->program.loaded);
    fake_devices[module->device].census.modules--;
    free(module->copy);
    fake_handle_destroy(module);
    return outcome;
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *bytes, hipModule_t module, const char *name)
{
    ENTER();
    check_module(module);
    *address = fake_program_symbol(&module->program, name, bytes);
    REQUIRE(*address, hipErrorNotFound);
    return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *out, hipModule_t module, const char *name)
{
    ENTER();
    check_module(module);
    fake_kernel kernel;
    REQUIRE(fake_image_kernel(module->copy, name, &kernel), hipErrorNotFound);
    *out = fake_handle_create(sizeof **out);
    **out = (struct ihipModuleSymbol_t){
        module->functions, module, &module->program, fake_find_entry(&module->program, name), kernel, ""};
    snprintf((*out)->name, sizeof(*out)->name, "%s", name);
    module->functions = *out;
    return hipSuccess;
}

static size_t attribute_of(const fake_kernel *kernel, hipFunction_attribute attribute)
{
    switch (attribute) {
    case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
        return kernel->max_group;
    case HIP_FUNC_ATTRIBUTE_NUM_REGS:
        return kernel->registers;
    case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
        return kernel->local_bytes;
    case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
        return kernel->spill_bytes;
    default:
        fake_abort("function attribute %d is not modelled", (int)attribute);
    }
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function)
{
    ENTER();
    fake_handle_check(function, "function");
    check_module(function->module);
    *value = (int)attribute_of(&function->kernel, attribute);
    return hipSuccess;
}

int fake_residency(int items, size_t local_bytes)
{
    const size_t by_items = FAKE_HIP_UNIT_ITEMS / (((size_t)items + 63) / 64 * 64);
    return (int)(by_items * local_bytes > FAKE_HIP_LOCAL_BYTES ? FAKE_HIP_LOCAL_BYTES / local_bytes : by_items);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, hipFunction_t function, int items,
                                                              size_t local_bytes)
{
    ENTER();
    fake_handle_check(function, "function");
    check_module(function->module);
    REQUIRE(items > 0, hipErrorInvalidValue);
    *groups = fake_residency(items, local_bytes + function->kernel.local_bytes);
    return hipSuccess;
}

static void run_launch(const fake_task *task, int device)
{
    fake_launch *l = (fake_launch *)task;
    fake_handle_check(l->function, "function");
    fake_run(l, device);
}

static hipError_t check_sizes(const fake_kernel *kernel, const unsigned grid[3], const unsigned shape[3],
                              size_t local_bytes)
{
    const double items = (double)shape[0] * shape[1] * shape[2], groups = (double)grid[0] * grid[1] * grid[2];
    REQUIRE(items > 0 && groups > 0 && local_bytes <= FAKE_HIP_LOCAL_BYTES, hipErrorInvalidValue);
    REQUIRE(items <= MAX_GROUP && grid[0] <= INT32_MAX && grid[1] <= MAX_GRID_YZ && grid[2] <= MAX_GRID_YZ &&
                items * groups <= UINT32_MAX,
            hipErrorInvalidConfiguration);
    REQUIRE(items <= (double)kernel->max_group, hipErrorLaunchFailure);
    if (local_bytes + kernel->local_bytes > FAKE_HIP_LOCAL_BYTES || kernel->block_bytes > HPI_MAX_BLOCK_BYTES)
        fake_abort("a launch has more local memory or arguments than fit, which the real runtime does not check");
    return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                                 unsigned y, unsigned z, unsigned local_bytes, hipStream_t stream, void **arguments,
                                 void **extra)
{
    ENTER();
    const unsigned grid[3] = {grid_x, grid_y, grid_z}, shape[3] = {x, y, z};
    fake_handle_check(function, "function");
    const fake_kernel *kernel = &function->kernel;
    REQUIRE(arguments && !extra, hipErrorInvalidValue);
    REQUIRE(fake_stream_device(stream) == fake_current && function->module->device == fake_current,
            hipErrorInvalidResourceHandle);
    const hipError_t refusal = check_sizes(kernel, grid, shape, local_bytes);
    if (refusal != hipSuccess)
        return refusal;
    fake_devices[fake_current].census.launches++;
    if (launch_watcher) {
        launch_watcher(grid, arguments[0]);
        return hipSuccess;
    }
    fake_launch *l = NEW_TASK(fake_launch, run_launch, kernel->block_bytes);
    l->task.users[0] = &function->module->users;
    l->function = function;
    l->local_bytes = local_bytes;
    memcpy(l->grid, grid, sizeof grid);
    memcpy(l->shape, shape, sizeof shape);
    for (size_t i = 0; i < kernel->argument_count; i++)
        memcpy(l->block + kernel->arguments[i].offset, arguments[i], kernel->arguments[i].bytes);
    return fake_submit(stream, &l->task);
}
