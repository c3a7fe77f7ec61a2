/* Holding a range to the buffers that it indexes. */
#include "launch.h"
#include "memory/buffer.h"

#include <inttypes.h>

/* The indices of a buffer of such elements. With `axis` -1, those of a subscript on its pointer. */
static void find_ends(const hp_buffer *buffer, int axis, int64_t size, bool follows_origin, int64_t *first,
                      int64_t *end)
{
    if (axis > 0 || (axis == 0 && buffer->shaped)) {
        const hpi_bounds whole = hpi_bounds_of_shape(&buffer->shape);
        *first = whole.first[axis];
        *end = *first + whole.count[axis];
        return;
    }
    *first = follows_origin ? hpi_origin_bytes(buffer) / size : 0;
    *end = *first + (int64_t)hpi_buffer_bytes(buffer) / size;
}

static const char *const axis_names[] = {"x", "y", "z", "axis 3", "axis 4", "axis 5"};

bool hpi_access_ends(const hpi_dispatch *dispatch, const hpi_access *access, int axis, int64_t *low, int64_t *high)
{
    const hpi_offsets *along = &access->along[axis];
    if (along->index == HPI_AT_ANYWHERE)
        return false;
    const int64_t first = along->index < 0 ? 0 : dispatch->bounds->first[along->index];
    const int64_t last = along->index < 0 ? 0 : first + (dispatch->bounds->count[along->index] - 1);
    return !__builtin_add_overflow(first, along->low, low) && !__builtin_add_overflow(last, along->high, high) &&
           !((access->flags & HPI_ACCESS_NARROW) && (*low < INT32_MIN || *high > INT32_MAX));
}

static hp_status check_axis(const hpi_dispatch *dispatch, const hpi_access *access, int axis, const hp_buffer *buffer)
{
    int64_t low, high, begin, end;
    if (!hpi_access_ends(dispatch, access, axis, &low, &high))
        return HP_OK;
    const hpi_loaded *kernel = dispatch->kernel;
    const hpi_parameter *p = hpi_parameter_of(kernel, (size_t)access->argument);
    find_ends(buffer, access->indices ? axis : -1, hpi_max(p->size, 1),
              hpi_is_array(kernel, p) || (p->flags & HPI_EACH_RESULT), &begin, &end);
    if (low >= begin && high < end)
        return HP_OK;
    char has[96] = "no elements there";
    if (begin < end)
        snprintf(has, sizeof has, "%" PRId64 " there, from %" PRId64 " to %" PRId64, end - begin, begin, end - 1);
    return hpi_fail(HP_ERROR_INVALID,
                    "%s: argument %d (%s): the range reaches index %" PRId64 " along %s, but the buffer has %s",
                    kernel->name, access->argument + 1, kernel->labels[p - kernel->parameters].name,
                    low < begin ? low : high, axis_names[axis], has);
}

static hp_status check_left_out(const hpi_loaded *kernel, const hpi_access *access, const hp_buffer *buffer)
{
    const hpi_bounds whole = hpi_bounds_of_shape(&buffer->shape);
    for (int d = 1; d < HP_MAX_RANK; d++) {
        const int skips = d == 1 ? HPI_ACCESS_SKIPS_Y : d == 2 ? HPI_ACCESS_SKIPS_Z : 0;
        if ((d >= access->indices || (access->flags & skips)) && (whole.count[d] > 1 || whole.first[d]))
            return hpi_fail(HP_ERROR_INVALID,
                            "%s: argument %d (%s): the kernel gives it no index along %s, where the buffer has %" PRId64
                            " to %" PRId64 "; give an index for each axis",
                            kernel->name, access->argument + 1, kernel->labels[kernel->takers[access->argument]].name,
                            axis_names[d], whole.first[d], whole.first[d] + whole.count[d] - 1);
    }
    return HP_OK;
}

hp_status hpi_check_reach(const hpi_dispatch *dispatch)
{
    HPI_EACH_ACCESS(dispatch->kernel, access) {
        const hp_arg *arg = &dispatch->args[access->argument];
        if (arg->hpi_kind != HPI_ARG_BUFFER)
            continue;
        if (access->indices && arg->hpi_value.buffer->shaped)
            HPI_TRY(check_left_out(dispatch->kernel, access, arg->hpi_value.buffer));
        for (int d = 0; d < hpi_max(access->indices, 1) && (access->flags & HPI_ACCESS_ALWAYS) && !dispatch->segments;
             d++)
            HPI_TRY(check_axis(dispatch, access, d, arg->hpi_value.buffer));
    }
    return HP_OK;
}

/* A group's own shape says nothing of the range, but HP_COVERS does. */
static int axes_of_kernel(const hpi_signature *signature)
{
    return signature->form != HPI_FORM_GROUP ? signature->dimensions
           : signature->cover[2] > 1         ? 3
           : signature->cover[1] > 1         ? 2
                                             : 1;
}

/* Its indices are not the range's. */
static bool is_tally(const hpi_loaded *kernel, const hpi_parameter *p)
{
    return p + 2 < kernel->parameters + kernel->signature->parameter_count && p[2].kind == HPI_COPIES;
}

/* A nest's range may leave out an axis only where shapes show that it has one cell. A group's may, unless they show
 * that it has more. */
hp_status hpi_check_axes(const hpi_dispatch *dispatch)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const int given = dispatch->bounds->rank, axes = axes_of_kernel(kernel->signature);
    bool has_one = false, has_more = false, is_unknown = false;
    for (size_t i = 0; given < axes && i < kernel->argument_count; i++) {
        const hpi_parameter *p = hpi_parameter_of(kernel, i);
        if (p->kind != HPI_POINTER || (p->flags & (HPI_ONE_RESULT | HPI_IS_GLOBAL)) || hpi_is_selected(kernel, p) ||
            is_tally(kernel, p))
            continue;
        const hp_buffer *buffer = hpi_is_array(kernel, p) ? dispatch->args[i].hpi_value.buffer : NULL;
        is_unknown |= !buffer || !buffer->shaped;
        for (int d = given; d < axes && buffer && buffer->shaped; d++)
            *(hpi_bounds_of_shape(&buffer->shape).count[d] > 1 ? &has_more : &has_one) = true;
    }
    if (given >= axes || (!has_more && (kernel->signature->form == HPI_FORM_GROUP || (has_one && !is_unknown))))
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID, "%s: the range has %d ax%s, but the kernel has %d; give each of them",
                    kernel->name, given, given == 1 ? "is" : "es", axes);
}
