/* Turning a range into groups and passes, as the table in abi.h lays down. */
#include "job.h"
#include "segments.h"

#include <inttypes.h>

enum {
    /* Constants on the host, so that a sum does not depend on the number of threads. */
    HOST_WORKERS = 1024,
    HOST_SPREAD = 64,
    WORKER_ROUNDS = 16, /* times the resident groups, so that the last round leaves little of a GPU idle */
    SCAN_HEAD_BYTES = 16
};

static bool on_host(const hpi_loaded *kernel)
{
    return kernel->device->info.kind == HP_DEVICE_HOST;
}

static int64_t groups_at_once(const hpi_loaded *kernel)
{
    return (int64_t)kernel->device->info.compute_units * hpi_max(kernel->resident_groups, 1);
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
    if (x * y * z > kernel->limits.max_group)
        return hpi_fail(HP_ERROR_LIMIT, "%s: the launch asked for groups of %d items, but on %s it can have %d",
                        kernel->name, x * y * z, kernel->device->info.name, kernel->limits.max_group);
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

static void add_grid(hpi_plan *plan, enum hpi_pass pass, int64_t x, int64_t y, int64_t z)
{
    if (!x || !y || !z)
        return;
    const int i = plan->pass_count++;
    plan->passes[i].pass = pass;
    plan->passes[i].grid[0] = x;
    plan->passes[i].grid[1] = y;
    plan->passes[i].grid[2] = z;
}

static void add_pass(hpi_plan *plan, enum hpi_pass pass, int64_t groups)
{
    add_grid(plan, pass, groups, 1, 1);
}

static hp_status set_workers(hpi_job *job, int64_t workers)
{
    if (workers > INT32_MAX)
        return hpi_fail(HP_ERROR_LIMIT, "%s: the range needs %" PRId64 " groups, and this form can have %d",
                        job->kernel->name, workers, INT32_MAX);
    job->block->workers = (hpi_u32)workers;
    job->plan.scratch_bytes = (size_t)workers * job->kernel->signature->partial_bytes;
    return HP_OK;
}

static hp_status plan_segments(hpi_job *job, hp_segments *segments)
{
    hpi_plan *plan = &job->plan;
    if (!segments)
        return hpi_fail_null(job->kernel->name, "the range's hp_segments");
    job->segments = segments;
    const int64_t workers = hpi_segments_workers(segments, segments->count), tidiers = workers / plan->shape[0] + 1;
    HPI_TRY(set_workers(job, workers));
    job->block->extent[0] = segments->count;
    job->block->groups[0] = workers;
    plan->results = segments->segments;
    plan->segments_stamp = hpi_segments_stamp(segments);
    plan->partitions = job->unkept || !hpi_segments_are_kept(segments, plan->segments_stamp);
    if (plan->partitions && !hpi_segments_are_plain(segments)) {
        add_pass(plan, HPI_PASS_MEASURE, hpi_segments_shares(segments));
        add_pass(plan, HPI_PASS_LINK, hpi_segments_shares(segments));
    }
    if (plan->partitions)
        add_pass(plan, HPI_PASS_CUT, tidiers);
    add_pass(plan, HPI_PASS_RUN, workers);
    if (plan->scratch_bytes)
        add_pass(plan, HPI_PASS_FINISH, tidiers);
    return HP_OK;
}

static hp_status plan_passes(hpi_job *job)
{
    const hpi_loaded *kernel = job->kernel;
    const hpi_i64 *groups = job->block->groups;
    hpi_plan *plan = &job->plan;
    if (!kernel->signature->partial_bytes) {
        add_grid(plan, HPI_PASS_RUN, groups[0], groups[1], groups[2]);
        return HP_OK;
    }
    const bool scans = kernel->signature->form == HPI_FORM_SCAN;
    int64_t workers = groups[0] && groups[1] && groups[2] ? groups[0] * groups[1] * groups[2] : 0;
    if (on_host(kernel) || !scans)
        workers = hpi_min(workers, on_host(kernel) ? HOST_WORKERS : groups_at_once(kernel) * WORKER_ROUNDS);
    HPI_TRY(set_workers(job, workers));
    add_pass(plan, HPI_PASS_RUN, workers);
    if (!scans) {
        add_pass(plan, HPI_PASS_FINISH, 1);
    } else if (on_host(kernel)) {
        add_pass(plan, HPI_PASS_LINK, 1);
        add_pass(plan, HPI_PASS_FINISH, workers);
    } else {
        plan->scratch_bytes += SCAN_HEAD_BYTES;
        plan->zero_scratch = true;
    }
    return HP_OK;
}

static hp_status refuse_counts(const hpi_job *job, const hp_range *range, hp_status status, const char *why)
{
    const int64_t *counts = range->hpi_counts;
    return hpi_fail(status, "%s: the range %" PRId64 " x %" PRId64 " x %" PRId64 " %s", job->kernel->name, counts[0],
                    counts[1], counts[2], why);
}

static hp_status plan_groups(hpi_job *job, const hp_range *range, const int cover[3])
{
    hpi_launch *block = job->block;
    for (int d = 0; d < 3; d++) {
        const int64_t count = range->hpi_counts[d];
        block->groups[d] = block->extent[d] = count;
        if (range->hpi_kind == HPI_RANGE_ELEMENTS)
            block->groups[d] = cover[d] == 1 ? count : hpi_divide_up(count, cover[d]);
        else if (__builtin_mul_overflow(count, cover[d], &block->extent[d]))
            return refuse_counts(job, range, HP_ERROR_LIMIT, "covers more than INT64_MAX elements");
    }
    return HP_OK;
}

static hp_status plan_elements(hpi_job *job, const hp_range *range, int64_t cover)
{
    const hpi_loaded *kernel = job->kernel;
    for (hpi_u32 d = 0; d < 3; d++) {
        if (d >= kernel->signature->dimensions && range->hpi_counts[d] != 1)
            return refuse_counts(job, range, HP_ERROR_INVALID, "has more dimensions than the kernel has indices");
        job->block->extent[d] = range->hpi_counts[d];
    }
    const int64_t total = job->plan.results, items = job->plan.shape[0];
    const int64_t spread = on_host(kernel) ? HOST_SPREAD : groups_at_once(kernel);
    if (kernel->signature->form == HPI_FORM_RANGE && total < spread * cover)
        cover = total <= spread * items ? items : hpi_min(hpi_divide_up(total, spread * items) * items, cover);
    job->block->cover = (hpi_u32)cover;
    job->block->groups[0] = hpi_divide_up(total, cover);
    return HP_OK;
}

static hp_status check_range_kind(const hpi_loaded *kernel, int64_t kind)
{
    const hpi_u32 form = kernel->signature->form;
    if (form == HPI_FORM_SEGMENTS ? kind == HPI_RANGE_SEGMENTS
                                  : kind == HPI_RANGE_ELEMENTS || (kind == HPI_RANGE_GROUPS && form == HPI_FORM_GROUP))
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID, "%s: its range must come from %s", kernel->name,
                    form == HPI_FORM_SEGMENTS ? "hp_segments_range()"
                    : form == HPI_FORM_GROUP  ? "hp_groups() or hp_elements()"
                                              : "hp_elements()");
}

