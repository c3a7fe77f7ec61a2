/* An HP_REDUCE_ARRAY folds in what its buffer held, and new memory often holds the last buffer's plausible results. */
#include "unwritten.h"
#include "memory/buffer.h"

static bool is_unwritten(const hpi_binding *binding, const hpi_binding *earlier, size_t earlier_count)
{
    if (!binding->history || !binding->region.end || hpi_may_be_written(binding))
        return false;
    for (size_t i = 0; i < earlier_count; i++)
        if (earlier[i].history == binding->history && (earlier[i].flags & HPI_WRITES) &&
            hpi_regions_overlap(&earlier[i].region, &binding->region))
            return false;
    return true;
}

hp_status hpi_check_tallies_written(const hpi_dispatch *dispatch, const hpi_binding *earlier, size_t earlier_count)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const hpi_i64 *extent = dispatch->block->extent;
    if (!kernel->tally_count || !extent[0] || !extent[1] || !extent[2])
        return HP_OK;
    for (hpi_u32 i = 0; i < kernel->signature->parameter_count; i++) {
        if (kernel->parameters[i].kind != HPI_COPIES)
            continue;
        /* The pointer and its shape stand before the copies, and a binding has its parameter's own label. */
        const char *name = kernel->labels[i - 2].name;
        for (const hpi_binding *b = dispatch->bindings; b < dispatch->bindings + dispatch->binding_count; b++)
            if (b->name == name && is_unwritten(b, earlier, earlier_count))
                return hpi_fail(HP_ERROR_INVALID,
                                "%s: the HP_REDUCE_ARRAY %s folds in what its buffer holds, but nothing has written "
                                "that buffer; call hp_buffer_fill() first, with zeros for a sum",
                                kernel->name, name);
    }
    return HP_OK;
}
