/* Opening the backend, keeping the caller's current device, and reporting the runtime's errors. */
#include "gpu.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

const hpi_services *hpi_core;
hpi_gpu hpi_gpus[HPI_MAX_DEVICES];

/* Why the vendor's runtime may no longer be called, or NULL. */
static const char *_Atomic closed;

static void note_exit(void)
{
    closed = "the process is exiting, and the GPU runtime has shut down";
}

static void note_fork(void)
{
    closed = "a GPU cannot be used after fork(); fork before the first hipar call, or exec";
}

static hp_status status_of(hipError_t error)
{
    switch (error) {
    case hipErrorOutOfMemory:
        return HP_ERROR_OUT_OF_MEMORY;
    case hipErrorInvalidDeviceFunction:
    case hipErrorInvalidImage:
    case hipErrorInvalidKernelFile:
    case hipErrorNoBinaryForGpu:
    case hipErrorNotFound:
        return HP_ERROR_IMAGE;
    case hipErrorLaunchOutOfResources:
        return HP_ERROR_LIMIT;
    case hipErrorNotSupported:
        return HP_ERROR_UNSUPPORTED;
    default:
        return HP_ERROR_DEVICE;
    }
}

hipError_t hpi_visit_enter(int device, hpi_visit *visit)
{
    *visit = (hpi_visit){.device = device};
    return closed ? hipErrorDeinitialized : hpi_vendor_enter(visit);
}

hp_status hpi_visit_leave(const hpi_visit *visit, hipError_t error, const char *doing)
{
    /* The program may share the runtime, and must not find hipar's error there. */
    if (error != hipSuccess && !closed)
        (void)hipGetLastError();
    if (visit->switched)
        hpi_vendor_leave(visit);
    if (error == hipSuccess || !doing)
        return HP_OK;
    return hpi_core->fail(status_of(error), "%s: %s failed: %s (error %d)", hpi_gpus[visit->device].name, doing,
                          closed ? closed : hipGetErrorString(error), (int)error);
}

/* Makes no context, so a device that is only listed costs nothing. */
static hipError_t describe(int device, hp_device_info *info)
{
    hpi_gpu *gpu = &hpi_gpus[device];
    hipDevice_t handle;
    snprintf(gpu->name, sizeof gpu->name, "%s:%d", hpi_vendor.name, device % HPI_MAX_DEVICES);
    HPI_HIP_TRY(hipDeviceGet(&handle, device));
    HPI_HIP_TRY(hipDeviceGetName(gpu->model, sizeof gpu->model - 1, handle));
    HPI_HIP_TRY(hpi_vendor_describe(device, gpu));
    *info = (hp_device_info){.name = gpu->name,
                             .model = gpu->model,
                             .target = gpu->target,
                             .kind = hpi_vendor.kind,
                             .local_bytes = gpu->local_bytes,
                             .cache_line_bytes = gpu->cache_line_bytes};
    HPI_HIP_TRY(hipDeviceTotalMem(&info->memory_bytes, handle));
    HPI_HIP_TRY(hipDeviceGetAttribute(&info->compute_units, hipDeviceAttributeMultiprocessorCount, device));
    HPI_HIP_TRY(hipDeviceGetAttribute(&info->max_group, hipDeviceAttributeMaxThreadsPerBlock, device));
    HPI_HIP_TRY(hipDeviceGetAttribute(&gpu->unit_items, hipDeviceAttributeMaxThreadsPerMultiProcessor, device));
    return hipDeviceGetAttribute(&info->wave_width, hipDeviceAttributeWarpSize, device);
}

static hp_status open_gpus(const hpi_services *services, hp_device_info *devices, int *count)
{
    hpi_core = services;
    int found = 0;
    hipError_t error = hipGetDeviceCount(&found);
    if (found > HPI_MAX_DEVICES)
        found = HPI_MAX_DEVICES;
    for (int device = 0; error == hipSuccess && device < found; device++)
        error = describe(device, &devices[device]);
    if (error != hipSuccess)
        return services->fail(error == hipErrorNoDevice ? HP_ERROR_NO_DEVICE : HP_ERROR_DEVICE, "the runtime says: %s",
                              hipGetErrorString(error));
    if (!found)
        return services->fail(HP_ERROR_NO_DEVICE, "the runtime finds no GPU");
    /* Registered after the runtime's own clean-up, this comes before it. A handler of the program's that comes later
     * still can then destroy its handles without calling a runtime that has gone. */
    if (atexit(note_exit) != 0 || pthread_atfork(NULL, NULL, note_fork) != 0)
        return services->fail(HP_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    *count = found;
    return HP_OK;
}

static int current_device(void)
{
    int device;
    return !closed && hpi_attempt(hipGetDevice(&device)) ? device : 0;
}

static int unit_items(int device)
{
    return hpi_gpus[device].unit_items;
}

static bool carries_atomics(int device)
{
    return !hpi_gpus[device].lacks_host_atomics;
}

const hpi_backend *hpi_plugin(void)
{
    static hpi_backend table;
    table = (hpi_backend){.version = HPI_VERSION,
                          .image_kind = hpi_vendor.image_kind,
                          .open = open_gpus,
                          .current_device = current_device,
                          .unit_items = unit_items,
                          .carries_atomics = hpi_vendor.atomics_vary ? carries_atomics : NULL,
                          .data_hints = hpi_vendor_data_hints};
    hpi_add_memory_calls(&table);
    hpi_add_borrowing_calls(&table);
    hpi_add_stream_calls(&table);
    hpi_add_kernel_calls(&table);
    hpi_add_launch_calls(&table);
    hpi_add_graph_calls(&table);
    hpi_add_range_calls(&table);
    return &table;
}
