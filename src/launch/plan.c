/* Turning a range into groups and passes, as passes.h lays down. */
#include "launch.h"
#include "memory/buffer.h"
#include "segments/segments.h"

#include <hipar/tuning/cpu.h>
#include <hipar/tuning/gpu.h>
#include <inttypes.h>

static bool on_host(const hpi_loaded *kernel)
{
    return kernel->device->info.kind == HP_DEVICE_HOST;
}

static int64_t groups_at_once(const hpi_loaded *kernel, enum hpi_mapping mapping)
{
    return (int64_t)kernel->device->info.compute_units * hpi_max(kernel->entries[mapping].resident_groups, 1);
}

static hp_status choose_shape(const hpi_loaded *kernel, const int group[3], int shape[3])
{
    const bool given = group[0] || group[1] || group[2];
    for (int d = 0; d < 3; d++)
        shape[d] = !given ? kernel->shape[d] : group[d] ? group[d] : 1;
    if (!given)
        return HP_OK;
    const int x = shape[0], y = shape[1], z = shape[2], *own = kernel->shape;
    if (kernel->signature->shape[0] && (x != own[0] || y != own[1] || z != own[2]))
        return hpi_fail(HP_ERROR_INVALID, "%s: its group is %d x %d x %d, but the launch asked for %d x %d x %d",
                        kernel->name, own[0], own[1], own[2], x, y, z);
    if (x < 0 || y < 0 || z < 0 || (kernel->signature->form != HPI_FORM_GROUP && (y > 1 || z > 1)))
        return hpi_fail(HP_ERROR_INVALID, "%s: cannot have a group of %d x %d x %d", kernel->name, x, y, z);
    if (z > HPI_MAX_GROUP_Z || (double)x * y * z > HPI_MAX_GROUP)
        return hpi_fail(HP_ERROR_LIMIT, "%s: a group of %d x %d x %d is too large; the limit is %d items, %d in z",
                        kernel->name, x, y, z, HPI_MAX_GROUP, HPI_MAX_GROUP_Z);
    if (x * y * z > kernel->entries[0].limits.max_group)
        return hpi_fail(HP_ERROR_LIMIT, "%s: the launch asked for groups of %d items, but on %s it can have %d",
                        kernel->name, x * y * z, kernel->device->info.name, kernel->entries[0].limits.max_group);
    return HP_OK;
}

void hpi_plan_cover(const hpi_loaded *kernel, const int shape[3], int cover[3])
{
    const hpi_signature *signature = kernel->signature;
    for (int d = 0; d < 3; d++)
        cover[d] = signature->cover[d] ? (int)signature->cover[d] : shape[d];
    if (signature->form == HPI_FORM_RANGE && !signature->shape[0])
        cover[0] = (int)hpi_max(cover[0] / shape[0], 1) * shape[0];
}

static void add_pass(hpi_dispatch *dispatch, enum hpi_pass_kind kind, int64_t x, int64_t y, int64_t z)
{
    if (x && y && z)
        dispatch->passes[dispatch->pass_count++] = (hpi_pass){kind, {x, y, z}};
}

/* The rows of the protocols in passes.h. */
#define ADD_PASS(kind, groups) add_pass(dispatch, HPI_PASS_##kind, GROUPS_OF_##groups);
#define GROUPS_OF_RANGE dispatch->block->groups[0], dispatch->block->groups[1], dispatch->block->groups[2]
#define GROUPS_OF_WORKERS dispatch->block->workers, 1, 1
#define GROUPS_OF_ONE 1, 1, 1
#define GROUPS_OF_SHARES hpi_segments_shares(dispatch->segments), 1, 1
#define GROUPS_OF_TIDYING (int64_t) dispatch->block->workers / dispatch->shape[0] + 1, 1, 1

static hp_status set_workers(hpi_dispatch *dispatch, int64_t workers)
{
    if (workers > INT32_MAX)
        return hpi_fail(HP_ERROR_LIMIT, "%s: the range needs %" PRId64 " groups, and this form can have %d",
                        dispatch->name, workers, INT32_MAX);
    dispatch->block->workers = (hpi_u32)workers;
    dispatch->scratch_bytes = (size_t)workers * dispatch->kernel->signature->partial_bytes;
    return HP_OK;
}

