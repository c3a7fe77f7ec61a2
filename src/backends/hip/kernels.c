/* Loading modules and their kernels. */
#include "gpu.h"

#include <stdlib.h>
#include <string.h>

enum { IMAGE_ALIGNMENT = 4096 };

/* AMD's runtime keeps the pointer that it is given, and reopens the file behind a mapped one. So it gets a copy. */
typedef struct gpu_module {
    hipModule_t handle;
    char *image;
} gpu_module;

/* Some runtimes abort when they are given an image that does not fit. */
static bool image_fits(int device, const hpi_image *image)
{
    return hpi_vendor_image_fits(hpi_gpus[device].target, image->target);
}

static hipError_t load_copy(const hpi_image *image, void **out)
{
    void *copy = NULL;
    gpu_module *module = malloc(sizeof *module);
    hipError_t error = hipErrorOutOfMemory;
    if (module && posix_memalign(&copy, IMAGE_ALIGNMENT, image->length + 1) == 0) {
        module->image = memcpy(copy, image->data, image->length);
        module->image[image->length] = '\0';
        error = hipModuleLoadData(&module->handle, copy);
    }
    if (error == hipSuccess) {
        *out = module;
        return hipSuccess;
    }
    free(copy);
    free(module);
    return error;
}

static hp_status module_load(int device, const hpi_image *image, void **out)
{
    return HPI_ON_DEVICE(device, "loading its code", load_copy(image, out));
}

static hipError_t unload_when_idle(hipModule_t module)
{
    hpi_attempt(hipDeviceSynchronize());
    return hipModuleUnload(module);
}

static void module_unload(int device, void *handle)
{
    gpu_module *module = handle;
    HPI_QUIETLY_ON_DEVICE(device, unload_when_idle(module->handle));
    free(module->image);
    free(module);
}

/* On a stream of its own, since the default stream would wait for the program's work. */
static hipError_t read_now(void *to, const void *from, size_t bytes)
{
    hipStream_t stream;
    HPI_HIP_TRY(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    const hipError_t copied = hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream);
    const hipError_t waited = hipStreamSynchronize(stream);
    hpi_attempt(hipStreamDestroy(stream));
    return copied != hipSuccess ? copied : waited;
}

static hipError_t read_global(const gpu_module *module, const char *symbol, void **data, size_t *bytes)
{
    hipDeviceptr_t address;
    size_t length;
    HPI_HIP_TRY(hipModuleGetGlobal(&address, &length, module->handle, symbol));
    void *copy = malloc(length);
    const hipError_t error = copy ? read_now(copy, (const void *)address, length) : hipErrorOutOfMemory;
    if (error != hipSuccess) {
        free(copy);
        return error;
    }
    *data = copy;
    *bytes = length;
    return hipSuccess;
}

static hp_status module_read(int device, void *module, const char *symbol, void **data, size_t *bytes)
{
    return HPI_ON_DEVICE(device, "reading a kernel's signature", read_global(module, symbol, data, bytes));
}

hipError_t hpi_function_limits(hipFunction_t function, hpi_kernel_limits *limits)
{
    int local, spilled;
    HPI_HIP_TRY(hipFuncGetAttribute(&limits->max_group, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    HPI_HIP_TRY(hipFuncGetAttribute(&limits->registers, HIP_FUNC_ATTRIBUTE_NUM_REGS, function));
    HPI_HIP_TRY(hipFuncGetAttribute(&local, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function));
    HPI_HIP_TRY(hipFuncGetAttribute(&spilled, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function));
    limits->static_local_bytes = (size_t)local;
    limits->spill_bytes = (size_t)spilled;
    return hipSuccess;
}

static hipError_t find_entry(int device, const gpu_module *module, const char *symbol, const hpi_native *native,
                             enum hpi_mapping mapping, void **function, hpi_kernel_limits *limits)
{
    hipFunction_t entry = NULL;
    if (module)
        HPI_HIP_TRY(hipModuleGetFunction(&entry, module->handle, symbol));
    void *found = module ? (void *)entry : (void *)native->find((int)mapping);
    if (!found)
        return hipErrorInvalidDeviceFunction;
    return hpi_vendor_ready(found, !module, hpi_gpus[device].local_bytes, function, limits);
}

static hp_status kernel_load(int device, void *module, const char *symbol, const hpi_kernel_body *body,
                             enum hpi_mapping mapping, void **function, hpi_kernel_limits *limits)
{
    const hpi_native *native = body->native;
    if (!module && native->kind != hpi_vendor.image_kind)
        return hpi_core->fail(HP_ERROR_IMAGE, "has no code for %s; its file was built for the other vendor",
                              hpi_gpus[device].name);
    return HPI_ON_DEVICE(device, "finding its entry point",
                         find_entry(device, module, symbol, native, mapping, function, limits));
}

static hp_status kernel_residency(int device, void *function, int items, size_t local_bytes, int *groups)
{
    return HPI_ON_DEVICE(device, "asking for a kernel's occupancy",
                         hpi_vendor_residency(function, items, local_bytes, groups));
}

void hpi_add_kernel_calls(hpi_backend *table)
{
    table->image_fits = image_fits;
    table->module_load = module_load;
    table->module_unload = module_unload;
    table->module_read = module_read;
    table->kernel_load = kernel_load;
    table->kernel_residency = kernel_residency;
}
