/* Memory, copies and fills. All devices share one arena, which has no access rights except while tasks run. */
#define _GNU_SOURCE
#include "state.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 256, POISON = 0xa5 };
enum kind { ON_DEVICE, GLOBAL, OFFLOADED, PINNED, REGISTERED };

#define ARENA_BYTES ((size_t)MAX_DEVICES * DEVICE_BYTES)
#define REGISTERED_SHIFT ((uintptr_t)1 << 55)

typedef struct block {
    struct block *next; /* by address */
    char *start;
    size_t bytes;
    enum kind kind;
    int device;
    unsigned flags;
} block;

static block *blocks;
static char *arena;
static size_t arena_used;
static int openings;

static void protect(int rights)
{
    if (arena_used && mprotect(arena, arena_used, rights) != 0)
        fake_abort("cannot protect device memory");
}

void fake_memory_open(void)
{
    if (openings++ == 0)
        protect(PROT_READ | PROT_WRITE);
}

void fake_memory_close(void)
{
    if (--openings == 0)
        protect(PROT_NONE);
}

static bool in_arena(const void *address)
{
    return arena && (uintptr_t)address - (uintptr_t)arena < ARENA_BYTES;
}

/* The first block that shares a byte with the range. */
static block *find(const void *address, size_t bytes)
{
    for (block *b = blocks; b; b = b->next)
        if ((uintptr_t)address < (uintptr_t)b->start + b->bytes && (uintptr_t)b->start < (uintptr_t)address + bytes)
            return b;
    return NULL;
}

/* As the real runtime looks: only at the last block that starts at or before the address. */
static block *look_up(const void *address)
{
    block *last = NULL;
    for (block *b = blocks; b && (uintptr_t)b->start <= (uintptr_t)address; b = b->next)
        last = b;
    return last && (uintptr_t)address - (uintptr_t)last->start < last->bytes ? last : NULL;
}

static void *address_for_kernels(const block *b, const void *address)
{
    return (void *)((uintptr_t)address | (b->kind == REGISTERED ? REGISTERED_SHIFT : 0));
}

void *fake_host_address(const void *address)
{
    return (void *)((uintptr_t)address & ~REGISTERED_SHIFT);
}

static void tally(const block *b, int change)
{
    fake_hip_census *census = &fake_devices[b->device].census;
    if (b->kind != GLOBAL && b->kind != OFFLOADED)
        *(b->kind == REGISTERED ? &census->registrations : &census->allocations) += change;
}

static void add_block(void *start, size_t bytes, enum kind kind, int device)
{
    block **link = &blocks, *added = fake_calloc(sizeof *added);
    while (*link && (uintptr_t)(*link)->start < (uintptr_t)start)
        link = &(*link)->next;
    *added = (block){*link, start, bytes, kind, device, 0};
    *link = added;
    tally(added, 1);
}

/* Changing the arena's rights takes time for each page that is in use. */
static void drop_pages(const block *b)
{
    const uintptr_t page = (uintptr_t)getpagesize();
    const uintptr_t start = ((uintptr_t)b->start + page - 1) & -page, end = ((uintptr_t)b->start + b->bytes) & -page;
    if (in_arena(b->start) && start < end)
        madvise((void *)start, end - start, MADV_DONTNEED);
}

static void remove_block(void *start, enum kind kind)
{
    block **link = &blocks;
    while (*link && ((*link)->start != start || (*link)->kind != kind))
        link = &(*link)->next;
    block *removed = *link;
    if (!removed)
        fake_abort("%p was freed twice, or by the wrong call", start);
    *link = removed->next;
    tally(removed, -1);
    drop_pages(removed);
    free(removed);
}

