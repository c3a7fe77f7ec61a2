/* Telling a kernel where it may write, on a device whose atomics are not the same everywhere. */
#include "launch.h"
#include "memory/buffer.h"

static hpi_written_memory of_buffer(const hp_buffer *buffer)
{
    const hpi_memory *memory = &buffer->storage->memory;
    const hp_device *device = buffer->device;
    if (memory->kind == HP_MEMORY_PINNED && !device->backend->carries_atomics(device->index))
        return HPI_WRITES_OUT_OF_REACH;
    return memory->kind == HP_MEMORY_PINNED || memory->adopted.is_foreign ? HPI_WRITES_ANYWHERE : HPI_WRITES_OWN_MEMORY;
}

static hpi_written_memory worse(hpi_written_memory a, hpi_written_memory b)
{
    return a == HPI_WRITES_OWN_MEMORY || b == HPI_WRITES_OUT_OF_REACH ? b : a;
}

void hpi_tag_written_memory(hpi_dispatch *dispatch, const hpi_launch_request *request)
{
    const hpi_loaded *kernel = dispatch->kernel;
    hpi_written_memory found = hpi_was_found(kernel, HPI_FOUND_SEEN) && !hpi_was_found(kernel, HPI_FOUND_STORES)
                                   ? HPI_WRITES_OWN_MEMORY
                                   : HPI_WRITES_ANYWHERE;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const hp_arg *arg = &request->args[i];
        const hpi_parameter *p = hpi_parameter_of(kernel, i);
        /* The library writes a result with plain stores. */
        const bool counts =
            p->kind == HPI_POINTER && (p->flags & HPI_WRITES) && !(p->flags & (HPI_ONE_RESULT | HPI_EACH_RESULT));
        if (counts && arg->hpi_kind == HPI_ARG_BUFFER)
            found = worse(found, of_buffer(arg->hpi_value.buffer));
        else if (counts && arg->hpi_value.pointer)
            found = worse(found, HPI_WRITES_ANYWHERE);
    }
    for (size_t i = 0; i < request->use_count; i++)
        if (request->uses[i].access & HP_ACCESS_WRITE)
            found = worse(found, of_buffer(request->uses[i].buffer));
    dispatch->block->tag = HPI_LAUNCH_TAG + found;
}
