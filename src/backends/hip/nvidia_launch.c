/* Launching on NVIDIA with what may be ignored: a priority, a policy in the L2 cache for one argument, and an early
 * start for a later pass. */
#include "gpu.h"

#include <stdlib.h>

/* Code that was built for an earlier architecture does not wait, though it runs on this one. */
static bool may_start_early(const hpi_stream *stream, const hpi_grid *launch)
{
    int architecture;
    return launch->follows && stream->target == stream->own &&
           cuFuncGetAttribute(&architecture, CU_FUNC_ATTRIBUTE_PTX_VERSION, launch->function) == CUDA_SUCCESS &&
           architecture >= 90;
}

/* False if nothing was launched. */
static bool launch_with_attributes(int device, hpi_stream *stream, const hpi_grid *launch)
{
    hpi_hints none = {0}, *hints = launch->hints ? launch->hints : &none;
    CUlaunchAttribute attributes[3] = {0};
    unsigned count = 0, keys = 0;
    int level;
    if ((hints->wanted & HPI_HINTS_URGENT) && hpi_priority_level(hints->priority, &level) == hipSuccess && level) {
        attributes[count].id = CU_LAUNCH_ATTRIBUTE_PRIORITY;
        attributes[count++].value.priority = level;
        keys |= hints->wanted & HPI_HINTS_URGENT;
    }
    if (hints->data_keys && hpi_choose_window(device, stream, hints, &attributes[count].value.accessPolicyWindow)) {
        attributes[count++].id = CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW;
        keys |= hints->data_keys;
    }
    if (may_start_early(stream, launch)) {
        attributes[count].id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
        attributes[count++].value.programmaticStreamSerializationAllowed = 1;
    }
    const unsigned *grid = launch->groups, *shape = launch->shape;
    const CUlaunchConfig configuration = {
        grid[0],        grid[1],    grid[2], shape[0], shape[1], shape[2], launch->local_bytes,
        stream->target, attributes, count};
    if (!count || cuLaunchKernelEx(&configuration, launch->function, launch->parameters, NULL) != CUDA_SUCCESS)
        return false;
    hints->applied |= keys;
    return true;
}

static void note_node(hpi_stream *stream)
{
    hpi_nodes *nodes = &stream->nodes;
    const CUgraphNode *last;
    CUstreamCaptureStatus status;
    size_t count = 0;
    if (nodes->count == nodes->room) {
        void **all = realloc(nodes->all, (2 * nodes->room + 16) * sizeof *all);
        nodes->all = all ? all : nodes->all;
        nodes->room += all ? nodes->room + 16 : 0;
    }
#if CUDA_VERSION >= 13000
    cuStreamGetCaptureInfo(stream->target, &status, NULL, NULL, &last, NULL, &count);
#else
    cuStreamGetCaptureInfo_v2(stream->target, &status, NULL, NULL, &last, &count);
#endif
    if (count == 1 && nodes->count < nodes->room)
        nodes->all[nodes->count++] = *last;
    else
        nodes->is_partial = true;
}

hipError_t hpi_vendor_launch(int device, hpi_stream *stream, const hpi_grid *launch)
{
    const hipError_t error = (launch->hints || launch->follows) && launch_with_attributes(device, stream, launch)
                                 ? hipSuccess
                                 : hpi_function_launch(stream->target, launch);
    if (stream->target != stream->own && error == hipSuccess)
        note_node(stream);
    return error;
}

hipError_t hpi_vendor_graph_change(const hpi_graph *graph, size_t index, const hpi_grid *launch)
{
    const CUDA_KERNEL_NODE_PARAMS parameters = {.func = launch->function,
                                                .gridDimX = launch->groups[0],
                                                .gridDimY = launch->groups[1],
                                                .gridDimZ = launch->groups[2],
                                                .blockDimX = launch->shape[0],
                                                .blockDimY = launch->shape[1],
                                                .blockDimZ = launch->shape[2],
                                                .sharedMemBytes = launch->local_bytes,
                                                .kernelParams = launch->parameters};
    return hipCUResultTohipError(
        cuGraphExecKernelNodeSetParams(graph->executable, graph->nodes.all[index], &parameters));
}