/* First fit, with a gap after each block so that the byte past its end belongs to none. */
static void *allocate(int device, size_t bytes, enum kind kind)
{
    if (!arena)
        arena = mmap(NULL, ARENA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED)
        fake_abort("cannot reserve device memory");
    if (bytes > DEVICE_BYTES)
        return NULL;
    char *start = arena;
    for (const block *b; (b = find(start, bytes + 1));)
        start = b->start + (b->bytes / ALIGNMENT + 1) * ALIGNMENT;
    size_t taken = bytes;
    for (const block *b = blocks; b; b = b->next)
        taken += b->kind == ON_DEVICE && b->device == device ? b->bytes : 0;
    const size_t end = (size_t)(start - arena) + bytes;
    if (taken > DEVICE_BYTES || end > ARENA_BYTES)
        return NULL;
    arena_used = end > arena_used ? end : arena_used;
    add_block(start, bytes, kind, device);
    fake_memory_open();
    memset(start, POISON, bytes);
    fake_memory_close();
    return start;
}

void *fake_allocate_global(int device, size_t bytes)
{
    return allocate(device, bytes, GLOBAL);
}

void fake_release_global(void *address)
{
    remove_block(address, GLOBAL);
}

void *fake_hip_offload_memory(int device, size_t bytes)
{
    ENTER_ANYWAY();
    return allocate(device, bytes, OFFLOADED);
}

/* No device has peer access to another. */
fake_extent fake_kernel_extent(int device, const void *address)
{
    const void *host = fake_host_address(address);
    const block *b = find(host, 1);
    if (b && (in_arena(address) ? b->device == device : address_for_kernels(b, host) == address))
        return (fake_extent){(uintptr_t)address_for_kernels(b, b->start), b->bytes, !in_arena(address)};
    const bool is_ordinary = fake_xnack && host == address && !in_arena(address);
    return (fake_extent){(uintptr_t)address & -(uintptr_t)ALIGNMENT, is_ordinary ? ALIGNMENT : 0, true};
}

bool fake_kernel_reaches(int device, const void *address)
{
    return fake_kernel_extent(device, address).bytes;
}

hipError_t hipMalloc(void **out, size_t bytes)
{
    ENTER();
    *out = bytes ? allocate(fake_current, bytes, ON_DEVICE) : NULL;
    REQUIRE(*out || !bytes, hipErrorOutOfMemory);
    return hipSuccess;
}

hipError_t hipExtMallocWithFlags(void **out, size_t bytes, unsigned flags)
{
    ENTER();
    REQUIRE(bytes && (*out = allocate(fake_current, bytes, ON_DEVICE)), hipErrorOutOfMemory);
    look_up(*out)->flags = flags;
    return hipSuccess;
}

/* Waits for the device that owns the memory, and not for another that is copying it. */
hipError_t hipFree(void *address)
{
    ENTER_ANYWAY();
    const block *b = find(address, 1);
    if (b)
        fake_finish_device(b->device);
    if (address)
        remove_block(address, ON_DEVICE);
    return outcome;
}

hipError_t hipHostMalloc(void **out, size_t bytes, unsigned flags)
{
    ENTER();
    if (!(flags & (hipHostMallocCoherent | hipHostMallocNonCoherent)))
        fake_abort("hipHostMalloc was not told whether the memory is coherent, and releases differ");
    REQUIRE(bytes <= DEVICE_BYTES && posix_memalign(out, ALIGNMENT, bytes) == 0, hipErrorOutOfMemory);
    add_block(memset(*out, POISON, bytes), bytes, PINNED, fake_current);
    return hipSuccess;
}

hipError_t hipHostFree(void *address)
{
    ENTER_ANYWAY();
    fake_finish_device(fake_current);
    remove_block(address, PINNED);
    free(address);
    return outcome;
}

hipError_t hipHostRegister(void *address, size_t bytes, unsigned flags)
{
    ENTER();
    REQUIRE(address && bytes && !in_arena(address), hipErrorInvalidValue);
    if (look_up(address) && look_up(address)->start == address)
        fake_abort("%p was registered twice, which succeeds, and loses one of the two", address);
    add_block(address, bytes, REGISTERED, fake_current);
    return hipSuccess;
}

hipError_t hipHostUnregister(void *address)
{
    ENTER_ANYWAY();
    remove_block(address, REGISTERED);
    return outcome;
}