static hp_status plan_segments(hpi_dispatch *dispatch, hp_segments *segments, bool unkept)
{
    if (!segments)
        return hpi_fail_null(dispatch->name, "the range's hp_segments");
    dispatch->segments = segments;
    HPI_TRY(set_workers(dispatch, hpi_segments_workers(segments, segments->count)));
    dispatch->block->extent[0] = segments->count;
    dispatch->block->groups[0] = dispatch->block->workers;
    dispatch->results = segments->segments;
    dispatch->kept_stamp = unkept ? 0 : hpi_segments_stamp(segments);
    dispatch->partitions = !hpi_segments_are_kept(segments, dispatch->kept_stamp);
    if (dispatch->partitions && !hpi_segments_are_plain(segments)) {
        HPI_MEASURING_PASSES(ADD_PASS)
    }
    if (dispatch->partitions) {
        HPI_CUTTING_PASSES(ADD_PASS)
    }
    HPI_SEGMENT_PASSES(ADD_PASS)
    if (dispatch->scratch_bytes) {
        HPI_CLOSING_PASSES(ADD_PASS)
    }
    return HP_OK;
}

hp_status hpi_plan_passes(hpi_dispatch *dispatch)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const hpi_i64 *groups = dispatch->block->groups;
    if (!kernel->signature->partial_bytes) {
        HPI_PLAIN_PASSES(ADD_PASS)
        return HP_OK;
    }
    const bool selects = kernel->signature->form == HPI_FORM_SELECT,
               scans = selects || kernel->signature->form == HPI_FORM_SCAN;
    int64_t workers = groups[0] && groups[1] && groups[2] ? groups[0] * groups[1] * groups[2] : 0;
    if (selects)
        workers = hpi_max(workers, 1);
    else if (on_host(kernel) || !scans)
        workers = hpi_min(workers, on_host(kernel) ? HPI_CPU_WORKERS
                                                   : groups_at_once(kernel, dispatch->mapping) * HPI_WORKER_ROUNDS);
    HPI_TRY(set_workers(dispatch, workers));
    if (kernel->tally_count)
        HPI_TRY(hpi_plan_copies(dispatch));
    if (kernel->tally_count && on_host(kernel)) {
        HPI_CPU_TALLY_PASSES(ADD_PASS)
    } else if ((kernel->traits & HPI_HAS_WHOLE_PASS) && workers &&
               workers <= groups_at_once(kernel, dispatch->mapping)) {
        HPI_SMALL_REDUCTION_PASSES(ADD_PASS)
    } else if (!scans) {
        HPI_REDUCTION_PASSES(ADD_PASS)
    } else if (on_host(kernel) && !selects) {
        HPI_CPU_SCAN_PASSES(ADD_PASS)
    } else {
        HPI_GPU_SCAN_PASSES(ADD_PASS)
        dispatch->scratch_bytes += HPI_SCAN_BOARD_AT;
        dispatch->zero_scratch = true;
    }
    return HP_OK;
}

__attribute__((cold)) static hp_status refuse_counts(const hpi_dispatch *dispatch, hp_status status, const char *why)
{
    const hpi_bounds *bounds = dispatch->bounds;
    return hpi_fail(status, "%s: the range %s %s", dispatch->name,
                    hpi_say_list(bounds->count, (int)hpi_max(bounds->rank, 3), " x ").text, why);
}

/* Counts the elements, and gives the kernel its bounds. */
static hp_status check_bounds(hpi_dispatch *dispatch)
{
    const hpi_bounds *bounds = dispatch->bounds;
    const bool has_groups = dispatch->signature->form == HPI_FORM_GROUP;
    const int axes = has_groups ? 3 : dispatch->signature->dimensions;
    bool empty = false, overflows = false, moved = false;
    int64_t total = 1;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        if (bounds->count[d] < 0)
            return hpi_fail_count(dispatch->name, "the range", bounds, d);
        if (d >= axes && (bounds->count[d] != 1 || bounds->first[d]))
            return refuse_counts(
                dispatch, HP_ERROR_INVALID,
                has_groups ? "has more than the three axes of a kernel with groups; loop over the others in its body"
                           : "has more dimensions than the kernel has indices");
        empty |= !bounds->count[d];
        moved |= bounds->first[d] != 0;
        overflows |= __builtin_mul_overflow(total, bounds->count[d], &total);
    }
    if (overflows && !empty)
        return refuse_counts(dispatch, HP_ERROR_LIMIT, "has a product past INT64_MAX");
    dispatch->results = empty ? 0 : total;

    hpi_nest *nest = hpi_nest_of(dispatch);
    if (nest) {
        memcpy(nest->first, bounds->first, sizeof nest->first);
        memcpy(nest->count, bounds->count, sizeof nest->count);
    } else if (moved && !empty) {
        return hpi_fail(
            HP_ERROR_UNSUPPORTED,
            "%s: its range must start at zero, since its arguments leave no room for the bounds, or hipar 0.1 made its "
            "module; compile it again, with fewer bytes of arguments if need be",
            dispatch->name);
    }
    return HP_OK;
}

