/* The device's memory, and which of its bytes have been written. */
#include "plugin.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* Addresses on each side of an allocation belong to no other, so that an overrun is not taken for a neighbour. The near
 * ones are memory, for an overrun that no hook sees. The first allocations get far ones too. */
enum { NEAR_MARGIN = 256 * 1024, MOST_WITH_FAR_MARGINS = 256 };

/* A pass runs late, and is judged by how a mirror stood when it was submitted. */
enum { KEPT_SIDES = 16 };

typedef struct allocation {
    hpi_block block;
    size_t margin;
    size_t side_count; /* so far; the latest are kept */
    hpi_sides sides[KEPT_SIDES];
    unsigned char written[];
} allocation;

static void *allocations; /* a tree of hpi_block */
static int allocation_count;
static uint64_t passes;

static int compare_blocks(const void *first, const void *second)
{
    const hpi_block *a = first, *b = second;
    const uintptr_t a_begin = (uintptr_t)a->begin, b_begin = (uintptr_t)b->begin;
    return a_begin < b_begin ? -(b_begin - a_begin >= a->bytes) : a_begin - b_begin >= b->bytes;
}

hpi_block *hpi_block_at(const void *address)
{
    const hpi_block key = {(unsigned char *)address, 1, NULL};
    hpi_block *const *found = tfind(&key, &allocations, compare_blocks);
    return found ? *found : NULL;
}

static void free_block(hpi_block *block)
{
    const size_t margin = ((allocation *)block)->margin;
    munmap(block->begin - margin, block->bytes + 2 * margin);
    free(block);
}

static bool map_within(allocation *a, size_t near, size_t far)
{
    const size_t usable = a->block.bytes + 2 * near, whole = usable + 2 * far;
    unsigned char *mapped = mmap(NULL, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED)
        return false;
    if (mprotect(mapped + far, usable, PROT_READ | PROT_WRITE) != 0) {
        munmap(mapped, whole);
        return false;
    }
    a->margin = far + near;
    a->block.begin = mapped + a->margin;
    return true;
}

static bool map(allocation *a)
{
    const size_t near = (a->block.bytes / 2 / NEAR_MARGIN + 1) * NEAR_MARGIN;
    struct rlimit addresses;
    const bool roomy = allocation_count < MOST_WITH_FAR_MARGINS && getrlimit(RLIMIT_AS, &addresses) == 0 &&
                       addresses.rlim_cur == RLIM_INFINITY;
    return (roomy && map_within(a, near, HPI_FAR_MARGIN)) || map_within(a, near, 0);
}

hp_status hpi_allocate(int device, hp_memory memory, size_t bytes, void **out)
{
    allocation *a = calloc(1, sizeof *a + bytes / 8 + 1);
    if (!a)
        return hpi_no_memory();
    a->block = (hpi_block){NULL, bytes, a->written};
    pthread_mutex_lock(&hpi_lock);
    const bool mapped = map(a), listed = mapped && tsearch(a, &allocations, compare_blocks);
    allocation_count += listed;
    pthread_mutex_unlock(&hpi_lock);
    if (listed) {
        *out = memset(a->block.begin, HPI_POISON, bytes);
        return HP_OK;
    }
    if (mapped)
        free_block(&a->block);
    else
        free(a);
    return hpi_no_memory();
}

void hpi_release(int device, hp_memory memory, void *address)
{
    pthread_mutex_lock(&hpi_lock);
    hpi_block *block = hpi_block_at(address);
    hpi_finish_users((uintptr_t)address, (uintptr_t)address + block->bytes);
    tdelete(block, &allocations, compare_blocks);
    allocation_count--;
    pthread_mutex_unlock(&hpi_lock);
    free_block(block);
}

/* The part of a range that lies in a block that tracks its bytes, as offsets. */
static size_t clip(const hpi_block *block, const void *address, size_t *bytes)
{
    const size_t first = block && block->written ? (uintptr_t)address - (uintptr_t)block->begin : SIZE_MAX;
    const size_t room = block && first < block->bytes ? block->bytes - first : 0;
    *bytes = *bytes < room ? *bytes : room;
    return first;
}

