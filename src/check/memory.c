/* The device's memory, and which of its bytes have been written. */
#include "plugin.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Addresses on each side of an allocation that belong to no other, so that an overrun is not taken for a neighbour. */
enum { LEAST_MARGIN = 256 * 1024 };

static void *allocations; /* a tree of hpi_block */

static size_t margin_for(size_t bytes)
{
    return (bytes / 2 / LEAST_MARGIN + 1) * LEAST_MARGIN;
}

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
    const size_t margin = margin_for(block->bytes);
    munmap(block->begin - margin, block->bytes + 2 * margin);
    free(block);
}

hp_status hpi_allocate(int device, hp_memory memory, size_t bytes, void **out)
{
    const size_t margin = margin_for(bytes);
    hpi_block *block = calloc(1, sizeof *block + bytes / 8 + 1);
    unsigned char *mapped = block ? mmap(NULL, bytes + 2 * margin, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                                  : MAP_FAILED;
    if (mapped == MAP_FAILED) {
        free(block);
        return hpi_no_memory();
    }
    *block = (hpi_block){memset(mapped + margin, HPI_POISON, bytes), bytes, (unsigned char *)(block + 1)};
    pthread_mutex_lock(&hpi_lock);
    const bool listed = tsearch(block, &allocations, compare_blocks) != NULL;
    pthread_mutex_unlock(&hpi_lock);
    if (!listed) {
        free_block(block);
        return hpi_no_memory();
    }
    *out = block->begin;
    return HP_OK;
}

void hpi_release(int device, hp_memory memory, void *address)
{
    pthread_mutex_lock(&hpi_lock);
    hpi_block *block = hpi_block_at(address);
    hpi_finish_users((uintptr_t)address, (uintptr_t)address + block->bytes);
    tdelete(block, &allocations, compare_blocks);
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
