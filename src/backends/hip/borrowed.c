/* Adopting the program's own memory: checking that a GPU can reach it, and page-locking host arrays. */
#include "gpu.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

/* A host array that hipar has locked, for all devices. It stays locked until no buffer borrows any of it. */
typedef struct locked_array {
    uintptr_t begin, end;
    size_t borrowers;
} locked_array;

static void *locked_arrays; /* a tree, in which no two overlap */
static pthread_mutex_t arrays_lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_arrays(const void *first, const void *second)
{
    const locked_array *a = first, *b = second;
    return a->end <= b->begin ? -1 : b->end <= a->begin;
}

/* Whether the runtime has mapped that byte for this device, which may be at another address. */
static bool is_mapped(char *address, ptrdiff_t *shift)
{
    void *seen;
    if (!hpi_attempt(hipHostGetDevicePointer(&seen, address, 0)))
        return false;
    *shift = (ptrdiff_t)((uintptr_t)seen - (uintptr_t)address);
    return true;
}

typedef enum mapping { UNMAPPED, PARTLY_MAPPED, MAPPED } mapping;

static mapping mapping_of(char *address, size_t bytes, ptrdiff_t *shift)
{
    ptrdiff_t last_shift = 0;
    const bool first = is_mapped(address, shift), last = is_mapped(address + bytes - 1, &last_shift);
    return first && last && *shift == last_shift ? MAPPED : first || last ? PARTLY_MAPPED : UNMAPPED;
}

static hipError_t lock_pages(char *address, size_t bytes, hpi_adopted *out)
{
    locked_array *array = malloc(sizeof *array);
    hipError_t error =
        array ? hipHostRegister(address, bytes, hipHostRegisterPortable | hipHostRegisterMapped) : hipErrorOutOfMemory;
    if (error == hipSuccess && mapping_of(address, bytes, &out->shift) != MAPPED) {
        hpi_attempt(hipHostUnregister(address));
        error = hipErrorHostMemoryAlreadyRegistered; /* the program has locked a part within it */
    }
    if (error != hipSuccess) {
        free(array);
        return error;
    }
    *array = (locked_array){(uintptr_t)address, (uintptr_t)address + bytes, 1};
    if (!tsearch(array, &locked_arrays, compare_arrays)) {
        hpi_attempt(hipHostUnregister(address));
        free(array);
        return hipErrorOutOfMemory;
    }
    out->token = array;
    return hipSuccess;
}

/* AMD's runtime would lock the same bytes again, and then forget the first lock. So overlaps are refused here. */
static hipError_t borrow_array(char *address, size_t bytes, hpi_adopted *out, const char **refusal)
{
    static const char overlap[] = "overlaps a page-locked array and passes its ends; borrow the whole first";
    const uintptr_t begin = (uintptr_t)address, end = begin + bytes;
    locked_array *const *const node = tfind(&(locked_array){begin, end, 0}, &locked_arrays, compare_arrays);
    locked_array *array = node ? *node : NULL;
    if (hpi_vendor_owner(address, NULL) >= 0) {
        *refusal = "is a GPU's memory, and no host array; borrow it as HP_MEMORY_DEVICE";
        return hipSuccess;
    }
    const mapping found = mapping_of(address, bytes, &out->shift);
    if (array && array->begin <= begin && end <= array->end && found == MAPPED) {
        array->borrowers++;
        out->token = array;
        return hipSuccess;
    }
    if (!array && found == MAPPED)
        return hipSuccess; /* the program has locked it */
    const hipError_t error =
        array || found == PARTLY_MAPPED ? hipErrorHostMemoryAlreadyRegistered : lock_pages(address, bytes, out);
    if (error != hipErrorHostMemoryAlreadyRegistered)
        return error;
    (void)hipGetLastError();
    *refusal = overlap;
    return hipSuccess;
}

static bool is_allocated(const char *address)
{
    hipDeviceptr_t base;
    size_t bytes;
    return hpi_attempt(hipMemGetAddressRange(&base, &bytes, (hipDeviceptr_t)address));
}

static hipError_t probe(int device, char *address, size_t bytes, hpi_adopted *out, int *owner, int *reached)
{
    bool is_plain;
    *owner = hpi_vendor_owner(address, &is_plain);
    out->is_foreign = !is_plain;
    const mapping found = *owner < 0 ? mapping_of(address, bytes, &out->shift) : UNMAPPED;
    *reached = found == MAPPED || *owner == HPI_UNTOLD_OWNER ||
               (found == UNMAPPED && is_allocated(address) && is_allocated(address + bytes - 1));
    if (found != MAPPED)
        out->shift = 0;
    return *reached || *owner >= 0 ? hipSuccess
                                   : hipDeviceGetAttribute(reached, hipDeviceAttributePageableMemoryAccess, device);
}

/* A host array, or another GPU's memory, would lose this GPU at the first launch. */
static hp_status check_reach(int device, void *address, size_t bytes, hpi_adopted *out)
{
    int owner = -1, reached = 0;
    const char *name = hpi_gpus[device].name;
    const hp_status status =
        HPI_ON_DEVICE(device, "looking up an address", probe(device, address, bytes, out, &owner, &reached));
    if (status != HP_OK)
        return status;
    if (owner >= 0 && owner != device && owner != HPI_UNTOLD_OWNER)
        return hpi_core->fail(HP_ERROR_INVALID, "the memory at %p is on %s:%d, but the queue is on %s", address,
                              hpi_vendor.name, owner, name);
    if (!reached)
        return hpi_core->fail(HP_ERROR_INVALID,
                              "%s cannot reach the %zu bytes at %p; a host array needs HP_MEMORY_PINNED", name, bytes,
                              address);
    return HP_OK;
}

static hp_status adopt(int device, hp_memory memory, void *address, size_t bytes, hpi_adopted *out)
{
    if (memory != HP_MEMORY_PINNED)
        return check_reach(device, address, bytes, out);
    const char *refusal = NULL;
    out->is_foreign = true;
    pthread_mutex_lock(&arrays_lock);
    const hp_status status =
        HPI_ON_DEVICE(device, "page-locking a host array", borrow_array(address, bytes, out, &refusal));
    pthread_mutex_unlock(&arrays_lock);
    return refusal ? hpi_core->fail(HP_ERROR_INVALID, "the memory at %p, of %zu bytes, %s", address, bytes, refusal)
                   : status;
}

static void disown(int device, void *token)
{
    locked_array *array = token;
    pthread_mutex_lock(&arrays_lock);
    if (--array->borrowers == 0) {
        HPI_QUIETLY_ON_DEVICE(device, hipHostUnregister((void *)array->begin));
        tdelete(array, &locked_arrays, compare_arrays);
        free(array);
    }
    pthread_mutex_unlock(&arrays_lock);
}

void hpi_add_borrowing_calls(hpi_backend *table)
{
    table->adopt = adopt;
    table->disown = disown;
}
