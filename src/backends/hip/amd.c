/* What is AMD's own. */
#include "gpu.h"

#include <stdio.h>
#include <string.h>

/* Before HIP 7.14, graphs could drop nodes when several threads used the runtime. */
enum { FIRST_TRUSTED_GRAPHS = 71400000 };

/* The runtime counts a grid's threads in 32 bits. */
const hpi_vendor_facts hpi_vendor = {"amd", HP_DEVICE_AMD, HPI_IMAGE_AMD, UINT32_MAX, true};

hipError_t hpi_vendor_describe(int device, hpi_gpu *gpu)
{
    hipDeviceProp_t properties;
    HPI_HIP_TRY(hipGetDeviceProperties(&properties, device));
    const char *processor = properties.gcnArchName;
    snprintf(gpu->target, sizeof gpu->target, "%.*s", (int)strcspn(processor, ":"), processor);
    gpu->local_bytes = properties.sharedMemPerBlock;
    gpu->unit_local_bytes = properties.maxSharedMemoryPerMultiProcessor;
    gpu->cache_line_bytes = properties.warpSize == 64 && strcmp(gpu->target, "gfx90a") < 0 ? 64 : 128;
    int carried = 1;
    const hipError_t error = hipDeviceGetAttribute(&carried, hipDeviceAttributeHostNativeAtomicSupported, device);
    gpu->lacks_host_atomics = hpi_attempt(error) && !carried;
    if (error != hipErrorInvalidValue) /* which is how old runtimes refuse the question */
        return error;
    return hipSuccess;
}

hipError_t hpi_vendor_enter(hpi_visit *visit)
{
    int previous;
    HPI_HIP_TRY(hipGetDevice(&previous));
    if (previous != visit->device)
        HPI_HIP_TRY(hipSetDevice(visit->device));
    visit->switched = previous != visit->device;
    visit->previous = (uintptr_t)previous;
    return hipSuccess;
}

void hpi_vendor_leave(const hpi_visit *visit)
{
    hpi_attempt(hipSetDevice((int)visit->previous));
}

bool hpi_vendor_image_fits(const char *device_target, const char *image_target)
{
    return strcmp(device_target, image_target) == 0;
}

unsigned hpi_vendor_data_hints(int device)
{
    return 0;
}

bool hpi_vendor_trusts_graphs(void)
{
    int version;
    return hpi_attempt(hipRuntimeGetVersion(&version)) && version >= FIRST_TRUSTED_GRAPHS;
}

/* A function is a hipFunction_t, or a host stub. User addresses leave the top bit clear, so it tells which. */
#define STUB_MARK ((uintptr_t)1 << 63)

static const void *stub_of(const void *function)
{
    return (uintptr_t)function & STUB_MARK ? (const void *)((uintptr_t)function & ~STUB_MARK) : NULL;
}

static hipError_t stub_limits(const void *stub, hpi_kernel_limits *limits)
{
    hipFuncAttributes attributes;
    HPI_HIP_TRY(hipFuncGetAttributes(&attributes, stub));
    *limits = (hpi_kernel_limits){attributes.maxThreadsPerBlock, attributes.numRegs, attributes.sharedSizeBytes,
                                  attributes.localSizeBytes};
    return hipSuccess;
}

hipError_t hpi_vendor_ready(void *found, bool native, size_t local_bytes, void **function, hpi_kernel_limits *limits)
{
    HPI_HIP_TRY(native ? stub_limits(found, limits) : hpi_function_limits(found, limits));
    *function = native ? (void *)((uintptr_t)found | STUB_MARK) : found;
    return hipSuccess;
}

hipError_t hpi_vendor_residency(void *function, int items, size_t local_bytes, int *groups)
{
    const void *stub = stub_of(function);
    return stub ? hipOccupancyMaxActiveBlocksPerMultiprocessor(groups, stub, items, local_bytes)
                : hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(groups, function, items, local_bytes);
}

hipError_t hpi_vendor_launch(int device, hpi_stream *stream, const hpi_grid *launch)
{
    const void *stub = stub_of(launch->function);
    if (!stub)
        return hpi_function_launch(stream->target, launch);
    const dim3 grid = {launch->groups[0], launch->groups[1], launch->groups[2]};
    const dim3 shape = {launch->shape[0], launch->shape[1], launch->shape[2]};
    return hipLaunchKernel(stub, grid, shape, launch->parameters, launch->local_bytes, stream->target);
}

void hpi_vendor_forget_stream(int device, hpi_stream *stream)
{
}

/* For memory that another runtime has allocated, such as OpenMP's, HIP describes a stand-in that spans all addresses,
 * and that is always of device 0. */
static bool is_hips_own(const void *address)
{
    hipDeviceptr_t base;
    size_t bytes;
    return hpi_attempt(hipMemGetAddressRange(&base, &bytes, (hipDeviceptr_t)address)) && bytes <= PTRDIFF_MAX &&
           (uintptr_t)address - (uintptr_t)base < bytes;
}

int hpi_vendor_owner(const void *address, bool *is_plain)
{
    hipPointerAttribute_t found;
    const bool known = hpi_attempt(hipPointerGetAttributes(&found, address));
    const bool owned = known && found.devicePointer && !found.hostPointer && !found.isManaged;
    const bool is_told = owned && (found.device != 0 || is_hips_own(address));
    if (is_plain)
        *is_plain = is_told && !found.allocationFlags;
    return is_told ? found.device : owned ? HPI_UNTOLD_OWNER : -1;
}

hipError_t hpi_vendor_copy_slices(const hpi_copy *copy, hipStream_t stream)
{
    return hipErrorNotSupported;
}

hipError_t hpi_vendor_graph_instantiate(hipGraph_t graph, hipGraphExec_t *out)
{
    return hipGraphInstantiate(out, graph, NULL, NULL, 0);
}

/* HIP promises nothing about changing or destroying a graph that is still running. */
bool hpi_vendor_graph_update(hipGraphExec_t executable, hipGraph_t graph)
{
    return false;
}

hipError_t hpi_vendor_graph_destroy(hipGraphExec_t executable)
{
    hpi_attempt(hipDeviceSynchronize());
    return hipGraphExecDestroy(executable);
}
