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

static hp_status check(const hpi_dispatch *dispatch, const hpi_reach *reach, const hp_buffer *buffer)
{
    const int64_t first = reach->index < 0 ? 0 : dispatch->bounds->first[reach->index];
    const int64_t last = reach->index < 0 ? 0 : first + (dispatch->bounds->count[reach->index] - 1);
    int64_t low, high, begin, end;
    /* An index that wraps in the body may come back inside. */
    if (__builtin_add_overflow(first, reach->low, &low) || __builtin_add_overflow(last, reach->high, &high) ||
        (reach->bits < 64 && (low < INT32_MIN || high > INT32_MAX)))
        return HP_OK;
    const hpi_loaded *kernel = dispatch->kernel;
    const hpi_parameter *p = reach->parameter;
    /* The usual case, with no division. */
    if (reach->axis < 0 && !buffer->has_origin && low >= 0 && high < INT32_MAX &&
        (size_t)(high + 1) * p->size <= hpi_buffer_bytes(buffer))
        return HP_OK;
    const bool is_array = hpi_is_array(kernel, p);
    find_ends(buffer, reach->axis, hpi_max(p->size, 1), is_array || (p->flags & HPI_EACH_RESULT), &begin, &end);
    if (low >= begin && high < end)
        return HP_OK;
    static const char *const axes[] = {"x", "x", "y", "z", "axis 3", "axis 4", "axis 5"};
    char has[96] = "no elements there";
    if (begin < end)
        snprintf(has, sizeof has, "%" PRId64 " there, from %" PRId64 " to %" PRId64, end - begin, begin, end - 1);
    return hpi_fail(HP_ERROR_INVALID,
                    "%s: argument %d (%s): the range reaches index %" PRId64 " along %s, but the buffer has %s",
                    kernel->name, reach->argument + 1, kernel->labels[p - kernel->parameters].name,
                    low < begin ? low : high, axes[reach->axis + 1], has);
}

hp_status hpi_check_reach(const hpi_dispatch *dispatch, const hp_arg *args)
{
    const hpi_loaded *kernel = dispatch->kernel;
    for (const hpi_reach *reach = kernel->reaches; dispatch->results && reach < kernel->reaches + kernel->reach_count;
         reach++) {
        const hp_arg *arg = &args[reach->argument];
        if (arg->hpi_kind == HPI_ARG_BUFFER)
            HPI_TRY(check(dispatch, reach, arg->hpi_value.buffer));
    }
    return HP_OK;
}

/* Under hp_between(), a shaped buffer's own indices say where a result lies. So do those of one row of any other. */
const char *hpi_place_results(const hpi_dispatch *dispatch, const hp_buffer *buffer, size_t element_bytes,
                              bool is_first)
{
    hpi_nest *nest = hpi_nest_of(dispatch);
    if (!nest)
        return buffer && buffer->has_origin ? "the kernel was built for buffers whose indices start at zero; rebuild it"
                                            : NULL;
    const hpi_bounds *range = dispatch->bounds;
    const bool shaped = buffer && buffer->shaped && buffer->element_bytes == element_bytes;
    const bool by_index = shaped && (dispatch->is_between || buffer->has_origin),
               one_row = dispatch->signature->dimensions == 1;
    hpi_nest placed = {.as.results.start = one_row ? range->first[0] : 0};
    if (dispatch->results && by_index) {
        const hpi_bounds whole = hpi_bounds_of_shape(&buffer->shape);
        const hpi_layout layout = hpi_patch_of_buffer(buffer).layout;
        if (!hpi_bounds_hold(&whole, range))
            return "the range has indices that the buffer lacks";
        for (int d = 0; d < HP_MAX_RANK; d++) {
            if (d && layout.pitch[d - 1] % element_bytes)
                return "the buffer's pitch is not whole elements";
            placed.as.results.strides[d] = one_row ? 0 : d ? (int64_t)(layout.pitch[d - 1] / element_bytes) : 1;
        }
    } else if (dispatch->results) {
        for (int d = 0; d < HP_MAX_RANK; d++)
            if (one_row ? range->first[d] < 0 : range->first[d] != 0)
                return "the buffer has no shape to say where this range's indices lie; give it one with "
                       "hp_shape_between()";
        if (buffer && one_row && (size_t)(range->first[0] + range->count[0]) > hpi_buffer_bytes(buffer) / element_bytes)
            return "the range has indices that the buffer lacks";
    }
    if (!is_first && memcmp(&nest->as.results, &placed.as.results, sizeof placed.as.results) != 0)
        return "its pitches differ from those of the kernel's first scan";
    nest->as.results = placed.as.results;
    return NULL;
}