hipError_t hipHostGetDevicePointer(void **out, void *address, unsigned flags)
{
    ENTER();
    const block *b = look_up(address);
    REQUIRE(b && !flags, hipErrorInvalidValue);
    *out = address_for_kernels(b, address);
    return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *address)
{
    ENTER();
    const block *b = look_up(address);
    REQUIRE(b || fake_version >= HIP_6, hipErrorInvalidValue);
    *attributes = !b ? (hipPointerAttribute_t){.device = hipInvalidDeviceId}
                     : (hipPointerAttribute_t){.device = b->kind == OFFLOADED ? 0 : b->device,
                                               .devicePointer = address_for_kernels(b, address),
                                               .hostPointer = in_arena(address) ? NULL : (void *)address,
                                               .allocationFlags = b->flags};
    return hipSuccess;
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t *start, size_t *bytes, hipDeviceptr_t address)
{
    ENTER();
    const block *b = look_up(address);
    REQUIRE(b, hipErrorNotFound);
    *start = b->kind == OFFLOADED ? (void *)0x100 : b->start; /* the real runtime's stand-in */
    *bytes = b->kind == OFFLOADED ? SIZE_MAX : b->bytes;
    return hipSuccess;
}

/* ---- Copies and fills ---- */

typedef struct transfer {
    fake_task task;
    char *to;
    const char *from; /* NULL for a fill, whose rows are `value` */
    size_t to_pitch, from_pitch, width, rows;
    int value;
} transfer;

/* A range must lie within one block, or else be ordinary host memory. */
static bool is_valid(const char *start, size_t pitch, const transfer *t)
{
    const size_t bytes = (t->rows - 1) * pitch + t->width;
    const block *b = look_up(start);
    return b ? bytes <= (size_t)(b->start + b->bytes - start) : start && !in_arena(start);
}

static bool is_possible(const transfer *t)
{
    return is_valid(t->to, t->to_pitch, t) && (t->from ? is_valid(t->from, t->from_pitch, t) : !!look_up(t->to));
}

static void run_transfer(const fake_task *task, int device)
{
    const transfer *t = (const transfer *)task;
    if (!is_possible(t))
        fake_fault(device, "a copy or fill outlived its memory");
    for (size_t y = 0; y < t->rows && !fake_devices[device].lost; y++)
        memcpy(t->to + y * t->to_pitch, t->from ? t->from + y * t->from_pitch : (const char *)&t->value, t->width);
}

static hipError_t submit_transfer(hipStream_t stream, transfer wanted)
{
    if (!wanted.width || !wanted.rows)
        return hipSuccess;
    REQUIRE(is_possible(&wanted), hipErrorInvalidValue);
    transfer *t = NEW_TASK(transfer, run_transfer, 0);
    wanted.task = t->task;
    *t = wanted;
    return fake_submit(stream, &t->task);
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream)
{
    ENTER();
    REQUIRE(from, hipErrorInvalidValue);
    return submit_transfer(stream, (transfer){.to = to, .from = from, .width = bytes, .rows = 1});
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t rows,
                            hipMemcpyKind kind, hipStream_t stream)
{
    ENTER();
    REQUIRE(from, hipErrorInvalidValue);
    REQUIRE(width <= to_pitch && width <= from_pitch && to_pitch <= INT32_MAX && from_pitch <= INT32_MAX,
            hipErrorInvalidPitchValue);
    return submit_transfer(stream, (transfer){{0}, to, from, to_pitch, from_pitch, width, rows, 0});
}

static hipError_t set_words(void *to, int value, size_t word_bytes, size_t count, hipStream_t stream)
{
    REQUIRE((uintptr_t)to % word_bytes == 0, hipErrorInvalidValue);
    return submit_transfer(
        stream, (transfer){.to = to, .to_pitch = word_bytes, .width = word_bytes, .rows = count, .value = value});
}

hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t stream)
{
    ENTER();
    return set_words(to, value, 1, bytes, stream);
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream)
{
    ENTER();
    return set_words(to, value, 2, count, stream);
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream)
{
    ENTER();
    return set_words(to, value, 4, count, stream);
}
