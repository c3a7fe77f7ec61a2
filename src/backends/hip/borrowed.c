/* Adopting the program's own memory: checking that a GPU can reach it, and page-locking host arrays. */
#include "gpu.h"

#include <pthread.h>
#include <stdlib.h>

/* A host array that hipar has locked, for all devices. It stays locked until no buffer borrows any of it. */
typedef struct locked_array {
    struct locked_array *next;
    uintptr_t begin, end;
    size_t borrowers;
} locked_array;

static locked_array *locked_arrays;
static pthread_mutex_t arrays_lock = PTHREAD_MUTEX_INITIALIZER;

static bool kernels_reach(char *address, size_t bytes)
{
    char *last = address + bytes - 1;
    void *first_seen, *last_seen;
    return hpi_attempt(hipHostGetDevicePointer(&first_seen, address, 0)) && first_seen == address &&
           hpi_attempt(hipHostGetDevicePointer(&last_seen, last, 0)) && last_seen == last;
}

static hipError_t lock_pages(void *address, size_t bytes)
{
    HPI_HIP_TRY(hipHostRegister(address, bytes, hipHostRegisterPortable | hipHostRegisterMapped));
    if (kernels_reach(address, bytes))
        return hipSuccess;
    hpi_attempt(hipHostUnregister(address));
    return hipErrorNotSupported;
}

static hipError_t borrow_array(void *address, size_t bytes, void **token)
{
    const uintptr_t begin = (uintptr_t)address, end = begin + bytes;
    locked_array *array = locked_arrays;
    while (array && (array->end <= begin || end <= array->begin))
        array = array->next;
    if (array && array->begin <= begin && end <= array->end) {
        array->borrowers++;
        *token = array;
        return hipSuccess;
    }
    if (!array && kernels_reach(address, bytes))
        return hipSuccess; /* the program has locked it */
    array = malloc(sizeof *array);
    const hipError_t error = array ? lock_pages(address, bytes) : hipErrorOutOfMemory;
    if (error != hipSuccess) {
        free(array);
        return error;
    }
    *array = (locked_array){locked_arrays, begin, end, 1};
    *token = locked_arrays = array;
    return hipSuccess;
}

static bool is_allocated(const char *address)
{
    hipDeviceptr_t base;
    size_t bytes;
    return hpi_attempt(hipMemGetAddressRange(&base, &bytes, (hipDeviceptr_t)address));
}

static hipError_t probe(int device, char *address, size_t bytes, int *owner, int *reached)
{
    *owner = hpi_vendor_owner(address);
    *reached = (is_allocated(address) && is_allocated(address + bytes - 1)) || kernels_reach(address, bytes);
    return *reached ? hipSuccess : hipDeviceGetAttribute(reached, hipDeviceAttributePageableMemoryAccess, device);
}

/* A host array, or another GPU's memory, would lose this GPU at the first launch. */
static hp_status check_reach(int device, void *address, size_t bytes)
{
    int owner = -1, reached = 0;
    const char *name = hpi_gpus[device].name;
    const hp_status status =
        HPI_ON_DEVICE(device, "looking up an address", probe(device, address, bytes, &owner, &reached));
    if (status != HP_OK)
        return status;
    if (owner >= 0 && owner != device)
        return hpi_core->fail(HP_ERROR_INVALID, "the memory at %p is on %s:%d, but the queue is on %s", address,
                              hpi_vendor.name, owner, name);
    if (!reached)
        return hpi_core->fail(HP_ERROR_INVALID,
                              "%s cannot reach the %zu bytes at %p; a host array needs HP_MEMORY_PINNED", name, bytes,
                              address);
    return HP_OK;
}

static hp_status adopt(int device, hp_memory memory, void *address, size_t bytes, void **token)
{
    if (memory != HP_MEMORY_PINNED)
        return check_reach(device, address, bytes);
    pthread_mutex_lock(&arrays_lock);
    const hp_status status =
        HPI_ON_DEVICE(device, "page-locking a host array at its own address", borrow_array(address, bytes, token));
    pthread_mutex_unlock(&arrays_lock);
    return status;
}

static void disown(int device, void *token)
{
    locked_array *array = token, **link = &locked_arrays;
    pthread_mutex_lock(&arrays_lock);
    if (--array->borrowers == 0) {
        HPI_QUIETLY_ON_DEVICE(device, hipHostUnregister((void *)array->begin));
        while (*link != array)
            link = &(*link)->next;
        *link = array->next;
        free(array);
    }
    pthread_mutex_unlock(&arrays_lock);
}

void hpi_add_borrowing_calls(hpi_backend *table)
{
    table->adopt = adopt;
    table->disown = disown;
}