void hpi_block_mark(const hpi_block *block, const void *address, size_t bytes)
{
    size_t at = clip(block, address, &bytes);
    for (const size_t end = at + bytes; at != end;) {
        if (at % 8 == 0 && end - at >= 64) {
            memset(block->written + at / 8, 0xFF, (end - at) / 8);
            at = end - end % 8;
        } else {
            block->written[at / 8] |= 1u << at % 8;
            at++;
        }
    }
}

bool hpi_block_is_unwritten(const hpi_block *block, const void *address, size_t bytes)
{
    const size_t first = clip(block, address, &bytes);
    for (size_t at = first; at != first + bytes; at++)
        if (block->begin[at] != HPI_POISON || (block->written[at / 8] >> at % 8 & 1))
            return false;
    return bytes > 0;
}

void hpi_block_forget(const hpi_block *block)
{
    memset(block->begin, HPI_POISON, block->bytes);
    memset(block->written, 0, block->bytes / 8 + 1);
}

void hpi_expose(int device, void *address, size_t bytes)
{
    pthread_mutex_lock(&hpi_lock);
    hpi_block_mark(hpi_block_at(address), address, bytes);
    pthread_mutex_unlock(&hpi_lock);
}

uint64_t hpi_number_a_pass(void)
{
    return passes++;
}

void hpi_guard(int device, void *address, const hpi_region *newer, bool on_device)
{
    pthread_mutex_lock(&hpi_lock);
    allocation *a = (allocation *)hpi_block_at(address);
    if (a && (!a->side_count || a->sides[(a->side_count - 1) % KEPT_SIDES].since != passes))
        a->side_count++;
    if (a)
        a->sides[(a->side_count - 1) % KEPT_SIDES] = (hpi_sides){passes, newer->begin, newer->end, on_device};
    pthread_mutex_unlock(&hpi_lock);
}

const hpi_sides *hpi_sides_for(const hpi_block *allocated, uint64_t pass)
{
    const allocation *a = (const allocation *)allocated;
    for (size_t age = 1; a && age <= a->side_count && age <= KEPT_SIDES; age++)
        if (a->sides[(a->side_count - age) % KEPT_SIDES].since <= pass)
            return &a->sides[(a->side_count - age) % KEPT_SIDES];
    return NULL;
}

/* A copy of an unwritten byte is unwritten. */
static void copy_row(const hpi_block *target, unsigned char *to, const hpi_block *source, const unsigned char *from,
                     size_t bytes)
{
    memmove(to, from, bytes);
    hpi_block_mark(target, to, bytes);
    const size_t first = clip(target, to, &bytes);
    for (size_t i = 0; source && i < bytes; i++)
        if (from[i] == HPI_POISON && hpi_block_is_unwritten(source, from + i, 1))
            target->written[(first + i) / 8] &= ~(1u << (first + i) % 8);
}

void hpi_copy_now(const hpi_copy *copy)
{
    const hpi_block *target = hpi_block_at(copy->to), *source = hpi_block_at(copy->from);
    const hp_pitch to = copy->to_pitch, from = copy->from_pitch;
    for (size_t z = 0; z < copy->slices; z++)
        for (size_t y = 0; y < copy->rows; y++)
            copy_row(target, (unsigned char *)copy->to + z * to.slice_bytes + y * to.row_bytes, source,
                     (const unsigned char *)copy->from + z * from.slice_bytes + y * from.row_bytes, copy->width);
}

void hpi_fill_now(void *to, size_t bytes, const void *pattern, size_t pattern_bytes)
{
    memcpy(to, pattern, pattern_bytes);
    for (size_t done = pattern_bytes; done < bytes; done *= 2)
        memcpy((char *)to + done, to, done < bytes - done ? done : bytes - done);
    hpi_block_mark(hpi_block_at(to), to, bytes);
}