hp_status hpi_plan_launch(hpi_job *job, const hp_range *range, const int group[3])
{
    const hpi_loaded *kernel = job->kernel;
    hpi_plan *plan = &job->plan;
    HPI_TRY(check_range_kind(kernel, range->hpi_kind));
    HPI_TRY(choose_shape(kernel, group, plan->shape));
    int cover[3];
    hpi_plan_cover(kernel, plan->shape, cover);
    *job->block =
        (hpi_launch){.extent = {1, 1, 1}, .groups = {1, 1, 1}, .cover = (hpi_u32)cover[0], .tag = HPI_LAUNCH_TAG};
    job->segments = NULL;
    plan->pass_count = 0;
    plan->scratch_bytes = 0;
    plan->zero_scratch = plan->partitions = false;
    if (range->hpi_kind == HPI_RANGE_SEGMENTS)
        return plan_segments(job, range->hpi_segments);

    const int64_t *counts = range->hpi_counts;
    if (counts[0] < 0 || counts[1] < 0 || counts[2] < 0)
        return refuse_counts(job, range, HP_ERROR_INVALID, "has a negative count");
    plan->results = 0;
    if (counts[2] && (__builtin_mul_overflow(counts[0], counts[1], &plan->results) ||
                      __builtin_mul_overflow(plan->results, counts[2], &plan->results)))
        return refuse_counts(job, range, HP_ERROR_LIMIT, "has a product past INT64_MAX");
    HPI_TRY(kernel->signature->form == HPI_FORM_GROUP ? plan_groups(job, range, cover)
                                                      : plan_elements(job, range, cover[0]));
    return plan_passes(job);
}
