/* Choosing the copies of the arrays that a launch reduces into; algorithms/tallies.h has what becomes of them. Copies
 * pay where they fit, and where there are more terms than cells to clear and to fold. All of a kernel's arrays have
 * them, or none. */
#include "launch.h"

#include <hipar/tuning/cpu.h>
#include <hipar/tuning/gpu.h>
#include <stdlib.h>

#define EACH_TALLY(kernel, p) \
    for (const hpi_parameter *p = (kernel)->parameters; \
         p < (kernel)->parameters + (kernel)->signature->parameter_count; p++) \
        if (p->kind == HPI_COPIES)

static int64_t span_of(const hpi_dispatch *dispatch, const hpi_parameter *copies)
{
    const hpi_long_shape s = hpi_shape_for(dispatch, copies - 2);
    int64_t bytes = 0;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        if (!s.count[d])
            return 0;
        bytes += d ? (s.count[d] - 1) * s.pitch[d - 1] : 0;
    }
    return bytes / copies[-2].size + s.count[0];
}

static hpi_copies *copies_in(const hpi_dispatch *dispatch, const hpi_parameter *p)
{
    return (hpi_copies *)((char *)dispatch->block + p->offset);
}

static void plan_for_cpu(hpi_dispatch *dispatch, int64_t cells, int64_t bytes, double terms)
{
    const int64_t workers = dispatch->block->workers =
        (hpi_u32)hpi_min(dispatch->block->workers, dispatch->kernel->device->info.compute_units);
    const bool pays = bytes <= HPI_CPU_COPY_BYTES && bytes * workers <= HPI_CPU_COPIES_BYTES &&
                      (double)(cells * workers) <= HPI_CPU_CELLS_FOR_AN_ATOMIC * terms;
    EACH_TALLY(dispatch->kernel, p) {
        const int64_t span = pays ? span_of(dispatch, p) : 0;
        const size_t offset = hpi_align_up(dispatch->scratch_bytes, HPI_CPU_APART_BYTES),
                     stride = span ? hpi_align_up((size_t)span * p[-2].size, HPI_CPU_APART_BYTES) + HPI_CPU_APART_BYTES
                                   : HPI_PENDING_BYTES;
        *copies_in(dispatch, p) = (hpi_copies){span, (int64_t)offset, (int64_t)stride, 0};
        dispatch->scratch_bytes = offset + (size_t)workers * stride;
    }
}

static hp_status plan_for_gpu(hpi_dispatch *dispatch, int64_t cells, int64_t bytes, double terms)
{
    const hp_device *device = dispatch->kernel->device;
    const size_t begin = hpi_align_up(dispatch->local_bytes, HPI_MAX_ALIGNMENT);
    const int64_t room = hpi_min(HPI_TALLY_LOCAL_BYTES,
                                 (int64_t)device->info.local_bytes - (int64_t)(dispatch->static_local_bytes + begin));
    const double share = terms / (double)hpi_max(hpi_min(dispatch->block->workers, device->info.compute_units), 1);
    if (!cells || bytes > room || (double)cells > share)
        return HP_OK;
    int shift = 0, resident = 0;
    while (shift < HPI_TALLY_MOST_SHIFT && bytes << (shift + 1) <= room && (double)(cells << (shift + 1)) <= share)
        shift++;
    dispatch->local_bytes = begin;
    EACH_TALLY(dispatch->kernel, p) {
        const int64_t span = span_of(dispatch, p);
        *copies_in(dispatch, p) = (hpi_copies){span, (int64_t)dispatch->local_bytes, 0, shift};
        dispatch->local_bytes += hpi_align_up((size_t)(span + 1) * p[-2].size << shift, HPI_MAX_ALIGNMENT);
        const hpi_region region = {.begin = (uintptr_t)copies_in(dispatch, p)->offset, .end = dispatch->local_bytes};
        dispatch->bindings[dispatch->binding_count++] = (hpi_binding){"the copies of an HP_REDUCE_ARRAY",
                                                                      HPI_BINDING_LOCAL,
                                                                      HPI_READS | HPI_WRITES | HPI_TALLIED,
                                                                      1,
                                                                      region,
                                                                      NULL};
    }
    const int *shape = dispatch->shape;
    HPI_TRY(device->backend->kernel_residency(device->index, dispatch->function, shape[0] * shape[1] * shape[2],
                                              dispatch->local_bytes, &resident));
    dispatch->block->workers =
        (hpi_u32)hpi_min(dispatch->block->workers, device->info.compute_units * hpi_max(resident, 1));
    return HP_OK;
}

hp_status hpi_plan_copies(hpi_dispatch *dispatch)
{
    int64_t cells = 0, bytes = 0;
    bool unfit = false;
    EACH_TALLY(dispatch->kernel, p) {
        const int64_t span = hpi_min(span_of(dispatch, p), INT32_MAX);
        unfit |= !span;
        const hpi_long_shape shape = hpi_shape_for(dispatch, p - 2);
        for (int d = 0; d < HP_MAX_RANK; d++)
            unfit |= llabs(shape.origin[d] / 2) > INT32_MAX / 4;
        cells += span;
        bytes += (int64_t)hpi_align_up((size_t)(span + 1) * p[-2].size, HPI_MAX_ALIGNMENT);
        *copies_in(dispatch, p) = (hpi_copies){0};
    }
    const hpi_i64 *extent = dispatch->block->extent;
    const double terms = unfit ? 0 : (double)extent[0] * (double)extent[1] * (double)extent[2];
    if (dispatch->kernel->device->info.kind != HP_DEVICE_HOST)
        return plan_for_gpu(dispatch, cells, bytes, terms);
    plan_for_cpu(dispatch, cells, bytes, terms);
    return HP_OK;
}
