/* Capturing work into a graph. The capture runs on a stream of its own, so one that fails spoils no queue. */
#include "gpu.h"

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

static hipError_t make_executable(hipGraph_t graph, void **executable)
{
    if (*executable && hpi_vendor_graph_update(*executable, graph))
        return hipSuccess;
    hipGraphExec_t made;
    HPI_HIP_TRY(hpi_vendor_graph_instantiate(graph, &made));
    if (*executable)
        hpi_attempt(hpi_vendor_graph_destroy(*executable));
    *executable = made;
    return hipSuccess;
}

static hipError_t end_capture(hipStream_t capturing, void **executable)
{
    hipGraph_t graph;
    hipError_t error = hipStreamEndCapture(capturing, &graph);
    hpi_attempt(hipStreamDestroy(capturing));
    if (error != hipSuccess)
        return error;
    error = make_executable(graph, executable);
    hpi_attempt(hipGraphDestroy(graph));
    return error;
}

static hp_status graph_end(int device, void *handle, void **graph)
{
    hpi_stream *stream = handle;
    hipStream_t capturing = stream->target;
    stream->target = stream->own;
    return HPI_ON_DEVICE(device, "making a graph", end_capture(capturing, graph));
}

static hp_status graph_launch(int device, void *stream, void *graph)
{
    return HPI_ON_DEVICE(device, "launching a graph", hipGraphLaunch(graph, ((hpi_stream *)stream)->own));
}

static void graph_destroy(int device, void *graph)
{
    HPI_QUIETLY_ON_DEVICE(device, hpi_vendor_graph_destroy(graph));
}

void hpi_add_graph_calls(hpi_backend *table)
{
    table->graph_begin = graph_begin;
    table->graph_end = graph_end;
    table->graph_launch = graph_launch;
    table->graph_destroy = graph_destroy;
}
