/* What is NVIDIA's own, but for launches and the cache. HIP wraps none of these calls, or wraps forms that CUDA has
 * removed. */
#include "gpu.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const hpi_vendor_facts hpi_vendor = {"nvidia", HP_DEVICE_NVIDIA, HPI_IMAGE_NVIDIA, INT64_MAX, false};

/* Each device's primary context, which the program's own runtime shares. Kept for good, from the first use. */
static _Atomic CUcontext contexts[HPI_MAX_DEVICES];

hipError_t hpi_vendor_describe(int device, hpi_gpu *gpu)
{
    int major, minor, local, unit_local;
    HPI_HIP_TRY(hipDeviceGetAttribute(&major, hipDeviceAttributeComputeCapabilityMajor, device));
    HPI_HIP_TRY(hipDeviceGetAttribute(&minor, hipDeviceAttributeComputeCapabilityMinor, device));
    HPI_HIP_TRY(
        hipCUDAErrorTohipError(cudaDeviceGetAttribute(&local, cudaDevAttrMaxSharedMemoryPerBlockOptin, device)));
    HPI_HIP_TRY(hipCUDAErrorTohipError(
        cudaDeviceGetAttribute(&unit_local, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device)));
    snprintf(gpu->target, sizeof gpu->target, "sm_%d%d", major, minor);
    gpu->local_bytes = (size_t)local;
    gpu->unit_local_bytes = (size_t)unit_local;
    gpu->cache_line_bytes = 128;
    return hipSuccess;
}

/* Threads that race here retain the same context. */
static hipError_t retain_context(int device)
{
    CUdevice handle;
    CUcontext context;
    HPI_HIP_TRY(hipDeviceGet(&handle, device));
    HPI_HIP_TRY(hipCUResultTohipError(cuDevicePrimaryCtxRetain(&context, handle)));
    contexts[device] = context;
    return hipSuccess;
}

/* By context, since going back with cudaSetDevice() would make one on a device that the program never used. */
hipError_t hpi_vendor_enter(hpi_visit *visit)
{
    if (!contexts[visit->device])
        HPI_HIP_TRY(retain_context(visit->device));
    CUcontext previous;
    HPI_HIP_TRY(hipCUResultTohipError(cuCtxGetCurrent(&previous)));
    if (previous == contexts[visit->device])
        return hipSuccess;
    HPI_HIP_TRY(hipCUResultTohipError(cuCtxSetCurrent(contexts[visit->device])));
    /* A thread with no context is on the first device already, so that one can stay, as CUDA itself would leave it. */
    visit->switched = previous || visit->device;
    visit->previous = (uintptr_t)previous;
    return hipSuccess;
}

void hpi_vendor_leave(const hpi_visit *visit)
{
    (void)cuCtxSetCurrent((CUcontext)visit->previous);
}

/* Machine code runs on later chips of its major version, and PTX on all later chips. A suffix narrows that: "a" to the
 * one chip, "f" to the major version. */
static bool part_fits(long device, const char *part)
{
    const bool ptx = strncmp(part, "compute_", strlen("compute_")) == 0;
    char *suffix;
    const long built = strtol(part + strcspn(part, "0123456789"), &suffix, 10);
    if (*suffix == 'a')
        return built == device;
    return built && built <= device && ((ptx && *suffix != 'f') || built / 10 == device / 10);
}

bool hpi_vendor_image_fits(const char *device_target, const char *image_target)
{
    const long device = strtol(device_target + strlen("sm_"), NULL, 10);
    for (const char *part = image_target; *part; part += strspn(part, ",")) {
        if (part_fits(device, part))
            return true;
        part += strcspn(part, ",");
    }
    return false;
}

bool hpi_vendor_trusts_graphs(void)
{
    return true;
}

hipError_t hpi_vendor_ready(void *found, bool native, size_t local_bytes, void **function, hpi_kernel_limits *limits)
{
    HPI_HIP_TRY(hpi_function_limits(found, limits));
    const int spare = (int)(local_bytes - limits->static_local_bytes);
    HPI_HIP_TRY(
        hipCUResultTohipError(cuFuncSetAttribute(found, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, spare)));
    *function = found;
    return hipSuccess;
}

hipError_t hpi_vendor_residency(void *function, int items, size_t local_bytes, int *groups)
{
    return hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(groups, function, items, local_bytes);
}

static struct cudaPitchedPtr pitched(const void *address, hp_pitch pitch)
{
    return (struct cudaPitchedPtr){(void *)address, pitch.row_bytes, pitch.row_bytes,
                                   pitch.slice_bytes / pitch.row_bytes};
}

int hpi_vendor_owner(const void *address, bool *is_plain)
{
    struct cudaPointerAttributes found;
    const bool known = hpi_attempt(hipCUDAErrorTohipError(cudaPointerGetAttributes(&found, address)));
    const bool owned = known && found.type == cudaMemoryTypeDevice;
    if (is_plain)
        *is_plain = owned;
    return owned ? found.device : -1;
}

hipError_t hpi_vendor_copy_slices(const hpi_copy *copy, hipStream_t stream)
{
    const struct cudaMemcpy3DParms box = {.srcPtr = pitched(copy->from, copy->from_pitch),
                                          .dstPtr = pitched(copy->to, copy->to_pitch),
                                          .extent = {copy->width, copy->rows, copy->slices},
                                          .kind = cudaMemcpyDefault};
    return hipCUDAErrorTohipError(cudaMemcpy3DAsync(&box, stream));
}

hipError_t hpi_vendor_graph_instantiate(hipGraph_t graph, hipGraphExec_t *out)
{
    return hipCUDAErrorTohipError(cudaGraphInstantiateWithFlags(out, graph, cudaGraphInstantiateFlagUseNodePriority));
}

bool hpi_vendor_graph_update(hipGraphExec_t executable, hipGraph_t graph)
{
    cudaGraphExecUpdateResultInfo result;
    return cudaGraphExecUpdate(executable, graph, &result) == cudaSuccess;
}

hipError_t hpi_vendor_graph_destroy(hipGraphExec_t executable)
{
    return hipGraphExecDestroy(executable);
}
