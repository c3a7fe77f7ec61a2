/* Segments as launches see them. */
#ifndef HIPAR_SEGMENTS_SEGMENTS_H
#define HIPAR_SEGMENTS_SEGMENTS_H

#include "memory/buffer.h"

#include <hipar/tuning/cpu.h>

/* Each array is a view of just the indices that are read, or NULL. */
struct hp_segments {
    atomic_size_t holders; /* the caller, and each recorded step */
    hp_device *device;
    hp_allocator allocator;
    uint64_t version; /* rises with each active list */
    size_t index_bytes;
    unsigned flags;
    int64_t segments, entries;
    int64_t count;            /* the segments, or the length of `active` */
    hp_buffer *starts, *ends; /* CSR offsets are `starts` with no `ends` */
    hp_buffer *active, *active_count;
    hp_buffer *running, *cuts;                /* scratch: hpi_segments' offsets and cuts */
    int64_t capacity;                         /* the largest `count` that the scratch serves */
    _Atomic uint64_t kept_stamp;              /* of the arrays, when the partition was made; zero if none is kept */
    hp_buffer active_view, active_count_view; /* what `active` and `active_count` point at */
};

static inline bool hpi_segments_are_plain(const hp_segments *segments)
{
    return !segments->ends && !segments->active;
}

static inline int64_t hpi_segments_workers(const hp_segments *segments, int64_t count)
{
    const int64_t tiles = hpi_max(hpi_divide_up(count + segments->entries, HPI_SEGMENT_TILE), 1);
    return segments->device->info.kind == HP_DEVICE_HOST ? hpi_min(tiles, HPI_CPU_SEGMENT_WORKERS) : tiles;
}

static inline int64_t hpi_segments_shares(const hp_segments *segments)
{
    return hpi_min(segments->count / HPI_SEGMENT_TILE + 1, HPI_SEGMENT_SHARES);
}

/* Changes with each write to the arrays, and with each fault, which bad arrays must raise again. Zero where no
 * partition may be kept: that was not asked for, or the arrays can change unseen. */
uint64_t hpi_segments_stamp(const hp_segments *segments);

static inline bool hpi_segments_are_kept(const hp_segments *segments, uint64_t stamp)
{
    return stamp && stamp == atomic_load(&segments->kept_stamp);
}

/* Whether a binding writes the allocation of one of the arrays. */
bool hpi_segments_are_written(const hp_segments *segments, const hpi_binding *binding);

#endif