static hp_status plan_groups(hpi_dispatch *dispatch, bool counts_groups, const int cover[3])
{
    hpi_launch *block = dispatch->block;
    for (int d = 0; d < 3; d++) {
        const int64_t count = dispatch->bounds->count[d];
        block->groups[d] = block->extent[d] = count;
        if (!counts_groups)
            block->groups[d] = cover[d] == 1 ? count : hpi_divide_up(count, cover[d]);
        else if (__builtin_mul_overflow(count, cover[d], &block->extent[d]))
            return refuse_counts(dispatch, HP_ERROR_LIMIT, "covers more than INT64_MAX elements");
    }
    return HP_OK;
}

static void plan_stretches(hpi_dispatch *dispatch, int64_t cover)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const int64_t *count = dispatch->bounds->count, total = dispatch->results, items = dispatch->shape[0];
    dispatch->block->extent[0] = count[0];
    dispatch->block->extent[1] = count[1];
    dispatch->block->extent[2] = total ? count[2] * count[3] * count[4] * count[5] : 0;
    const bool is_nest = kernel->signature->form == HPI_FORM_RANGE;
    const int64_t spread = on_host(kernel) ? HPI_CPU_SPREAD : groups_at_once(kernel, HPI_BY_STRETCH);
    if (is_nest && total < spread * cover)
        cover = hpi_min(hpi_max(hpi_divide_up(total, spread * items), 1) * items, cover);
    if (is_nest && on_host(kernel))
        cover = hpi_piece_cells(kernel, total, cover);
    dispatch->block->cover = (hpi_u32)cover;
    dispatch->block->groups[0] = hpi_divide_up(total, cover);
    /* There a group is only a share of the pieces. */
    if (is_nest && on_host(kernel))
        dispatch->block->groups[0] = hpi_min(dispatch->block->groups[0], INT32_MAX);
}

static hp_status check_range_kind(const hpi_loaded *kernel, int64_t kind)
{
    const hpi_u32 form = kernel->signature->form;
    if (form == HPI_FORM_SEGMENTS
            ? kind == HPI_RANGE_SEGMENTS
            : kind == HPI_RANGE_ELEMENTS || kind == HPI_RANGE_BETWEEN || kind == HPI_RANGE_COUNTED ||
                  (kind == HPI_RANGE_GROUPS && form == HPI_FORM_GROUP))
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID, "%s: its range must come from %s", kernel->name,
                    form == HPI_FORM_SEGMENTS ? "hp_segments_range()"
                    : form == HPI_FORM_GROUP  ? "hp_groups() or hp_elements() or hp_between()"
                                              : "hp_elements() or hp_between()");
}

hp_status hpi_plan_range(hpi_dispatch *dispatch, const hpi_launch_request *request)
{
    static const int no_choice[3];
    const hpi_loaded *kernel = dispatch->kernel;
    const hp_range *range = &request->range;
    HPI_TRY(check_range_kind(kernel, range->hpi_kind));
    /* With tiles, the request's group is for mapping.c. */
    HPI_TRY(
        choose_shape(kernel, request->mapping > HP_MAPPING_STRETCHES ? no_choice : request->group, dispatch->shape));
    int cover[3];
    hpi_plan_cover(kernel, dispatch->shape, cover);
    *dispatch->block =
        (hpi_launch){.extent = {1, 1, 1}, .groups = {1, 1, 1}, .cover = (hpi_u32)cover[0], .tag = HPI_LAUNCH_TAG};
    dispatch->bounds = &range->hpi_axes;
    dispatch->segments = NULL;
    dispatch->pass_count = 0;
    dispatch->scratch_bytes = 0;
    dispatch->zero_scratch = dispatch->partitions = dispatch->is_counted = false;
    dispatch->is_uneven = on_host(kernel) && hpi_may_balance(kernel);
    if (range->hpi_kind == HPI_RANGE_SEGMENTS)
        return plan_segments(dispatch, range->hpi_segments, request->unkept);
    HPI_TRY(check_bounds(dispatch));
    if (kernel->signature->form == HPI_FORM_GROUP)
        return plan_groups(dispatch, range->hpi_kind == HPI_RANGE_GROUPS, cover);
    plan_stretches(dispatch, cover[0]);
    return kernel->signature->form == HPI_FORM_SWEEP ? hpi_plan_sweep(dispatch) : HP_OK;
}
