/* Capturing work into a graph. The capture runs on a stream of its own, so one that fails spoils no queue. */
#include "gpu.h"

#include <stdlib.h>

static hipError_t begin_capture(hpi_stream *stream)
{
    if (!hpi_vendor_trusts_graphs())
        return hipErrorNotSupported;
    /* The graph's kernels keep the priority of the stream that they were captured on. */
    int level;
    hipStream_t capturing;
    HPI_HIP_TRY(hipStreamGetPriority(stream->own, &level));
    HPI_HIP_TRY(hipStreamCreateWithPriority(&capturing, hipStreamNonBlocking, level));
    /* Relaxed, which forbids nothing to the program's other threads. */
    const hipError_t error = hipStreamBeginCapture(capturing, hipStreamCaptureModeRelaxed);
    if (error == hipSuccess)
        stream->target = capturing;
    else
        hpi_attempt(hipStreamDestroy(capturing));
    return error;
}

static hp_status graph_begin(int device, void *stream)
{
    return HPI_ON_DEVICE(device, "beginning a graph", begin_capture(stream));
}

static void forget_capture(hpi_graph *graph)
{
    if (graph->captured)
        hpi_attempt(hipGraphDestroy(graph->captured));
    free(graph->nodes.all);
    *graph = (hpi_graph){.executable = graph->executable};
}

/* Takes `*captured` and `*nodes` if it needs them. An update keeps the nodes of the first capture as their names. */
static hipError_t make_executable(hipGraph_t *captured, hpi_nodes *nodes, hpi_graph *graph)
{
    if (graph->executable && hpi_vendor_graph_update(graph->executable, *captured))
        return hipSuccess;
    hipGraphExec_t made;
    HPI_HIP_TRY(hpi_vendor_graph_instantiate(*captured, &made));
    if (graph->executable)
        hpi_attempt(hpi_vendor_graph_destroy(graph->executable));
    forget_capture(graph);
    graph->executable = made;
    if (nodes->count && !nodes->is_partial) {
        graph->captured = *captured, graph->nodes = *nodes;
        *captured = NULL, nodes->all = NULL;
    }
    return hipSuccess;
}

static hipError_t end_capture(hipStream_t capturing, hpi_nodes *nodes, void **graph)
{
    hipGraph_t captured;
    hipError_t error = hipStreamEndCapture(capturing, &captured);
    hpi_attempt(hipStreamDestroy(capturing));
    if (error != hipSuccess)
        return error;
    if (!*graph)
        *graph = calloc(1, sizeof(hpi_graph));
    error = *graph ? make_executable(&captured, nodes, *graph) : hipErrorOutOfMemory;
    if (captured)
        hpi_attempt(hipGraphDestroy(captured));
    return error;
}

static hipError_t destroy_graph(hpi_graph *graph)
{
    forget_capture(graph);
    return graph->executable ? hpi_vendor_graph_destroy(graph->executable) : hipSuccess;
}

static hp_status graph_end(int device, void *handle, void **graph)
{
    hpi_stream *stream = handle;
    hipStream_t capturing = stream->target;
    stream->target = stream->own;
    const hp_status status = HPI_ON_DEVICE(device, "making a graph", end_capture(capturing, &stream->nodes, graph));
    free(stream->nodes.all);
    stream->nodes = (hpi_nodes){0};
    return status;
}

static hp_status graph_launch(int device, void *stream, void *graph)
{
    return HPI_ON_DEVICE(device, "launching a graph",
                         hipGraphLaunch(((hpi_graph *)graph)->executable, ((hpi_stream *)stream)->own));
}

static void graph_destroy(int device, void *graph)
{
    HPI_QUIETLY_ON_DEVICE(device, destroy_graph(graph));
    free(graph);
}

void hpi_add_graph_calls(hpi_backend *table)
{
    table->graph_begin = graph_begin;
    table->graph_end = graph_end;
    table->graph_launch = graph_launch;
    table->graph_destroy = graph_destroy;
}
