/* A range that ends at a count on the device. It is planned for its bound. */
#include "launch.h"
#include "memory/buffer.h"

hp_status hpi_bind_count(hpi_dispatch *dispatch, const hpi_launch_request *request)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const hp_buffer *count = hpi_count_of(&request->range);
    const hpi_u32 form = kernel->signature->form;
    hpi_nest *nest = hpi_nest_of(dispatch);
    if (kernel->signature->dimensions != 1 || (form != HPI_FORM_RANGE && form != HPI_FORM_SELECT) ||
        request->mapping > HP_MAPPING_STRETCHES)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: hp_counted() is for an HP_RANGE of one index, with no scan or ordered axis, and no other "
                        "mapping than stretches",
                        kernel->name);
    if (!nest || !(kernel->signature->traits & HPI_HAS_FACTS))
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: its module is too old for hp_counted(), or its arguments too large",
                        kernel->name);
    HPI_TRY(hpi_buffer_check(kernel->name, count, kernel->device));
    if (hpi_buffer_bytes(count) != sizeof(int64_t) || (uintptr_t)count->address % sizeof(int64_t) ||
        hpi_type_differs(count->type, sizeof(int64_t), HPI_SIGNED))
        return hpi_fail(HP_ERROR_INVALID, "%s: the count of hp_counted() must be a buffer or view of one int64_t",
                        kernel->name);
    const hpi_binding binding = hpi_buffer_binding(count, "the count", HPI_READS);
    for (const hpi_binding *b = dispatch->bindings; b < dispatch->bindings + dispatch->binding_count; b++)
        if ((b->flags & HPI_WRITES) && b->kind != HPI_BINDING_LOCAL && hpi_regions_overlap(&b->region, &binding.region))
            return hpi_fail(HP_ERROR_INVALID, "%s: it writes %s, which holds the count of its own range", kernel->name,
                            b->name);
    dispatch->bindings[dispatch->binding_count++] = binding;
    nest->first[HP_MAX_RANK - 1] = (int64_t)(uintptr_t)hpi_buffer_for_kernels(count);
    dispatch->is_counted = true;
    return HP_OK;
}

hp_status hpi_take_count(hpi_dispatch *dispatch)
{
    const int64_t count = *(const int64_t *)(uintptr_t)hpi_nest_of(dispatch)->first[HP_MAX_RANK - 1];
    if (count < 0 || count > dispatch->block->extent[0])
        return hpi_fail(HP_ERROR_KERNEL, "%s: " HPI_COUNT_PAST_BOUND, dispatch->name);
    dispatch->block->extent[0] = count;
    return HP_OK;
}
