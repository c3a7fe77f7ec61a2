/* Memory on a device: the backend's, an allocator's, or borrowed. */
#ifndef HIPAR_DEVICES_ALLOCATION_H
#define HIPAR_DEVICES_ALLOCATION_H

#include "device.h"

/* All zeros when it holds nothing. */
typedef struct hpi_memory {
    char *address;
    size_t bytes;
    hp_memory kind;
    void *allocation;       /* NULL if borrowed */
    hp_allocator allocator; /* where `allocation` came from; zeros for the backend */
    hpi_adopted adopted;
} hpi_memory;

/* `alignment` is zero or a power of two. `allocator` has no functions where the backend allocates. */
hp_status hpi_memory_allocate(const char *call, const hp_device *device, const hp_allocator *allocator, hp_memory kind,
                              size_t bytes, size_t alignment, hpi_memory *out);

hp_status hpi_memory_borrow(const char *call, const hp_device *device, hp_memory kind, void *address, size_t bytes,
                            size_t alignment, hpi_memory *out);

/* Once no work uses it. */
void hpi_memory_release(const hp_device *device, hpi_memory *memory);

#endif
