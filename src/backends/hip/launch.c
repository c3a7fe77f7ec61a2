/* Launching a pass. */
#include "gpu.h"

enum { MAX_GRID_X = INT32_MAX, MAX_GRID_YZ = 65535 };

hipError_t hpi_function_launch(hipStream_t stream, const hpi_grid *launch)
{
    const unsigned *grid = launch->groups, *shape = launch->shape;
    return hipModuleLaunchKernel(launch->function, grid[0], grid[1], grid[2], shape[0], shape[1], shape[2],
                                 launch->local_bytes, stream, launch->parameters, NULL);
}

/* Gives each group so much local memory that one group more would not fit on a compute unit. */
static void limit_occupancy(const hpi_gpu *gpu, size_t static_bytes, int items, hpi_grid *launch)
{
    const int most = launch->hints->occupancy;
    const size_t total = gpu->unit_local_bytes / ((size_t)most + 1) + 1;
    int groups;
    if (total > gpu->local_bytes || total <= static_bytes + launch->local_bytes ||
        !hpi_attempt(hpi_vendor_residency(launch->function, items, launch->local_bytes, &groups)) || groups <= most)
        return;
    launch->local_bytes = (unsigned)(total - static_bytes);
    launch->hints->applied |= HP_HINT_OCCUPANCY;
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static hipError_t launch_in_pieces(int device, hpi_stream *stream, hpi_dispatch *dispatch, const int64_t grid[3],
                                   int items, hpi_grid *launch)
{
    const int64_t groups = hpi_vendor.max_grid_items / items;
    int64_t piece[3] = {least(least(grid[0], MAX_GRID_X), groups)};
    piece[1] = least(least(grid[1], MAX_GRID_YZ), groups / piece[0]);
    piece[2] = least(least(grid[2], MAX_GRID_YZ), groups / piece[0] / piece[1]);
    hpi_i64 *base = dispatch->block->base;
    for (;;) {
        for (int d = 0; d < 3; d++)
            launch->groups[d] = (unsigned)least(piece[d], grid[d] - base[d]);
        const hipError_t error = hpi_vendor_launch(device, stream, launch);
        int d = 0;
        while (d < 3 && (error != hipSuccess || grid[d] - base[d] <= piece[d]))
            base[d++] = 0;
        if (d == 3)
            return error;
        base[d] += piece[d];
    }
}

static inline hpi_grid grid_of(hpi_dispatch *dispatch, const hpi_pass *pass, void *addresses[HPI_MAX_PARAMETERS + 1])
{
    const hpi_parameter *parameters = (const hpi_parameter *)(dispatch->signature + 1);
    addresses[0] = dispatch->block;
    for (hpi_u32 i = 0; i < dispatch->signature->parameter_count; i++)
        addresses[i + 1] = (char *)dispatch->block + parameters[i].offset;
    const int64_t *grid = pass->grid;
    const int *shape = dispatch->shape;
    return (hpi_grid){dispatch->function,
                      {(unsigned)grid[0], (unsigned)grid[1], (unsigned)grid[2]},
                      {(unsigned)shape[0], (unsigned)shape[1], (unsigned)shape[2]},
                      (unsigned)dispatch->local_bytes,
                      addresses,
                      dispatch->hints.wanted || dispatch->hints.data_keys ? &dispatch->hints : NULL,
                      pass != dispatch->passes};
}

static bool fits_one_launch(const int64_t grid[3], int items)
{
    return grid[0] <= MAX_GRID_X && grid[1] <= MAX_GRID_YZ && grid[2] <= MAX_GRID_YZ &&
           (double)(grid[0] * grid[1] * grid[2]) * items <= (double)hpi_vendor.max_grid_items;
}

static hipError_t launch_pass(int device, hpi_stream *stream, hpi_dispatch *dispatch, const hpi_pass *pass)
{
    void *addresses[HPI_MAX_PARAMETERS + 1];
    const int items = dispatch->shape[0] * dispatch->shape[1] * dispatch->shape[2];
    hpi_grid launch = grid_of(dispatch, pass, addresses);
    if (dispatch->hints.wanted & HP_HINT_OCCUPANCY)
        limit_occupancy(&hpi_gpus[device], dispatch->static_local_bytes, items, &launch);
    if (fits_one_launch(pass->grid, items))
        return hpi_vendor_launch(device, stream, &launch);
    return launch_in_pieces(device, stream, dispatch, pass->grid, items, &launch);
}

#ifdef HPI_NVIDIA
/* A pass that was cut in pieces has made more nodes than the runtime counts. */
static hp_status graph_change(int device, void *handle, size_t index, size_t count, hpi_dispatch *dispatch,
                              const hpi_pass *pass)
{
    void *addresses[HPI_MAX_PARAMETERS + 1];
    const hpi_graph *graph = handle;
    const hpi_grid launch = grid_of(dispatch, pass, addresses);
    const bool can = graph->nodes.count == count && !launch.hints;
    return HPI_ON_DEVICE(device, "changing a graph",
                         can ? hpi_vendor_graph_change(graph, index, &launch) : hipErrorNotSupported);
}
#endif

static hp_status launch_kernel(int device, void *stream, hpi_dispatch *dispatch, const hpi_pass *pass)
{
    return HPI_ON_DEVICE(device, dispatch->name, launch_pass(device, stream, dispatch, pass));
}

void hpi_add_launch_calls(hpi_backend *table)
{
    table->launch = launch_kernel;
#ifdef HPI_NVIDIA
    table->graph_change = graph_change;
#endif
}
