#include "allocation.h"
#include "base/hooks.h"

hp_status hpi_memory_borrow(const char *call, const hp_device *device, hp_memory kind, void *address, size_t bytes,
                            size_t alignment, hpi_memory *out)
{
    if (bytes && !address)
        return hpi_fail_null(call, "the pointer");
    if (bytes > INT64_MAX || bytes > UINTPTR_MAX - (uintptr_t)address)
        return hpi_fail(HP_ERROR_INVALID, "%s: no memory has %zu bytes at %p", call, bytes, address);
    if (bytes && alignment && (uintptr_t)address % alignment)
        return hpi_fail(HP_ERROR_INVALID, "%s: the memory at %p is not aligned to %zu", call, address, alignment);
    hpi_adopted adopted = {0};
    if (bytes && device->backend->adopt)
        HPI_TRY(device->backend->adopt(device->index, kind, address, bytes, &adopted));
    *out = (hpi_memory){.address = bytes ? address : NULL, .bytes = bytes, .kind = kind, .adopted = adopted};
    return HP_OK;
}

static hp_status ask_allocator(const char *call, const hp_device *device, const hp_allocator *allocator, hp_memory kind,
                               size_t bytes, size_t alignment, hpi_memory *out)
{
    void *allocation = allocator->allocate(allocator->context, kind, bytes, alignment);
    if (!allocation && hpi_hooks.release_kept(device))
        allocation = allocator->allocate(allocator->context, kind, bytes, alignment);
    if (!allocation)
        return hpi_fail(HP_ERROR_OUT_OF_MEMORY, "%s: the queue's allocator refused %zu bytes", call, bytes);
    const hp_status status = hpi_memory_borrow(call, device, kind, allocation, bytes, alignment, out);
    if (status != HP_OK) {
        allocator->release(allocator->context, kind, allocation, bytes);
        return status;
    }
    out->allocation = allocation;
    out->allocator = *allocator;
    return HP_OK;
}

hp_status hpi_memory_allocate(const char *call, const hp_device *device, const hp_allocator *allocator, hp_memory kind,
                              size_t bytes, size_t alignment, hpi_memory *out)
{
    if (!bytes) {
        *out = (hpi_memory){.kind = kind};
        return HP_OK;
    }
    if (alignment < HPI_BUFFER_ALIGNMENT)
        alignment = HPI_BUFFER_ALIGNMENT;
    /* A GPU's atomic on sixteen bits takes the whole word that holds them. */
    const size_t slack = alignment - HPI_BUFFER_ALIGNMENT + (hpi_device_is_gpu(device) && bytes % 4 == 2 ? 2 : 0);
    if (bytes > INT64_MAX - slack)
        return hpi_fail(HP_ERROR_OUT_OF_MEMORY, "%s: cannot allocate %zu bytes, aligned to %zu", call, bytes,
                        alignment);
    if (allocator->allocate)
        return ask_allocator(call, device, allocator, kind, bytes, alignment, out);
    if (kind == HP_MEMORY_DEVICE && bytes + slack > device->info.memory_bytes)
        return hpi_fail(HP_ERROR_OUT_OF_MEMORY, "%s: cannot allocate %zu bytes; %s has %zu in all", call, bytes + slack,
                        device->info.name, device->info.memory_bytes);
    void *allocation;
    hp_status status = device->backend->allocate(device->index, kind, bytes + slack, &allocation);
    if (status == HP_ERROR_OUT_OF_MEMORY && hpi_hooks.release_kept(device))
        status = device->backend->allocate(device->index, kind, bytes + slack, &allocation);
    if (status != HP_OK)
        return hpi_fail(status, "%s: no %zu bytes: %s", call, bytes + slack, hp_last_error());
    char *address = (char *)allocation + (-(uintptr_t)allocation & (alignment - 1));
    *out = (hpi_memory){.address = address, .bytes = bytes, .kind = kind, .allocation = allocation};
    return HP_OK;
}

void hpi_memory_release(const hp_device *device, hpi_memory *memory)
{
    if (memory->adopted.token)
        device->backend->disown(device->index, memory->adopted.token);
    if (memory->allocator.release)
        memory->allocator.release(memory->allocator.context, memory->kind, memory->allocation, memory->bytes);
    else if (memory->allocation)
        device->backend->release(device->index, memory->kind, memory->allocation);
    *memory = (hpi_memory){0};
}
